"""What the vocabulary allows: the rules that the writer and the doctor share."""

from __future__ import annotations

from rebut_referee.journal.text import quoted
from rebut_referee.typed import NotRequired, TypedDict

Entry = dict[str, object]
"""A line of a journal. Other programs write them too, so it may hold any key and any value."""


class FieldRule(TypedDict):
    name: str
    about: str
    choices: NotRequired[list[str]]
    integer: NotRequired[bool]
    longest: NotRequired[int]


class EventRule(TypedDict):
    phase: str
    requires: list[str]
    when: str


class Vocabulary(TypedDict):
    version: int
    fields: list[FieldRule]
    events: dict[str, EventRule]


_COUNT_DIGITS = 9


def field_rules(vocabulary: Vocabulary) -> dict[str, FieldRule]:
    return {rule["name"]: rule for rule in vocabulary["fields"]}


def is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def missing_fields(event: str, required: list[str], entry: Entry) -> str | None:
    missing = [name for name in required if is_empty(entry.get(name))]
    return f"{event} needs {', '.join(missing)}" if missing else None


def bad_value(rule: FieldRule, value: object) -> str | None:
    if "choices" in rule and value not in rule["choices"]:
        return f"{rule['name']} is {quoted(value)}, not one of {', '.join(rule['choices'])}"
    if rule.get("integer") and not _is_count(str(value).strip()):
        return f"{rule['name']} is {quoted(value)}, not a whole number of at most {_COUNT_DIGITS} digits"
    return None


def too_long(rule: FieldRule, value: object) -> str | None:
    if "longest" in rule and isinstance(value, str) and len(value) > rule["longest"]:
        return f"{rule['name']} has {len(value)} characters, over the limit of {rule['longest']}"
    return None


def _is_count(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) <= _COUNT_DIGITS
