"""Edits to whole sections. Titles and bodies are trusted: escape them first."""

from __future__ import annotations

import re
from collections.abc import Collection
from itertools import count

from rebut_referee.markdown.blocks import blocks, fresh_starts, missing_closer
from rebut_referee.markdown.lines import first_offset, line_ending, lines, with_ending, without_blank_edges
from rebut_referee.markdown.names import sections_called
from rebut_referee.markdown.outline import flat, headings, nested, sections, title_key
from rebut_referee.markdown.wrapping import wrap_width, wrapped

# A blank line does not end a list when the next line is indented; an empty comment does.
_LIST_BREAK = "<!-- -->"


def append_section(text: str, title: str, body: str) -> str:
    return add_section(text, 2, _unused_title(text, title), wrapped(body, wrap_width(text)))


def replace_section(text: str, title: str, body: str, own_headings: Collection[str] = ()) -> str:
    """Replace the last section of just that title. What stands in it under a heading that is not its own stays."""
    body, found = wrapped(body, wrap_width(text)), headings(text)
    titled = [section for section in nested(text, found) if title_key(section.title) == title_key(title)]
    if not titled:
        return add_section(text, top_level(text), title, body)
    section, ending = titled[-1], line_ending(text)
    ours = {title_key(each) for each in (*own_headings, *(heading.title for heading in headings(body)))}
    inner = [part for part in flat(text, found) if section.start < part.start < section.end]
    theirs = [text[part.start : part.end] for part in inner if title_key(part.title) not in ours]
    written = section_text(text[section.start : section.body_start], body, ending)
    return text[: section.start] + joined([written, *theirs, text[section.end :]], ending)


def extend_section(text: str, name: str, body: str) -> str:
    """Add the lines that the section lacks, so that a second run does not say it all twice."""
    called = sections_called(text, name, entries=False)
    present = " ".join(["", *(word for section in called for word in section.body.split()), ""])
    lacking = [line for line in body.split("\n") if not line.strip() or f" {' '.join(line.split())} " not in present]
    body = wrapped(without_blank_edges("\n".join(lacking)), wrap_width(text))
    if not body:
        return text
    if not called:
        return add_section(text, top_level(text), name, body)
    section, ending = called[-1], line_ending(text)
    end = min([heading.start for heading in headings(text) if heading.start > section.start] + [section.end])
    filled = [line for line in lines(text, section.start, end) if text[line.start : line.end].strip(" \t")]
    head, blank_lines = text[section.start : filled[-1].next_start], text[filled[-1].next_start : end]
    continues_list = body.startswith("- ") and re.search(r"(?m)^- .*\n(?:  .*\S.*\n)*\Z", _closed(head, ending))
    written = _closed(head, ending) + _written(body, ending) if continues_list else section_text(head, body, ending)
    return text[: section.start] + joined([written + blank_lines, text[end:]], ending)


def with_section(text: str, name: str) -> str:
    return text if sections_called(text, name) else add_section(text, top_level(text), name, "")


def add_section(text: str, level: int, title: str, body: str) -> str:
    ending = line_ending(text)
    last = max(fresh_starts(text), default=0)
    return text[:last] + _add(text[last:], section_text(f"{'#' * level} {title}", body, ending), ending)


def top_level(text: str) -> int:
    """The level for a new section: 2, unless the author's are of level 1, under the last of which it would fall."""
    levels = [heading.level for heading in headings(text)]
    return 1 if levels.count(1) > 1 else 2


def section_text(heading: str, body: str, ending: str) -> str:
    return _add(_closed(heading, ending), _written(body, ending), ending)


def joined(pieces: list[str], ending: str) -> str:
    """Pieces that each start with a heading, so that each reads as it does alone and a blank line parts them."""
    filled = [piece for piece in pieces if piece]
    parted = [_add(piece, after, ending).removesuffix(after) for piece, after in zip(filled, filled[1:])]
    return "".join(parted + filled[-1:])


def _unused_title(text: str, title: str) -> str:
    folded = text.casefold()
    if not all(word in folded for word in title_key(title).split()):
        return title
    taken = {title_key(section.title) for section in sections(text)}
    candidates = (title if number == 1 else f"{title} ({number})" for number in count(1))
    return next(candidate for candidate in candidates if title_key(candidate) not in taken)


def _written(body: str, ending: str) -> str:
    body = with_ending(without_blank_edges(body), ending)
    return _closed(body, ending) if body else ""


def _closed(text: str, ending: str) -> str:
    """The text with its last line ended, and no fence or comment left open."""
    closer = missing_closer(text)
    ended = text if text.endswith(("\n", "\r")) else text + ending
    return ended + closer + ending if closer else ended


def _add(before: str, after: str, ending: str) -> str:
    """Join two texts with a blank line, so that the second reads as it does alone."""
    if not after or len(before) == first_offset(before):
        return before + after
    before = _closed(before, ending)
    *_, last = lines(before)
    if before[last.start : last.end].strip(" \t"):
        before += ending
    return before + _gap(before, after, ending) + after


def _gap(before: str, after: str, ending: str) -> str:
    """The least that keeps the start of `after` out of the last paragraph or list of `before`."""
    if len(before) == first_offset(before):
        return ""
    first = next(lines(after))
    probe = after[: first.end]
    indent = probe[: len(probe) - len(probe.lstrip(" \t"))]
    probe = indent + ("#" if re.match(r"[ \t]*#{1,6} ", probe) else "text")
    for gap in ("", ending):
        last = blocks(before + gap + probe)[-1]
        if last.start == len(before + gap) and not last.margin:
            return gap
    return _LIST_BREAK + ending * 2
