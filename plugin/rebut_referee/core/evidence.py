"""Check a quote against the frozen target, or against a project file that the host fetches."""

from __future__ import annotations

import contextlib
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rebut_referee import limits
from rebut_referee.core.pages import Page, squeezed
from rebut_referee.core.records import Evidence, Patch
from rebut_referee.core.target import UNNAMED, Target
from rebut_referee.errors import RefusalError
from rebut_referee.formats.kinds import is_prose
from rebut_referee.markdown.reviews import without_reviews

Fit = Callable[["list[Patch]"], object]
"""Raises RefusalError if the patches could not be written to the project as it is now."""
ReadFile = Callable[[str], "tuple[str, str]"]
"""From a path as a seat wrote it to the project's name for it and its text. Raises RefusalError."""

_PROSE = ("", ".md", ".markdown", ".mdx", ".rst", ".txt", ".adoc")
_GUTTER = r"(?m)^(?:\d{1,9}\| ?[+-]?|[+-])"


class Source(NamedTuple):
    path: str
    text: str | None
    old: str | None = None
    has_sides: bool = False


class Sources:
    """All that one report may quote. `shown` is what its brief held besides the target."""

    def __init__(
        self,
        target: Target,
        project: str,
        read_file: ReadFile,
        shown: str = "",
        review_titles: Sequence[str] = (),
        fit: Fit = lambda _: None,
    ) -> None:
        self.fit = fit
        self.target = target
        self.review_titles = review_titles
        self._project, self._read_file, self._shown = project, read_file, shown
        self._known = {
            file["path"]: Source(file["path"], file["text"], file.get("old"), "old" in file) for file in target["files"]
        }
        self._pages: dict[tuple[str, bool], Page] = {}

    def name(self, path: str) -> str:
        if path == UNNAMED and self.target["path"]:
            return self.target["path"]
        return path if path in self._known else posixpath.normpath(path).removeprefix(self._project + "/")

    def has_file(self, path: str) -> bool:
        try:
            self._source(self.name(path))
        except RefusalError:
            return False
        return True

    def check(self, path: str, line: int | None, quote: str) -> Evidence:
        """The evidence as it truly stands. Raises RefusalError with what its author must mend."""
        source = self._source(self.name(path))
        may_hold_reviews = self.review_titles and source.path in self.target["paths"]
        # Code may hold a review's heading as mere data.
        if may_hold_reviews and source.text and is_prose(source.path, source.text):
            return self._find_outside_reviews(source, source.text, line, quote)
        try:
            return self._find(source, line, quote)
        except RefusalError:
            if source.path != UNNAMED or not self._shown:
                raise
        return {**self._find(Source(UNNAMED, self._shown), line, quote), "hearsay": True}

    def _find_outside_reviews(self, source: Source, text: str, line: int | None, quote: str) -> Evidence:
        with contextlib.suppress(RefusalError):
            found = self._find(source._replace(text=without_reviews(text, self.review_titles)), line, quote)
            # The lines around it are shown as they are.
            found["context"] = self._page(text, as_read=False).excerpt(found["line"], found["context"]["last_quoted"])
            return found
        self._find(source, line, quote)
        raise RefusalError(f"{source.path}: the quote is from an earlier review; quote the document itself")

    def _find(self, source: Source, line: int | None, quote: str) -> Evidence:
        problems = []
        for side, page, words in self._readings(source, quote):
            try:
                first, last = page.anchor(words, line)
            except RefusalError as problem:
                problems.append(problem.message)
                continue
            if len(squeezed(words)) < limits.SHORTEST_QUOTE and squeezed(words) != squeezed(page.lines[first - 1]):
                raise RefusalError(f"{source.path}: the quote is too short to mean anything; give the whole line")
            found: Evidence = {"path": source.path, "line": first, "quote": words, "check": "verified"}
            found["context"] = page.excerpt(first, last)
            if source.has_sides:
                found["side"] = side
            return found
        raise RefusalError(f"{source.path}: {problems[0] if problems else 'it holds no text'}")

    def _readings(self, source: Source, quote: str) -> Iterator[tuple[str, Page, str]]:
        """The ways to look for a quote, the most literal first."""
        sides = [(side, text) for side, text in (("new", source.text), ("old", source.old)) if text is not None]
        for words in dict.fromkeys([quote, re.sub(_GUTTER, "", quote)]):
            for side, text in sides:
                yield side, self._page(text, as_read=False), words
        if posixpath.splitext(source.path)[1].lower() in _PROSE:
            for side, text in sides:
                yield side, self._page(text, as_read=True), quote

    def _source(self, name: str) -> Source:
        if name not in self._known and name == UNNAMED:
            return Source(UNNAMED, self.target["text"])
        if name not in self._known:
            path, text = self._read_file(name)
            self._known[name] = self._known.get(path, Source(path, text))
        return self._known[name]

    def _page(self, text: str, *, as_read: bool) -> Page:
        if (text, as_read) not in self._pages:
            self._pages[text, as_read] = Page(text, as_read=as_read)
        return self._pages[text, as_read]
