"""Find a quote in a text, however its author spaced it."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from itertools import accumulate

from rebut_referee.core.records import Excerpt
from rebut_referee.errors import RefusalError

_CONTEXT_LINES = 2
_CONTEXT_WIDTH = 400
_MOST_PLACES = 1000
_TYPOGRAPHY = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "‐": "-", "‑": "-", "–": "-", "—": "-", "…": "...", "\ufeff": None}
)
_MARKS = r"^[ \t>]+|\]\([^()\s]*\)|[*_`~\[\]\\]"


def squeezed(text: str) -> str:
    """Without the differences that a quote may have from its source: white space, normal form and typography."""
    joined = "".join(text.split())
    return joined if joined.isascii() else unicodedata.normalize("NFC", joined.translate(_TYPOGRAPHY))


def lines_of(text: str) -> list[str]:
    """Only LF ends a line, as in git and in Claude Code's Read."""
    return [line.removesuffix("\r") for line in text.removeprefix("\ufeff").removesuffix("\n").split("\n")]


class Page:
    """A text, indexed for finding quotes. `as_read` leaves out Markdown's marks, as a reader of prose does."""

    def __init__(self, text: str, *, as_read: bool = False) -> None:
        self.lines = lines_of(text)
        self._as_read = as_read
        parts = [self._squeezed(line) for line in self.lines]
        self._text = "".join(parts)
        self._starts = [0, *accumulate(map(len, parts))]

    def anchor(self, quote: str, line: int | None) -> tuple[int, int]:
        """The first and the last line of the quote: on or around the claimed line, or else at its only place.

        With no line claimed, its first place will do.
        """
        words = self._squeezed(quote)
        if words and line and line <= len(self.lines):
            begins, reach = self._starts[line - 1], self._starts[line] + len(words) - 1
            for earliest in (begins, max(0, begins - len(words) + 1)):
                start = self._text.find(words, earliest, reach)
                if start >= 0:
                    return self._place(start, len(words))
        places = self.places(quote)
        if not places:
            raise RefusalError("the quote is not in it; copy the words exactly, with no ellipsis or line numbers")
        if line and len(places) > 1:
            raise RefusalError(f"the quote is not on line {line}, and stands in several other places")
        return places[0]

    def places(self, quote: str) -> list[tuple[int, int]]:
        words = self._squeezed(quote)
        found: list[tuple[int, int]] = []
        start = self._text.find(words) if words else -1
        while start >= 0 and len(found) < _MOST_PLACES:
            found.append(self._place(start, len(words)))
            start = self._text.find(words, start + 1)
        return list(dict.fromkeys(found))

    def excerpt(self, first: int, last: int) -> Excerpt:
        top = max(1, first - _CONTEXT_LINES)
        shown = self.lines[top - 1 : min(last, first + 20) + _CONTEXT_LINES]
        return {"first_line": top, "last_quoted": last, "lines": [text[:_CONTEXT_WIDTH] for text in shown]}

    def _place(self, start: int, length: int) -> tuple[int, int]:
        return bisect_right(self._starts, start), bisect_right(self._starts, start + length - 1)

    def _squeezed(self, text: str) -> str:
        return squeezed(re.sub(_MARKS, "", text, flags=re.MULTILINE) if self._as_read else text)
