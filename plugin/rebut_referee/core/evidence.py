"""Check a quote against the frozen target, or against a project file that the host fetches."""

from __future__ import annotations

import posixpath
import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate

from rebut_referee import limits
from rebut_referee.core.data import Json
from rebut_referee.errors import RefusalError

ReadFile = Callable[[str], "tuple[str, str]"]
"""From a path as a seat wrote it to the project's name for it and its text. Raises RefusalError."""

UNNAMED = "target"
_CONTEXT_LINES = 2
_CONTEXT_WIDTH = 400


def squeezed(text: str) -> str:
    """Without the differences that a quote may have from its source: white space and normal form."""
    return unicodedata.normalize("NFC", "".join(text.replace("\ufeff", "").split()))


def lines_of(text: str) -> list[str]:
    """Only LF ends a line, as in git and in Claude Code's Read."""
    return [line.removesuffix("\r") for line in text.removeprefix("\ufeff").removesuffix("\n").split("\n")]


class Page:
    """A text, indexed for finding quotes."""

    def __init__(self, text: str) -> None:
        self.lines = lines_of(text)
        parts = [squeezed(line) for line in self.lines]
        self._text = "".join(parts)
        self._starts = [0, *accumulate(map(len, parts))]

    def anchor(self, quote: str, line: int) -> Json:
        """Where the squeezed quote starts: on or around the claimed line, or else at its only place."""
        if line > len(self.lines):
            raise RefusalError(f"line {line} is past the end ({len(self.lines)} lines)")
        begins, reach = self._starts[line - 1], self._starts[line] + len(quote) - 1
        start = self._text.find(quote, begins, reach)
        if start < 0:
            start = self._text.find(quote, max(0, begins - len(quote) + 1), reach)
        if start < 0:
            start = self._text.find(quote)
            if start < 0:
                raise RefusalError("the quote is not in it; copy the words exactly, with no ellipsis or line numbers")
            if self._text.find(quote, start + 1) >= 0:
                raise RefusalError(f"the quote is not on line {line}, and stands in several other places")
        first, last = bisect_right(self._starts, start), bisect_right(self._starts, start + len(quote) - 1)
        top = max(1, first - _CONTEXT_LINES)
        shown = [text[:_CONTEXT_WIDTH] for text in self.lines[top - 1 : min(last, first + 20) + _CONTEXT_LINES]]
        return {"line": first, "_context": {"first_line": top, "last_quoted": last, "lines": shown}}


class Sources:
    """All that one report may quote. `unnamed` is the text that has no file."""

    def __init__(self, target: Json, project: str, read_file: ReadFile, unnamed: str) -> None:
        self.files: dict[str, Json] = {file["path"]: file for file in target["files"]}
        self._project = project
        self._read_file = read_file
        self._unnamed = unnamed
        self._only: str | None = target["path"]
        self._cited: dict[str, Json] = {}
        self._pages: dict[str, Page] = {}

    def name(self, path: str) -> str:
        if path == UNNAMED and self._only:
            return self._only
        return path if path in self.files else posixpath.normpath(path).removeprefix(self._project + "/")

    def check(self, path: str, line: int, quote: str) -> Json:
        """The evidence as it truly stands. Raises RefusalError with what its author must mend."""
        words = squeezed(quote)
        if len(words) < limits.SHORTEST_QUOTE:
            raise RefusalError(
                f"the quote is too short to mean anything; give {limits.SHORTEST_QUOTE} characters or more"
            )
        file = self._file(self.name(path))
        problems = []
        for side, text in (("new", file["text"]), ("old", file.get("old"))):
            if text is None:
                continue
            try:
                found = {"path": file["path"], "quote": quote, **self._page(text).anchor(words, line)}
            except RefusalError as problem:
                problems.append(problem.message)
            else:
                return {**found, "side": side} if "old" in file else found
        raise RefusalError(f"{file['path']}: {problems[0] if problems else 'it holds no text'}")

    def _file(self, name: str) -> Json:
        if name in self.files:
            return self.files[name]
        if name == UNNAMED:
            return {"path": UNNAMED, "text": self._unnamed}
        if name not in self._cited:
            path, text = self._read_file(name)
            self._cited[name] = self.files.get(path, {"path": path, "text": text})
        return self._cited[name]

    def _page(self, text: str) -> Page:
        if text not in self._pages:
            self._pages[text] = Page(text)
        return self._pages[text]
