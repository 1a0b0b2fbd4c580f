"""Find the JSON object in a reply, whatever a model put around it."""

from __future__ import annotations

import json
import re
from collections.abc import Collection
from typing import Any

from rebut_referee import limits
from rebut_referee.core.data import Json
from rebut_referee.errors import RefusalError

_THINKING = r"(?is)\A\s*<(think|thinking|reasoning)>.*?</\1>"
_OBJECT_START = r'\{\s{0,200}["}]'
_STRING_OR_TRAILING_COMMA = r'(?s)("[^"\\]*(?:\\.[^"\\]*)*"?)|,(?=\s{0,200}[\]}])'
_STARTS_TRIED = 50


def parse_report(reply: str, fields: Collection[str]) -> Json:
    """The one object in the reply that has any of `fields`, or else its only object."""
    if len(reply) > limits.REPORT_CHARACTERS:
        raise RefusalError(f"the reply is longer than {limits.REPORT_CHARACTERS:,} characters")
    objects = _objects(re.sub(_THINKING, "", reply.removeprefix("\ufeff")), fields)
    fitting = [each for each in objects if any(name in each for name in fields)] or objects
    if not fitting:
        raise RefusalError("the reply holds no JSON object")
    if any(each != fitting[0] for each in fitting):
        raise RefusalError("the reply holds more than one JSON object")
    if _too_deep(fitting[0]):
        raise RefusalError(f"the reply is nested more than {limits.REPORT_DEPTH} deep")
    return fitting[0]


def _objects(text: str, fields: Collection[str]) -> list[Json]:
    objects: list[Json] = []
    for _ in range(_STARTS_TRIED):
        start = re.search(_OBJECT_START, text)
        if not start or text[: start.start()].rstrip().endswith("["):
            break
        try:
            found, text = _decode(text[start.start() :])
            objects.append(found)
        except RecursionError:
            raise RefusalError(f"the reply is nested more than {limits.REPORT_DEPTH} deep") from None
        except ValueError as error:
            # Braces in a sentence do no harm, but a piece of a broken report must not pass for the whole.
            starts_a_line = not text[: start.start()].rpartition("\n")[2].strip()
            if starts_a_line or any(text.startswith(f'{name}"', start.end()) for name in fields):
                raise RefusalError(f"the reply is not valid JSON: {error}") from None
            text = text[start.end() :]
    return objects


def _decode(text: str) -> tuple[Json, str]:
    """The object at the start of the text, and what follows it."""
    decoder = json.JSONDecoder(object_pairs_hook=_object, strict=False)
    try:
        found, end = decoder.raw_decode(text)
    except ValueError:
        text = re.sub(_STRING_OR_TRAILING_COMMA, lambda match: match[1] or "", text)
        found, end = decoder.raw_decode(text)
    return found, text[end:]


def _object(pairs: list[tuple[str, Any]]) -> Json:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise ValueError("an object has the same key twice")
    return found


def _too_deep(report: Json) -> bool:
    level: list[Any] = [report]
    for _ in range(limits.REPORT_DEPTH):
        inside = (inner for value in level for inner in (value.values() if isinstance(value, dict) else value))
        level = [value for value in inside if isinstance(value, (dict, list))]
    return bool(level)
