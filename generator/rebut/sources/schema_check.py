"""Checking a document against one of our JSON Schemas, with each fault put where it stands."""

import json
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from typing import Any

from jsonschema_rs import Draft202012Validator, ValidationError

from rebut.sources import wording
from rebut.sources.diagnostics import Diagnostic, closest, either, quoted, suggest
from rebut.sources.documents import Document

SCHEMAS = Path(__file__).parents[1] / "schemas"
Schema = dict[str, Any]


def check(document: Document, schema_name: str) -> list[Diagnostic]:
    schema, validator = _load(SCHEMAS / f"{schema_name}.schema.json")
    return sorted(set(_Explainer(document, schema).explain(validator.iter_errors(document.data))))


@cache
def _load(path: Path) -> tuple[Schema, Draft202012Validator]:
    schema = json.loads(path.read_bytes())
    return schema, Draft202012Validator(schema)


class _Explainer:
    def __init__(self, document: Document, schema: Schema) -> None:
        self.document = document
        self.schema = schema

    def explain(self, errors: Iterable[ValidationError]) -> Iterator[Diagnostic]:
        errors = list(errors)
        mistyped = {tuple(error.instance_path) for error in errors if error.kind.name == "type"}
        for error in errors:
            if error.kind.name == "type" or tuple(error.instance_path) not in mistyped:
                yield from self._explain(error)

    def _explain(self, error: ValidationError) -> Iterator[Diagnostic]:
        path, facts, rule = tuple(error.instance_path), error.kind.as_dict(), self._rule(error)
        subject, hint = wording.subject(path), rule.get("description", "")
        match error.kind.name:
            case "additionalProperties" | "unevaluatedProperties":
                for key in facts["unexpected"]:
                    place = self.document.place((*path, key), key=True)
                    yield Diagnostic(place, f"unknown key {quoted(key)}", suggest(key, rule.get("properties", {})))
            case "required":
                yield from self._missing(error, rule)
            case "propertyNames":
                key = facts["error"].instance
                hint = suggest(key, rule["enum"]) if "enum" in rule else hint
                yield Diagnostic(self.document.place((*path, key), key=True), f"{quoted(key)} is not a valid key", hint)
            case "falseSchema" | "not" if not rule.get("not"):
                yield Diagnostic(self.document.place(path, key=True), f"{subject} is not allowed here", hint)
            case "anyOf" | "oneOf" if _branches(error):
                yield from self._alternatives(error, hint)
            case keyword:
                if keyword == "enum" and isinstance(error.instance, str) and _all_text(facts["options"]):
                    hint = suggest(error.instance, facts["options"])
                message = f"{subject} {wording.complaint(keyword, facts, error.instance)}"
                yield Diagnostic(self.document.place(path), message, hint)

    def _missing(self, error: ValidationError, rule: Schema) -> Iterator[Diagnostic]:
        key, known = error.kind.as_dict()["property"], rule.get("properties", {})
        strangers = [other for other in _keys(error.instance) if other not in known]
        if rule.get("additionalProperties") is False and any(closest(other, known) == key for other in strangers):
            return  # The misspelt key is reported, and mending it mends this.
        path = tuple(error.instance_path)
        hint = self._followed(known.get(key)).get("description", "")
        yield Diagnostic(self.document.place(path, key=True), f"{wording.subject(path)} needs {quoted(key)}", hint)

    def _alternatives(self, error: ValidationError, hint: str) -> Iterator[Diagnostic]:
        path, branches = tuple(error.instance_path), _branches(error)
        fitting = [branch for branch in branches if not _other_types(branch, error)]
        if not fitting:
            wanted = either(name for branch in branches for name in _other_types(branch, error))
            message = f"{wording.subject(path)} must be {wanted}, not {wording.kind_of(error.instance)}"
            yield Diagnostic(self.document.place(path), message, hint)
        elif len(fitting) > 1 and (keys := _one_key_short(fitting, error)):
            message = f"{wording.subject(path)} needs {either(map(quoted, keys))}"
            yield Diagnostic(self.document.place(path, key=True), message, hint)
        else:
            yield from self.explain(min(fitting, key=lambda branch: _distance(branch, error)))

    def _rule(self, error: ValidationError) -> Schema:
        """The schema whose keyword failed. What is written beside a `$ref` wins over what it refers to."""
        node: Any = self.schema
        for step in error.evaluation_path[:-1]:
            if step == "$ref":
                node = self._target(node) | {key: node[key] for key in ("description",) if key in node}
            else:
                node = node[int(step) if isinstance(node, list) else str(step)]
        return self._followed(node)

    def _followed(self, node: object) -> Schema:
        if not isinstance(node, dict):
            return {}
        return self._followed(self._target(node)) | node if isinstance(node.get("$ref"), str) else node

    def _target(self, node: Schema) -> Schema:
        return reduce(getitem, node["$ref"].split("/")[1:], self.schema)


def _branches(error: ValidationError) -> list[list[ValidationError]]:
    """Each alternative's errors; nothing if the fault is that several alternatives fit."""
    branches: list[list[ValidationError]] = getattr(error.kind, "context", [])
    return branches if all(branches) else []


def _other_types(branch: list[ValidationError], parent: ValidationError) -> list[str]:
    """What this alternative takes, if the value is of another type."""
    for error in branch:
        if error.instance_path != parent.instance_path:
            continue
        facts = error.kind.as_dict()
        if error.kind.name == "type":
            return [wording.TYPES[name] for name in facts["types"]]
        if error.kind.name in ("enum", "const"):
            options = facts.get("options", [facts.get("expected_value")])
            if wording.kind_of(error.instance) not in map(wording.kind_of, options):
                return [wording.shown(option) for option in options]
        inner = [_other_types(nested, parent) for nested in _branches(error)]
        if inner and all(inner):
            return [name for names in inner for name in names]
    return []


def _one_key_short(branches: list[list[ValidationError]], parent: ValidationError) -> list[str]:
    errors = [error for branch in branches for error in branch]
    if len(errors) == len(branches) and all(_is_missing_key(error, parent) for error in errors):
        return [error.kind.as_dict()["property"] for error in errors]
    return []


def _is_missing_key(error: ValidationError, parent: ValidationError) -> bool:
    return error.kind.name == "required" and error.instance_path == parent.instance_path


def _distance(branch: list[ValidationError], parent: ValidationError) -> tuple[int, int, int]:
    """A wrong constant or a missing key says that another alternative was meant; a fault deeper down does not."""
    constants = sum(error.kind.name == "const" for error in branch)
    strangers = sum(len(e.kind.as_dict().get("unexpected", ())) for e in branch)
    return constants, sum(_is_missing_key(error, parent) for error in branch), strangers + len(branch)


def _keys(value: object) -> list[str]:
    return list(value) if isinstance(value, dict) else []


def _all_text(values: list[object]) -> bool:
    return all(isinstance(value, str) for value in values)
