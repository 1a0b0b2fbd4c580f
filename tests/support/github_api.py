"""GitHub's published descriptions of its API, which .ci/run takes from npm into .tools/github."""

import json
import re
from functools import cache

import graphql
import pytest
from jsonschema import Draft4Validator

from tests.support.shared import ROOT

TOOLS = ROOT / ".tools/github"
GH = TOOLS / "bin/gh"
_REST, _GRAPHQL = TOOLS / "api.github.com.json", TOOLS / "schema.graphql"
needs_github = pytest.mark.skipif(
    not all(file.exists() for file in (GH, _REST, _GRAPHQL)), reason=".ci/run installs gh and GitHub's descriptions"
)


@cache
def graphql_schema():
    return graphql.build_schema(_GRAPHQL.read_text(encoding="utf-8"), assume_valid=True, no_location=True)


@cache
def _description():
    return json.loads(_REST.read_bytes())


class Operation:
    """The REST operation that a request calls. `name` is its operationId, and `arguments` are those in its path."""

    def __init__(self, method, path):
        # A fixed word outranks a parameter, as in pulls/comments and pulls/{pull_number}.
        for template in sorted(_description()["paths"], key=lambda each: each.count("{")):
            found = re.fullmatch(re.sub(r"\{([\w-]+)\}", "([^/]+)", template), path)
            if found and method.lower() in _description()["paths"][template]:
                self._described = _description()["paths"][template][method.lower()]
                self.name, self.arguments = self._described["operationId"], found.groups()
                return
        raise AssertionError(f"GitHub has no {method} {path}")

    def check_request(self, query, body):
        parameters = [_resolved(each) for each in self._described.get("parameters", [])]
        unknown = set(query) - {each["name"] for each in parameters if each["in"] == "query"}
        assert not unknown, f"{self.name} takes no {unknown}"
        if "requestBody" in self._described:
            _validate(body, _closed(self._described["requestBody"]["content"]["application/json"]["schema"]))
        else:
            assert body is None, f"{self.name} takes no body"

    def check_response(self, status, body):
        _validate(body, _resolved(self._described["responses"][str(status)])["content"]["application/json"]["schema"])


def _resolved(value):
    if "$ref" not in value:
        return value
    _, _, kind, name = value["$ref"].split("/")
    return _description()["components"][kind][name]


def _closed(schema):
    """GitHub ignores a field that it does not know, which would hide a misspelling."""
    if not isinstance(schema, dict):
        return schema
    shut = {"additionalProperties": False} if "properties" in schema else {}
    return {**{name: _closed(inner) for name, inner in schema.items()}, **shut}


def _validate(value, schema):
    whole = {**schema, "components": _description()["components"]}
    faults = [f"{fault.json_path}: {fault.message}" for fault in Draft4Validator(whole).iter_errors(value)]
    assert not faults, faults
