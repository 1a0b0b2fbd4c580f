"""JSON Schema's keywords in the words of someone who edits the file."""

import json
from typing import Any

from rebut.sources.diagnostics import either, quoted

TYPES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a mapping",
    "null": "empty",
}
KINDS = {str: "text", int: "a number", float: "a number", bool: "a boolean", list: "a list", dict: "a mapping"}
BOUNDS = {
    "minimum": "must be at least {limit}",
    "maximum": "must be at most {limit}",
    "exclusiveMinimum": "must be more than {limit}",
    "exclusiveMaximum": "must be less than {limit}",
    "minLength": "needs at least {limit} character{s}",
    "maxLength": "can have at most {limit} character{s}",
    "minItems": "needs at least {limit} item{s}",
    "maxItems": "can have at most {limit} item{s}",
    "minProperties": "needs at least {limit} key{s}",
    "maxProperties": "can have at most {limit} key{s}",
}
OTHERS = {"uniqueItems": "holds the same item twice", "oneOf": "mixes forms that exclude each other"}


def subject(path: tuple[str | int, ...]) -> str:
    if not path:
        return "the file"
    return f"item {path[-1] + 1} of {subject(path[:-1])}" if isinstance(path[-1], int) else quoted(path[-1])


def complaint(keyword: str, facts: dict[str, Any], value: object) -> str:
    if keyword == "type":
        return f"must be {either(TYPES[name] for name in facts['types'])}, not {kind_of(value)}"
    if keyword == "const":
        return f"must be {shown(facts['expected_value'])}, not {shown(value)}"
    if keyword == "enum" and not (isinstance(value, str) and all(isinstance(o, str) for o in facts["options"])):
        return f"must be {either(map(shown, facts['options']))}, not {shown(value)}"
    if keyword in BOUNDS:
        return BOUNDS[keyword].format(limit=facts["limit"], s="" if facts["limit"] == 1 else "s")
    if keyword in OTHERS:
        return OTHERS[keyword]
    return "is not valid here" if isinstance(value, list | dict) else f"cannot be {shown(value)}"


def kind_of(value: object) -> str:
    return KINDS.get(type(value), "empty")


def shown(value: object) -> str:
    if isinstance(value, str):
        return quoted(value)
    return json.dumps(value) if isinstance(value, int | float) else kind_of(value)
