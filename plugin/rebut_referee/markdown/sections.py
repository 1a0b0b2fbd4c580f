"""Edits to whole sections. Titles and bodies are trusted: escape them first."""

from __future__ import annotations

from itertools import count

from rebut_referee.markdown.blocks import blocks, fresh_starts, missing_closer
from rebut_referee.markdown.lines import first_offset, line_ending, lines, with_ending, without_blank_edges
from rebut_referee.markdown.outline import Section, sections, sections_titled, title_key

# A blank line does not end a list when the next line is indented; an empty comment does.
_LIST_BREAK = "<!-- -->"


def append_section(text: str, title: str, body: str) -> str:
    ending = line_ending(text)
    heading = f"## {_unused_title(text, title)}{ending}"
    last = max(fresh_starts(text), default=0)
    return text[:last] + _add(text[last:], _add(heading, _written(body, ending), ending), ending)


def replace_section(text: str, title: str, body: str) -> str:
    text = keep_last(text, title)
    found = sections_titled(text, title)
    return _write_at(text, found[-1], found[-1].body_start, body) if found else append_section(text, title, body)


def extend_section(text: str, title: str, body: str) -> str:
    found = sections_titled(text, title)
    if not found:
        return append_section(text, title, body)
    if not without_blank_edges(body):
        return text
    section = found[-1]
    filled = [line.next_start for line in lines(section.body) if section.body[line.start : line.end].strip(" \t")]
    return _write_at(text, section, section.body_start + max(filled, default=0), body)


def keep_last(text: str, title: str) -> str:
    dropped = sections_titled(text, title)[:-1]
    starts = [0] + [section.end for section in dropped]
    ends = [section.start for section in dropped] + [len(text)]
    kept = [text[start:end] for start, end in zip(starts, ends) if start < end]
    ending = line_ending(text)
    return "".join([piece + _gap(piece, after, ending) for piece, after in zip(kept, kept[1:])] + kept[-1:])


def _unused_title(text: str, title: str) -> str:
    folded = text.casefold()
    if not all(word in folded for word in title_key(title).split()):
        return title
    taken = {title_key(section.title) for section in sections(text)}
    candidates = (title if number == 1 else f"{title} ({number})" for number in count(1))
    return next(candidate for candidate in candidates if title_key(candidate) not in taken)


def _write_at(text: str, section: Section, offset: int, body: str) -> str:
    """Put the body in place of everything from the offset to the section's end."""
    ending = line_ending(text)
    written = _add(text[section.start : offset], _written(body, ending), ending)
    after = text[section.end :]
    if after:
        blank_lines = text[offset : section.end]
        written += blank_lines if blank_lines and not blank_lines.strip(" \t\r\n") else ending
        written += _gap(written, after, ending)
    return text[: section.start] + written + after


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
    probe = indent + ("#" if probe.lstrip(" \t").startswith(("# ", "## ")) else "text")
    for gap in ("", ending):
        last = blocks(before + gap + probe)[-1]
        if last.start == len(before + gap) and not last.margin:
            return gap
    return _LIST_BREAK + ending * 2
