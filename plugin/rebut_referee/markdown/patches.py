"""Patches that quote the text they replace."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right

from rebut_referee.markdown.blocks import fresh_starts
from rebut_referee.markdown.confine import confine
from rebut_referee.markdown.lines import BOM, first_offset, line_ending, whole_lines, with_ending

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
    starts = fresh_starts(text) if markdown else []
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
            first, last = _surroundings(text, starts, start, end)
            first, last = first + _shift(applied, first), last + _shift(applied, last)
            safe = confine(result[first:last], start + shift - first, end + shift - first, new) if markdown else new
            if safe is None or with_ending(safe, "\n") == with_ending(text[start:end], "\n"):
                continue
            written = with_ending(safe, ending)
            result = result[: start + shift] + written + result[end + shift :]
            applied[start, end, new] = len(written) - (end - start)
        landed[name] = start
    return result, {name: result.count("\n", 0, start + _shift(applied, start)) + 1 for name, start in landed.items()}


def _surroundings(text: str, starts: list[int], start: int, end: int) -> tuple[int, int]:
    """From a fresh start before the span to one after it. Those between are dropped, as the edit may spoil them."""
    before, after = max(0, bisect_left(starts, start) - 1), bisect_right(starts, end) + 1
    del starts[before:after]
    first = starts[before - 1] if before else 0
    return first, whole_lines(text, starts[before], starts[before])[1] if before < len(starts) else len(text)


def _shift(applied: dict[tuple[int, int, str], int], offset: int) -> int:
    return sum(growth for (start, _, _), growth in applied.items() if start < offset)


def _in_source(text: str, offset: int) -> int:
    """Turn an offset that counts CRLF as one character into one that counts it as two."""
    found = offset
    while "\r" in text and (moved := offset + text.count("\r\n", 0, found + 1)) != found:
        found = moved
    return found
