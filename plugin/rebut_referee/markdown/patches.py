"""Patches that quote the text they replace."""

from __future__ import annotations

import re

from rebut_referee.markdown.confine import confine
from rebut_referee.markdown.lines import BOM, first_offset, line_ending, with_ending

_SURROGATE = re.compile(r"[\ud800-\udfff]")


def locate(text: str, old: str) -> list[tuple[int, int]]:
    """The first two places where `old` stands, whatever the line endings of either."""
    start = first_offset(text)
    haystack, needle = with_ending(text[start:], "\n"), with_ending(old.removeprefix(BOM), "\n")
    found: list[tuple[int, int]] = []
    index = -1
    while needle and len(found) < 2 and (index := haystack.find(needle, index + 1)) >= 0:
        found.append((_in_source(text, start + index), _in_source(text, start + index + len(needle))))
    return found


def apply_patches(text: str, patches: list[tuple[str, str, str]], markdown: bool) -> tuple[str, dict[str, int]]:
    """Apply (id, old, new) patches, each located in the text as given.

    Returns the result, and for each id that landed its line in that result. One that changes nothing has not landed.
    """
    result, ending = text, line_ending(text)
    landed: dict[str, int] = {}
    applied: dict[tuple[int, int, str], int] = {}  # each edit, and how much longer it made the text
    for name, old, proposed in patches:
        found = locate(text, old)
        if len(found) != 1 or _SURROGATE.search(proposed):
            continue
        start, end = found[0]
        new = with_ending(proposed.removeprefix(BOM) if old.startswith(BOM) else proposed, "\n")
        if (start, end, new) not in applied:
            if any(start < other_end and other_start < end for other_start, other_end, _ in applied):
                continue
            shift = _shift(applied, start)
            safe = confine(result, start + shift, end + shift, new) if markdown else new
            if safe is None or with_ending(safe, "\n") == with_ending(text[start:end], "\n"):
                continue
            written = with_ending(safe, ending)
            result = result[: start + shift] + written + result[end + shift :]
            applied[start, end, new] = len(written) - (end - start)
        landed[name] = start
    return result, {name: result.count("\n", 0, start + _shift(applied, start)) + 1 for name, start in landed.items()}


def _shift(applied: dict[tuple[int, int, str], int], offset: int) -> int:
    return sum(growth for (start, _, _), growth in applied.items() if start < offset)


def _in_source(text: str, offset: int) -> int:
    """Turn an offset that counts CRLF as one character into one that counts it as two."""
    pair = text.find("\r\n")
    while 0 <= pair < offset:
        offset += 1
        pair = text.find("\r\n", pair + 2)
    return offset
