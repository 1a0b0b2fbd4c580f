"""Views: the part of a target that one brief holds."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from rebut_referee import limits
from rebut_referee.core.patches import places_of
from rebut_referee.core.target import UNNAMED, Target
from rebut_referee.markdown.outline import headings

_MARGIN = 6
"""The characters that a brief adds to each line."""
_STRETCH = 1.5
"""How far a part may outgrow its share, to keep a file or a folder whole."""
_REACHES = (100_000_000, 400, 100, 20, 3)
_DOCUMENTS = (".md", ".markdown", ".mdx", UNNAMED)


class Span(NamedTuple):
    """Lines of a file, from 1 and inclusive. For a diff they are lines of the diff's own text."""

    path: str
    first: int
    last: int


View = tuple[Span, ...]
"""The empty view sees nothing."""


class _Size(NamedTuple):
    lines: float
    """Those under review: in a diff, the changed ones."""
    characters: float

    def plus(self, other: _Size) -> _Size:
        return _Size(self.lines + other.lines, self.characters + other.characters)

    def within(self, most: _Size) -> bool:
        return self.lines <= most.lines and self.characters <= most.characters


class _Share(NamedTuple):
    """Spans that are to stay together."""

    spans: list[Span]
    size: _Size


class _Text:
    """A target's lines, which are split only if some file has to be."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.is_diff = target["kind"] == "diff"

    @cached_property
    def _texts(self) -> dict[str, str]:
        return {UNNAMED: self.target["text"], **{file["path"]: file["text"] or "" for file in self.target["files"]}}

    @cached_property
    def _split(self) -> dict[str, list[str]]:
        return {}

    def lines(self, span: Span) -> list[str]:
        key = "" if self.is_diff else span.path
        if key not in self._split:
            self._split[key] = (self.target["text"] if self.is_diff else self._texts[key]).split("\n")
        return self._split[key][span.first - 1 : span.last]

    def measured(self, span: Span) -> _Share:
        lines = self.lines(span)
        reviewed = sum(line.startswith(("+", "-")) for line in lines) if self.is_diff else len(lines)
        return _Share([span], _Size(reviewed, sum(map(len, lines)) + (_MARGIN + 1) * len(lines)))

    def pieces(self) -> list[_Share]:
        """Each file, or each stretch of it that was named."""
        if not self.is_diff:
            return [self.measured(span) for span in whole(self.target)]
        return [
            _Share([span], _Size(patch["changed"], patch["characters"] + _MARGIN * (span.last - span.first + 1)))
            for span, patch in zip(whole(self.target), self.target["patches"])
        ]

    def joints(self, span: Span) -> list[int]:
        """The lines at which a hunk or a section starts, but for the first, which keeps what leads up to it."""
        lines = self.lines(span)
        if self.is_diff:
            return [number for number, line in enumerate(lines, span.first) if line.startswith("@@")][1:]
        if not span.path.lower().endswith(_DOCUMENTS):
            return []
        return [span.first + heading.line - 1 for heading in headings("\n".join(lines))][1:]

    def file_lines(self, piece: Span) -> list[int]:
        """For each line of a piece, its number in its file, or 0 for a line of the diff's own."""
        if not self.is_diff:
            return list(range(piece.first, piece.last + 1))
        return [place.new or place.old for place in places_of(self.lines(piece))]


def whole(target: Target) -> View:
    if target["kind"] == "diff":
        return tuple(Span(patch["path"], patch["first"], patch["last"]) for patch in target["patches"])
    spans = []
    for file in target["files"]:
        if not file["context"]:
            ranges = file["ranges"] or [[1, _line_count(file["text"] or "")]]
            spans += [Span(file["path"], first, last) for first, last in ranges]
    return tuple(spans) or (Span(UNNAMED, 1, _line_count(target["text"])),)


def fits(target: Target) -> bool:
    """Whether one brief can hold all of it."""
    return _joined(_Text(target).pieces()).size.characters + _background(target) <= limits.BRIEF_CHARACTERS


def size_in_lines(target: Target) -> int:
    """The changed lines of a diff, or else the lines under review."""
    return int(_joined(_Text(target).pieces()).size.lines)


def deal(target: Target, lines: int | None) -> list[View]:
    """Parts of about so many lines, or with None the fewest that fit. Together they hold each line once."""
    text = _Text(target)
    share = _Size(float("inf") if lines is None else max(1, lines), _room(target))
    most = share._replace(lines=share.lines * _STRETCH)
    if fits(target) and _joined(text.pieces()).size.within(most):
        return [whole(target)]
    units: list[_Share] = []
    for _, folder in groupby(text.pieces(), lambda piece: posixpath.dirname(piece.spans[0].path)):
        pieces = list(folder)
        if lines is not None and _joined(pieces).size.within(share):
            units.append(_joined(pieces))
        else:
            units += [cut for piece in pieces for cut in _cut(text, piece, share, most)]
    return [_merged(part.spans, text) for part in _packed(units, share, most)]


