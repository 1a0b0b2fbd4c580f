"""Reading tolerantly: whatever a line holds, the answer is an entry, a fault, or both."""

from __future__ import annotations

import json
import re
from datetime import datetime

from rebut_referee.journal.storage import LINE_BYTES
from rebut_referee.journal.vocabulary import Entry

LINE_DEPTH = 50
_TOO_DEEP = f"nested more than {LINE_DEPTH} deep"
_TIME = r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d)(?:\.\d+)?(?:Z|([+-]\d\d):?(\d\d))?"


def parse_line(line: bytes) -> tuple[Entry | None, str | None]:
    if len(line) > LINE_BYTES:
        return None, f"longer than {LINE_BYTES:,} bytes"
    try:
        return _parse_object(line.decode("utf-8"))
    except UnicodeDecodeError:
        return _parse_object(line.decode("utf-8", "replace"))[0], "not UTF-8"


def seconds_of(ts: object) -> float | None:
    """Also reads the fractions and offsets that other writers use."""
    match = re.fullmatch(_TIME, ts) if isinstance(ts, str) else None
    if match is None:
        return None
    try:
        return datetime.fromisoformat(f"{match[1]}{match[2] or '+00'}:{match[3] or '00'}").timestamp()
    except ValueError:
        return None


def _parse_object(text: str) -> tuple[Entry | None, str | None]:
    try:
        value = _DECODER.decode(text.removeprefix("\ufeff"))
    except RecursionError:
        return None, _TOO_DEEP
    except ValueError:
        return None, _why_not_json(text)
    if not isinstance(value, dict):
        return None, "not a JSON object"
    if text.count("[") + text.count("{") > LINE_DEPTH and _is_deeper(value, LINE_DEPTH):
        return None, _TOO_DEEP
    return value, None


def _why_not_json(text: str) -> str:
    if "\0" in text[:2]:  # As in UTF-16.
        return "not UTF-8"
    return "lines end in CR, not LF" if "}\r{" in text else "not valid JSON"


def _is_deeper(value: object, depth: int) -> bool:
    if not isinstance(value, (dict, list)):
        return False
    children = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_is_deeper(child, depth - 1) for child in children)


def _finite(text: str) -> float:
    """Python reads NaN and 1e999, and would print them as something that is not JSON."""
    if abs(float(text)) < float("inf"):
        return float(text)
    raise ValueError(text)


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)
