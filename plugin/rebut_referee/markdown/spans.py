"""Code spans, and the inline markup that can hide text or load something."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = r"""(?x)
      \\[!-/:-@\[-`{-~]
    | <[A-Za-z][A-Za-z0-9+.-]{1,31}:[^\s<>`|]*> | <\w[\w.+-]*@[\w-]+\.[A-Za-z.]+>
    | (?P<backticks>`+)
    | (?P<opener><!--)
    | (?P<tag><[A-Za-z/!?](?:[^<>`\r\n]*>)? | <(?=[^\s<>`]*`))
    | (?P<image>!\[(?:[^\[\]`<\r\n]*\]\([^\s()`<\[]*\))?)
    | \](?P<destination>\()(?!(?:[^\s()`<\\]|\([^\s()`<\\]*\))*(?:[ ]"[^"`<\\\r\n]*")?\))
    """


class Span(NamedTuple):
    """A code span, comment, tag or image; or a loose end: backticks, a comment's opener, a link's destination."""

    kind: str
    start: int
    end: int


class Backticks:
    """An index of the runs of backticks, so that many unmatched ones do not each search the whole text."""

    def __init__(self, text: str) -> None:
        self.starts: dict[int, list[int]] = {}
        for run in re.finditer("`+", text):
            self.starts.setdefault(len(run[0]), []).append(run.start())

    def span_end(self, start: int, end: int) -> int | None:
        """Where the code span that this run opens ends."""
        starts = self.starts.get(end - start, [])
        index = bisect_left(starts, end)
        return starts[index] + end - start if index < len(starts) else None


def spans(text: str) -> Iterator[Span]:
    backticks, last_closer, position = Backticks(text), text.rfind("-->"), 0
    tokens = re.compile(_TOKEN)
    while token := tokens.search(text, position):
        position = token.end()
        if kind := token.lastgroup:
            start = token.start(kind)
            if kind == "backticks" and (end := backticks.span_end(start, position)):
                kind, position = "code", end
            elif kind == "opener" and last_closer >= start + 2:
                kind, position = "comment", text.index("-->", start + 2) + 3
            yield Span(kind, start, position)
