"""Fitting a patch's new text into a document without changing the structure around it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from rebut_referee.markdown.defusing import without_new_html
from rebut_referee.markdown.escape import show_controls
from rebut_referee.markdown.front_matter import front_matter_end
from rebut_referee.markdown.lines import first_offset, line_ending, whole_lines, with_ending
from rebut_referee.markdown.marks import Mark, is_harmless, marks
from rebut_referee.markdown.tasks import without_new_ticks


def confine(text: str, start: int, end: int, new: str) -> str | None:
    """The most faithful spelling of `new` that can safely replace the span, if there is one."""
    first, last = whole_lines(text, start, end)
    if _is_mere_prose(text[first:last]) and _is_mere_prose(text[first:start] + new + text[end:last]):
        return new
    ending, before = line_ending(text), _structure(text)
    for candidate in _spellings(text, start, end, new):
        patched = text[:start] + with_ending(candidate, ending) + text[end:]
        if _keeps_structure(text, before, patched, start, end):
            return candidate
    return None


def _is_mere_prose(line: str) -> bool:
    """Such a line neither opens nor closes anything, wherever it stands."""
    return line[:1].isalpha() and line.isprintable() and set(line).isdisjoint("<>`[]\\")


def _spellings(text: str, start: int, end: int, new: str) -> Iterator[str]:
    """As written; without ticks of its own; and with its HTML escaped too."""
    first, last = whole_lines(text, start, end)
    head, tail, old = text[first:start], text[end:last], with_ending(text[first:last], "\n")
    new = show_controls(new, except_in=old)
    yield new
    joined = head + new + tail
    for structure in (joined, without_new_html(joined, old, rewording="all")):
        written = without_new_ticks(structure, old)
        if written.startswith(head) and written[len(head) :].endswith(tail):
            yield written[len(head) : len(written) - len(tail)]
    yield without_new_html(new, "", rewording="none")


def _structure(text: str) -> list[Mark]:
    end = front_matter_end(text)
    return [Mark("front matter", "", 0, end - 1)] * bool(end) + marks(text, front_matter=True)


def _keeps_structure(text: str, before: list[Mark], patched: str, start: int, end: int) -> bool:
    first, last = whole_lines(text, start, end)
    new_last = last + len(patched) - len(text)
    old_edges, old_kinds = _around(before, first, last)
    new_edges, new_kinds = _around(_structure(patched), first, new_last)
    old_lines, new_lines = text[first:last], patched[first:new_last]
    return (
        old_edges == new_edges
        and all(map(is_harmless, new_kinds - old_kinds))
        and first_offset(patched) == first_offset(text)
        and without_new_ticks(new_lines, old_lines) == new_lines
    )


def _around(found: list[Mark], first: int, last: int) -> tuple[set[tuple[str, str, int]], Counter[str]]:
    """Where marks start and end outside the patched lines, and the kinds of those that touch them."""
    edges = set()
    for mark in found:
        for side, offset in (("start", mark.start), ("end", mark.end)):
            if not first <= offset <= last:
                edges.add((mark.kind, side, offset - (first if offset < first else last)))
    return edges, Counter(mark.kind for mark in found if mark.start <= last and first <= mark.end)
