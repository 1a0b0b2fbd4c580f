"""Patches that quote the text they replace."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from rebut_referee.formats.kinds import is_markdown, is_prose
from rebut_referee.formats.syntax import breakage
from rebut_referee.markdown.blocks import fresh_starts
from rebut_referee.markdown.confine import confine
from rebut_referee.markdown.front_matter import front_matter_end
from rebut_referee.markdown.lines import BOM, Edit, Line, first_offset, line_ending, splice, whole_lines, with_ending
from rebut_referee.markdown.reviews import earlier_reviews, without_reviews
from rebut_referee.markdown.tasks import boxes
from rebut_referee.markdown.wrapping import line_breaks, wrap_width

_SURROGATE = r"[\ud800-\udfff]"
_TOML_FRONT_MATTER = r"(?s)\ufeff?\+\+\+[ \t]*\r?\n(.*?\n)\+\+\+[ \t]*(?:\r?\n|\Z)"


class Patch(NamedTuple):
    id: str
    old: str
    new: str


class Patched(NamedTuple):
    text: str
    landed: dict[str, int]
    """For each id, its line in the new text."""
    refused: dict[str, str]
    """For each id, why not."""


def locate(text: str, old: str) -> list[tuple[int, int]]:
    """The first two places where `old` stands, whatever the line endings of either."""
    start = first_offset(text)
    haystack, needle = with_ending(text[start:], "\n"), with_ending(old.removeprefix(BOM), "\n")
    found: list[tuple[int, int]] = []
    index = -1
    while needle and len(found) < 2 and (index := haystack.find(needle, index + 1)) >= 0:
        found.append((_in_source(text, start + index), _in_source(text, start + index + len(needle))))
    return found


def apply_patches(path: str, text: str, patches: Sequence[Patch], review_titles: Sequence[str] = ()) -> Patched:
    """Each is located in the text as given, outside the earlier reviews that have one of these titles."""
    patched = _Patching(path, text, review_titles, checking=False).apply(patches)
    # Two patches may be valid only together, so each is checked alone only to find which is at fault.
    if _breakage(path, text, patched.text):
        return _Patching(path, text, review_titles, checking=True).apply(patches)
    return patched


def _line_numbers(text: str, offsets: dict[str, int]) -> dict[str, int]:
    ordered = sorted(offsets.values())
    passed = accumulate(text.count("\n", start, end) for start, end in zip([0, *ordered], ordered))
    lines_before = dict(zip(ordered, passed))
    return {name: lines_before[offset] + 1 for name, offset in offsets.items()}


class _MisfitError(Exception):
    """Its text says why a patch cannot land."""


class _Patching:
    def __init__(self, path: str, text: str, review_titles: Sequence[str], *, checking: bool) -> None:
        self.path = path
        self.text = self.result = text
        self.review_titles = review_titles
        self.checking = checking
        self.searched = without_reviews(text, review_titles)
        self.starts = fresh_starts(text) if is_markdown(path) else []
        self.growths: dict[Edit, int] = {}  # each edit that was made, and how much longer it made the text

    def apply(self, patches: Sequence[Patch]) -> Patched:
        starts, refused = {}, {}
        for patch in patches:
            try:
                starts[patch.id] = self._land(patch)
            except _MisfitError as why:
                refused[patch.id] = str(why)
        breaks = self._line_breaks()
        result = splice(self.result, breaks)
        offsets = {}
        for name, start in starts.items():
            offset = self._moved(start)
            shift = sum(len(written) - (last - first) for first, last, written in breaks if last <= offset)
            offsets[name] = offset + shift
        landed = _line_numbers(result, offsets)
        return Patched(result, landed, refused)

    def _land(self, patch: Patch) -> int:
        found = locate(self.searched, patch.old)
        if len(found) != 1:
            raise _MisfitError(f"its old text stands {'more than once' if found else 'nowhere'} in {self.path}")
        if not patch.new.isascii() and re.search(_SURROGATE, patch.new):
            raise _MisfitError("its new text is not valid Unicode")
        start, end = found[0]
        new = with_ending(patch.new.removeprefix(BOM) if patch.old.startswith(BOM) else patch.new, "\n")
        if (start, end, new) in self.growths:
            return start
        if any(start < other_end and other_start < end for other_start, other_end, _ in self.growths):
            raise _MisfitError("it overlaps another patch")
        written = with_ending(self._confined(start, end, new), line_ending(self.text))
        if with_ending(written, "\n") == with_ending(self.text[start:end], "\n"):
            raise _MisfitError("it changes nothing that a review may change")
        first = self._moved(start)
        result = splice(self.result, [(first, first + end - start, written)])
        if self.checking and (fault := _breakage(self.path, self.text, result)):
            raise _MisfitError(fault)
        self.result = result
        self.growths[start, end, new] = len(written) - (end - start)
        return start

    def _confined(self, start: int, end: int, new: str) -> str:
        if not is_markdown(self.path):
            return new
        first, last = map(self._moved, _surroundings(self.text, self.starts, start, end))
        offset = self._moved(start) - first
        safe = confine(self.result[first:last], offset, offset + end - start, new)
        if safe is None and any(task.done for task in boxes(self.text[whole_lines(self.text, start, end)[0] : start])):
            raise _MisfitError("it would leave a tick on other work than was done, or change the text around it")
        if safe is None:
            raise _MisfitError("it would change how the text around it reads, as an open fence or comment does")
        if earlier_reviews(safe, self.review_titles):
            raise _MisfitError("its new text would pass for an earlier review")
        return safe

    def _line_breaks(self) -> list[Edit]:
        """Not where the author's own line was longer than the rest of theirs."""
        width = wrap_width(self.text) if self.growths and is_prose(self.path, self.text) else None
        if width is None:
            return []
        spans = []
        for (start, end, _), growth in self.growths.items():
            first, last = whole_lines(self.text, start, end)
            if all(len(line) <= width for line in self.text[first:last].splitlines()):
                spans.append((self._moved(start), self._moved(start) + end - start + growth))

        def is_new(line: Line) -> bool:
            return any(start <= line.end and line.start < end for start, end in spans)

        return line_breaks(self.result, width, is_new)

    def _moved(self, offset: int) -> int:
        return offset + sum(growth for (start, _, _), growth in self.growths.items() if start < offset)


def _breakage(path: str, before: str, after: str) -> str:
    if is_markdown(path) and (toml := re.match(_TOML_FRONT_MATTER, before)):
        now = re.match(_TOML_FRONT_MATTER, after)
        return breakage("front matter.toml", toml[1], now[1]) if now else "its front matter would no longer end"
    if is_markdown(path):
        path, before, after = "front matter.yaml", before[: front_matter_end(before)], after[: front_matter_end(after)]
    return breakage(path, before, after) if after != before else ""


def _surroundings(text: str, starts: list[int], start: int, end: int) -> tuple[int, int]:
    """From a fresh start before the span to one after it. Those between are dropped, as the edit may spoil them."""
    before, after = max(0, bisect_left(starts, start) - 1), bisect_right(starts, end) + 1
    del starts[before:after]
    first = starts[before - 1] if before else 0
    return first, whole_lines(text, starts[before], starts[before])[1] if before < len(starts) else len(text)


def _in_source(text: str, offset: int) -> int:
    """Turn an offset that counts CRLF as one character into one that counts it as two."""
    found = offset
    while "\r" in text and (moved := offset + text.count("\r\n", 0, found + 1)) != found:
        found = moved
    return found