def around(target: Target, places: list[tuple[str, int]]) -> View:
    """The whole if it fits, and otherwise as much about these lines of these files as does."""
    if fits(target):
        return whole(target)
    text, room = _Text(target), _room(target)
    centres = list(_centres(text, places))
    shares: list[_Share] = []
    for reach in _REACHES:
        windows = [
            Span(piece.path, max(piece.first, line - reach), min(piece.last, line + reach)) for piece, line in centres
        ]
        shares = [text.measured(span) for span in _merged(windows, text)]
        if _joined(shares).size.characters <= room:
            break
    kept = []
    for each in shares:
        if each.size.characters <= room:
            kept += each.spans
            room -= int(each.size.characters)
    return tuple(kept)


def unseen(target: Target, views: list[View]) -> list[str]:
    """What no view holds, as "path" or "path:10-20"."""
    if not target["text"] and not target["paths"]:
        return []
    text = _Text(target)
    seen: dict[str, set[Span]] = {}
    for view in views:
        for span in view:
            seen.setdefault(span.path, set()).add(span)
    named_in_part = {file["path"] for file in target["files"] if file["ranges"]}
    names = []
    for piece in whole(target):
        gaps = _gaps(piece, seen.get(piece.path, set()))
        if gaps == [piece] and piece.path not in named_in_part:
            names.append(piece.path)
        elif gaps:
            numbers = text.file_lines(piece)
            names += [_name(gap, numbers[gap.first - piece.first : gap.last - piece.first + 1]) for gap in gaps]
    return list(dict.fromkeys(names))


def _name(gap: Span, numbers: list[int]) -> str:
    numbers = [number for number in numbers if number]
    return f"{gap.path}:{min(numbers)}-{max(numbers)}" if numbers else gap.path


def _gaps(piece: Span, seen: set[Span]) -> list[Span]:
    gaps, position = [], piece.first
    for span in sorted(seen):
        if position < span.first <= piece.last:
            gaps.append(Span(piece.path, position, span.first - 1))
        if span.first <= piece.last:
            position = max(position, span.last + 1)
    if position <= piece.last:
        gaps.append(Span(piece.path, position, piece.last))
    return gaps


def _centres(text: _Text, places: list[tuple[str, int]]) -> Iterator[tuple[Span, int]]:
    """Each piece that a place names, with the line of it that is nearest."""
    renamed = {patch["path"]: patch["old_path"] for patch in text.target["patches"]}
    for piece in whole(text.target):
        wanted = [line for path, line in places if path in (piece.path, renamed.get(piece.path))]
        numbers = text.file_lines(piece) if wanted else []
        for line in wanted:
            distances = [abs(number - line) for number in numbers]
            yield piece, piece.first + distances.index(min(distances))


def _cut(text: _Text, piece: _Share, share: _Size, most: _Size) -> Iterator[_Share]:
    """A piece whole if it may be, else by hunks or sections, and one of those that is too large by lines."""
    if piece.size.within(most):
        yield piece
        return
    [span] = piece.spans
    starts = [span.first, *(line for line in text.joints(span) if line <= span.last)]
    for first, following in zip(starts, [*starts[1:], span.last + 1]):
        block = text.measured(Span(span.path, first, following - 1))
        if block.size.within(most):
            yield block
            continue
        singles = (text.measured(Span(span.path, line, line)) for line in range(first, following))
        for stretch in _packed(singles, share, most):
            yield _Share([Span(span.path, stretch.spans[0].first, stretch.spans[-1].last)], stretch.size)


def _packed(units: Iterable[_Share], share: _Size, most: _Size) -> list[_Share]:
    """In order. A unit joins the part before it if most of it falls within that part's share."""
    parts: list[_Share] = []
    for unit in units:
        size = parts[-1].size.plus(unit.size) if parts else None
        if size and size.within(most) and size.lines - unit.size.lines / 2 <= share.lines:
            parts[-1].spans.extend(unit.spans)
            parts[-1] = _Share(parts[-1].spans, size)
        else:
            parts.append(_Share(list(unit.spans), unit.size))
    if len(parts) > 1 and parts[-2].size.plus(parts[-1].size).within(most):
        parts[-2:] = [_joined(parts[-2:])]
    return parts


def _joined(shares: list[_Share]) -> _Share:
    size = _Size(sum(each.size.lines for each in shares), sum(each.size.characters for each in shares))
    return _Share([span for each in shares for span in each.spans], size)


def _merged(spans: list[Span], text: _Text) -> View:
    """Spans that touch become one, but never across two patches."""
    borders = {patch["first"] for patch in text.target["patches"]}
    merged: list[Span] = []
    for path, group in groupby(spans, lambda span: span.path):
        for span in sorted(group):
            reach = merged[-1].last + (span.first not in borders) if merged and merged[-1].path == path else 0
            if span.first <= reach:
                merged[-1] = merged[-1]._replace(last=max(span.last, merged[-1].last))
            else:
                merged.append(span)
    return tuple(merged)


def _room(target: Target) -> int:
    """What a part may hold, beside the list of all files."""
    listing = sum(len(path) + _MARGIN for path in target["paths"])
    return max(limits.BRIEF_CHARACTERS - _background(target) - listing, limits.BRIEF_CHARACTERS // 4)


def _background(target: Target) -> int:
    """The characters that every brief of this target holds."""
    rules = sum(len(each["text"]) for each in target["rules"])
    if target["kind"] == "diff":
        return rules
    return rules + sum(len(file["text"] or "") for file in target["files"] if file["context"])


def _line_count(text: str) -> int:
    return text.count("\n") + (not text.endswith("\n"))
