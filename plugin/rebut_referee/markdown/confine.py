"""Fitting a patch's new text into a document without changing the structure around it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from rebut_referee.markdown.blocks import blocks
from rebut_referee.markdown.escape import plain_lines, show_controls
from rebut_referee.markdown.front_matter import front_matter_end
from rebut_referee.markdown.lines import first_offset, line_ending, whole_lines, with_ending
from rebut_referee.markdown.marks import Mark, marks
from rebut_referee.markdown.rewrite import rewrite_boxes, rewrite_structure
from rebut_referee.markdown.tasks import tasks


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
    if _is_fenced(text, start, end):
        yield new
        yield re.sub(r"(?m)^([ \t>]*)(?=```|~~~)", r"\1    ", new)
        return
    first, last = whole_lines(text, start, end)
    head, tail, old = text[first:start], text[end:last], with_ending(text[first:last], "\n")
    new = show_controls(new, except_in=old)
    yield new
    joined = head + new + tail
    for structure in (joined, rewrite_structure(joined, old, rewording=True)):
        written = rewrite_boxes(structure, old, rewording=True)
        if written.startswith(head) and written[len(head) :].endswith(tail):
            yield written[len(head) : len(written) - len(tail)]
    yield rewrite_boxes(rewrite_structure(new, "", rewording=False), "", rewording=False)
    yield new[: len(new) - len(new.lstrip(" "))] + plain_lines(new) + new[len(new.rstrip(" ")) :]


def _is_fenced(text: str, start: int, end: int) -> bool:
    return any(
        block.lines[0].end < start and end <= (block.lines[-1].next_start if block.closer else block.lines[-1].start)
        for block in blocks(text)
        if block.kind == "fence"
    )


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
        and not new_kinds - old_kinds
        and first_offset(patched) == first_offset(text)
        and len(tasks(new_lines)) <= len(tasks(old_lines))
        and rewrite_boxes(new_lines, old_lines, rewording=True) == new_lines
    )


def _around(found: list[Mark], first: int, last: int) -> tuple[set[tuple[str, str, int]], Counter[str]]:
    """Where marks start and end outside the patched lines, and the kinds of those that touch them."""
    edges = set()
    for mark in found:
        for side, offset in (("start", mark.start), ("end", mark.end)):
            if not first <= offset <= last:
                edges.add((mark.kind, side, offset - (first if offset < first else last)))
    return edges, Counter(mark.kind for mark in found if mark.start <= last and first <= mark.end)
