"""Where in a pull request's diff a comment can stand.

Words are found by what they say, not by their line alone, since the pull request may differ from what was reviewed.
"""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from rebut_referee.core.data import Json
from rebut_referee.core.pages import Page, squeezed
from rebut_referee.core.patches import hunk_of
from rebut_referee.core.records import Evidence, Patch
from rebut_referee.text import printable


class Row(NamedTuple):
    """A line of a hunk. Its mark is -, + or a space."""

    mark: str
    old: int
    new: int
    text: str

    @property
    def side(self) -> str:
        """GitHub counts an unchanged line on the right."""
        return "LEFT" if self.mark == "-" else "RIGHT"

    @property
    def line(self) -> int:
        return self.old if self.mark == "-" else self.new


class Span(NamedTuple):
    """Lines of one hunk."""

    path: str
    first: Row
    last: Row

    def as_fields(self) -> Json:
        fields = {"path": self.path, "line": self.last.line, "side": self.last.side}
        if self.first != self.last:
            fields |= {"start_line": self.first.line, "start_side": self.first.side}
        return fields


class Suggestion(NamedTuple):
    span: Span
    text: str
    """What is to stand in place of those lines, whole."""


class Diff:
    """`files` are as GitHub lists them. `folder` is the project's within the repository, where a run's paths start."""

    def __init__(self, files: list[Json], folder: str) -> None:
        self._folder = folder
        self._hunks = {file["filename"]: _hunks_of(file.get("patch") or "") for file in files}
        self._renamed = {file["previous_filename"]: file["filename"] for file in files if file["status"] == "renamed"}

    def touches(self, path: str) -> bool:
        path = self._from_the_root(path)
        return path in self._hunks or path in self._renamed

    def span_of(self, quote: Evidence) -> Span | None:
        if quote["check"] != "verified":
            return None
        removed = quote.get("side") == "old"
        path = self._from_the_root(quote["path"])
        if removed:
            path = self._renamed.get(path, path)
        spans = []
        for rows in self._sides(path, removed):
            for start, end in _occurrences(quote, rows):
                span = Span(path, rows[start], rows[end])
                if (span.first.old if removed else span.first.new) == quote["line"]:
                    return span
                if _has_neighbours(rows, start, quote):
                    spans.append(span)
        return spans[0] if len(spans) == 1 else None

    def may_hold(self, quote: Evidence) -> bool:
        """False only if the diff shows the quoted file, and none of its present lines has the words."""
        if quote["check"] != "verified" or quote.get("side") == "old":
            return True
        sides = list(self._sides(self._from_the_root(quote["path"]), removed=False))
        return not sides or any(_occurrences(quote, rows) for rows in sides)

    def suggestion(self, quoted: Span, patch: Patch) -> Suggestion | None:
        """The patch as whole lines, if it changes some of the quoted ones and GitHub would apply it exactly."""
        old, new = patch["old"].replace("\r\n", "\n"), patch["new"].replace("\r\n", "\n")
        is_elsewhere = patch["path"] and self._from_the_root(patch["path"]) != quoted.path
        if not old or is_elsewhere or "LEFT" in (quoted.first.side, quoted.last.side):
            return None
        for rows in self._sides(quoted.path, removed=False):
            text = "".join(f"{row.text}\n" for row in rows)
            if quoted.first not in rows or text.count(old) != 1:
                continue
            start = text.index(old)
            changed = rows[text.count("\n", 0, start) : text.count("\n", 0, start + len(old) - 1) + 1]
            lines = "".join(f"{row.text}\n" for row in changed).replace(old, new)
            overlaps = changed[0].new <= quoted.last.new and quoted.first.new <= changed[-1].new
            # Without its line break, the patch would join the next line, which a suggestion cannot do.
            if overlaps and lines == printable(lines) and lines[-1:] in ("", "\n"):
                return Suggestion(Span(quoted.path, changed[0], changed[-1]), lines)
        return None

    def _from_the_root(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(self._folder, path))

    def _sides(self, path: str, removed: bool) -> Iterator[list[Row]]:
        for hunk in self._hunks.get(path, []):
            yield [row for row in hunk if row.mark != ("+" if removed else "-")]


def _hunks_of(patch: str) -> list[list[Row]]:
    hunks: list[list[Row]] = []
    old = new = 0
    for line in patch.split("\n"):
        if header := hunk_of(line):
            old, new = header.old_start, header.new_start
            hunks.append([])
        elif line.startswith((" ", "+", "-")):
            hunks[-1].append(Row(line[0], old, new, line[1:].removesuffix("\r")))
            old += line[0] != "+"
            new += line[0] != "-"
    return hunks


def _occurrences(quote: Evidence, rows: list[Row]) -> list[tuple[int, int]]:
    """The indexes of the first and the last row of each."""
    text = "".join(f"{row.text}\n" for row in rows)
    places = Page(text).places(quote["quote"]) or Page(text, as_read=True).places(quote["quote"])
    return [(first - 1, last - 1) for first, last in places]


def _has_neighbours(rows: list[Row], index: int, quote: Evidence) -> bool:
    """Whether a line next to it is as it was, so that these are the reviewed words and not the same idiom elsewhere."""
    if "context" not in quote:
        return False
    reviewed = dict(enumerate(quote["context"]["lines"], quote["context"]["first_line"]))
    for step in (-2, -1, 1, 2):
        then = squeezed(reviewed.get(quote["line"] + step, ""))
        if then and 0 <= index + step < len(rows) and squeezed(rows[index + step].text) == then:
            return True
    return False
