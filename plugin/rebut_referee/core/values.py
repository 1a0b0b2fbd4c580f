"""Read a report's plain values as they are meant. Each reader raises RefusalError with what the value must be."""

from __future__ import annotations

import json
import posixpath
import re
from typing import Any

from rebut_referee import limits
from rebut_referee.core.data import SEAT_NAME
from rebut_referee.core.levels import KNOWN_WORDS
from rebut_referee.errors import RefusalError

LONGEST_PLACE = 1000
"""Of a path, or of an unchecked quote's source."""
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


def expect(condition: object, wanted: str) -> None:
    if not condition:
        raise RefusalError(f"must be {wanted}")


def text(value: Any, longest: int = limits.TEXT_CHARACTERS, part: str = "") -> str:
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "\n".join(value)
    wanted = f"text of 1 to {longest:,} characters"
    if part:
        wanted = f"an object whose {part} is {wanted}"
    expect(isinstance(value, str) and value.strip() and len(value) <= longest, wanted)
    # JSON can spell half a surrogate pair, which no file or terminal could then take.
    return str(value).encode("utf-8", "replace").decode("utf-8")


def name(value: Any) -> str:
    expect(isinstance(value, str) and re.fullmatch(SEAT_NAME, value), "a name of up to 40 letters, digits, - or _")
    return str(value)


def path(value: Any) -> str:
    normal = posixpath.normpath(text(value, LONGEST_PLACE))
    expect(normal.split("/")[0] not in ("", "..", "~"), "a path inside the project, relative to its root")
    return normal


def flag(value: Any) -> bool:
    word = str(value).strip().casefold()
    expect(word in _FLAGS, "true or false")
    return _FLAGS[word]


def whole(value: Any, least: int, most: int) -> int:
    digits = re.fullmatch(r"\s*(-?[0-9]{1,18})(?:\.0)?\s*", str(value))
    if not digits or not least <= int(digits[1]) <= most:
        raise RefusalError(f"must be a whole number from {least} to {most}")
    return int(digits[1])


def line(value: Any) -> int | None:
    """The first line of 12, "12", "L12", "12-14" or [12, 14]. A line is only a hint, so a bad one is no fault."""
    digits = re.match(r"[^0-9-]{0,8}([0-9]{1,9})", str(value))
    return int(digits[1]) or None if digits else None


def choice(value: Any, allowed: list[Any], *, is_severity: bool = False) -> Any:
    if value in allowed and not isinstance(value, bool):
        return value
    word = _spelling(value)
    meant = [each for each in allowed if _spelling(each) == word]
    if not meant and is_severity and word in KNOWN_WORDS:
        meant = [each for each in allowed if KNOWN_WORDS.get(_spelling(each)) == KNOWN_WORDS[word]][:1]
    expect(len(meant) == 1, f"one of {json.dumps(allowed, ensure_ascii=False)}")
    return meant[0]


def _spelling(value: Any) -> str:
    return re.sub(r"[\s_-]+", "-", str(value).strip().casefold())
