"""A case: a change or a document to review, and its known defects."""

from pathlib import Path
from typing import NamedTuple

import click
import jsonschema_rs
import yaml

HALVES = ("tune", "report")
_TEXT = {"type": "string", "minLength": 1}
_TEXTS = {"type": "array", "items": _TEXT}
_COMMIT = {"type": "string", "pattern": "^[0-9a-f]{40}$"}
_DEFECT = {
    "type": "object",
    # Version 1 matched by `places` and `mentions`. Its cases still open, and the judge is told the places.
    "properties": {"about": _TEXT, "fixed_by": _COMMIT, "places": _TEXTS, "mentions": _TEXTS},
    "required": ["about"],
    "additionalProperties": False,
}
_CASE = {
    "type": "object",
    "properties": {
        "version": {"enum": [1, 2]},
        "labels": _TEXT,
        "half": {"enum": list(HALVES)},
        "repository": _TEXT,
        "commit": _COMMIT,
        "only": _TEXTS,
        "target": _TEXT,
        "defects": {"type": "array", "items": _DEFECT},
    },
    "required": ["version", "labels", "defects"],
    "dependentRequired": {"repository": ["commit"], "commit": ["repository"]},
    "additionalProperties": False,
}


class Origin(NamedTuple):
    repository: str
    commit: str
    only: list[str]
    """The names at the top of the repository to keep. Empty for all."""


class Case(NamedTuple):
    name: str
    half: str
    source: Origin | Path
    """A commit, or a folder of files."""
    document: str | None
    """The file to review. Without one, it is the commit's change."""
    defects: list[str]


def load_cases(folder: Path) -> list[Case]:
    if not (files := sorted(folder.glob("*/case.yaml"))):
        raise click.UsageError(f"{folder} has no NAME/case.yaml")
    return [_load(file) for file in files]


def _load(file: Path) -> Case:
    try:
        given = yaml.safe_load(file.read_bytes())
        jsonschema_rs.validate(_CASE, given)
    except (yaml.YAMLError, ValueError) as error:
        raise click.UsageError(f"{file}: {error}") from None
    document = given.get("target")
    source: Origin | Path = file.parent / "project"
    if "repository" in given:
        source = Origin(given["repository"], given["commit"], given.get("only", []))
    elif document is None:
        raise click.UsageError(f"{file}: give a repository and a commit, or a target in project/")
    elif not (file.parent / "project" / document).is_file():
        raise click.UsageError(f"{file}: there is no project/{document}")
    defects = [_described(defect["about"], defect.get("places", [])) for defect in given["defects"]]
    return Case(file.parent.name, given.get("half", "report"), source, document, defects)


def _described(about: str, places: list[str]) -> str:
    return f"{about} ({', '.join(places)})" if places else about
