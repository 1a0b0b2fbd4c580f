"""Lines as Markdown counts them: only LF, CRLF and CR end one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

BOM = "\ufeff"
LINE_END = re.compile(r"\r\n|\n|\r")

Edit = tuple[int, int, str]


class Line(NamedTuple):
    number: int
    start: int
    end: int
    next_start: int


def first_offset(text: str) -> int:
    return 1 if text.startswith(BOM) else 0


def lines(text: str, start: int = 0, end: int | None = None) -> Iterator[Line]:
    number, start, end = 1, start or first_offset(text), len(text) if end is None else end
    for ending in LINE_END.finditer(text, start, end):
        yield Line(number, start, ending.start(), ending.end())
        number, start = number + 1, ending.end()
    if start < end:
        yield Line(number, start, end, end)


def line_ending(text: str) -> str:
    """The commonest line ending; LF wins a tie."""
    if "\r" not in text:
        return "\n"
    pairs = text.count("\r\n")
    counts = {"\n": text.count("\n") - pairs, "\r\n": pairs, "\r": text.count("\r") - pairs}
    return max(counts, key=counts.__getitem__)


def with_ending(text: str, ending: str) -> str:
    plain = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    return plain.replace("\n", ending)


def whole_lines(text: str, start: int, end: int) -> tuple[int, int]:
    """The span, widened to the start of its first line and the end of its last."""
    ending = LINE_END.search(text, end)
    first = max(text.rfind("\n", 0, start) + 1, text.rfind("\r", 0, start) + 1, first_offset(text))
    return first, ending.start() if ending else len(text)


def without_blank_edges(text: str) -> str:
    filled = [line for line in lines(text) if text[line.start : line.end].strip(" \t")]
    return text[filled[0].start : filled[-1].end] if filled else ""


def splice(text: str, edits: Iterable[Edit]) -> str:
    """Make edits, given as (start, end, replacement), that do not overlap."""
    pieces, position = [], 0
    for start, end, replacement in sorted(edits):
        pieces += [text[position:start], replacement]
        position = end
    return "".join(pieces) + text[position:]
