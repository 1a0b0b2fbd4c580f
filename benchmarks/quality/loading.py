"""A case: a small project, the file in it to review, and that file's known defects."""

import re
from pathlib import Path
from typing import NamedTuple

import click
import jsonschema_rs
import yaml

_PLACE = r"^(.+):([0-9]+)(?:-([0-9]+))?$"


def _list_of(item: object, least: int = 1) -> object:
    return {"type": "array", "items": item, "minItems": least}


def _record(**fields: object) -> dict[str, object]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


_TEXT = {"type": "string", "minLength": 1}
_DEFECT = _record(about=_TEXT, places=_list_of({"type": "string", "pattern": _PLACE}), mentions=_list_of(_TEXT))
_CASE = _record(version={"const": 1}, labels=_TEXT, target=_TEXT, defects=_list_of(_DEFECT, 0))


class Place(NamedTuple):
    path: str
    first: int
    last: int


class Defect(NamedTuple):
    about: str
    places: list[Place]
    mentions: list[str]


class Case(NamedTuple):
    name: str
    project: Path
    target: str
    defects: list[Defect]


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
    defects = [Defect(each["about"], list(map(_place, each["places"])), each["mentions"]) for each in given["defects"]]
    case = Case(file.parent.name, file.parent / "project", given["target"], defects)
    for path in (case.target, *(place.path for defect in defects for place in defect.places)):
        if not (case.project / path).is_file():
            raise click.UsageError(f"{file}: there is no project/{path}")
    return case


def _place(text: str) -> Place:
    [(path, first, last)] = re.findall(_PLACE, text)
    return Place(path, int(first), int(last or first))
