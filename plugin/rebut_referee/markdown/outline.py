"""A document's headings and sections. Offsets index the text; lines count from 1."""

from __future__ import annotations

from typing import NamedTuple

from rebut_referee.markdown.blocks import Block, blocks
from rebut_referee.markdown.lines import line_ending, without_blank_edges


class Heading(NamedTuple):
    level: int
    title: str
    line: int
    start: int
    end: int  # past its line ending


class Section(NamedTuple):
    title: str
    body: str  # exactly text[body_start:end]
    start: int
    body_start: int
    end: int


def headings(text: str) -> list[Heading]:
    """The headings that stand outside every quote and list."""
    return [
        Heading(block.level, title_of(text, block), block.lines[0].number, block.start, block.lines[-1].next_start)
        for block in blocks(text)
        if block.kind == "heading" and not block.margin
    ]


def sections(text: str) -> list[Section]:
    """Each level-2 heading, up to the next heading of level 1 or 2."""
    major = [heading for heading in headings(text) if heading.level <= 2]
    ends = [heading.start for heading in major[1:]] + [len(text)]
    return [
        Section(heading.title, text[heading.end : end], heading.start, heading.end, end)
        for heading, end in zip(major, ends)
        if heading.level == 2
    ]


def sections_titled(text: str, title: str) -> list[Section]:
    key = title_key(title)
    return [section for section in sections(text) if title_key(section.title) == key]


def section_body(text: str, title: str) -> str:
    """The bodies of that title, without blank lines at their edges, joined by one blank line."""
    bodies = (without_blank_edges(section.body) for section in sections_titled(text, title))
    return (line_ending(text) * 2).join(filter(None, bodies))


def same_title(a: str, b: str) -> bool:
    return title_key(a) == title_key(b)


def title_key(title: str) -> str:
    return without_comments(title).casefold()


def without_comments(title: str) -> str:
    title = " ".join(title.split())
    end = len(title)
    while title.endswith(("-->", "--> "), 0, end) and (opener := title.rfind("<!--", 0, end)) >= 0:
        end = opener
    return title[:end].rstrip()


def title_of(text: str, heading: Block) -> str:
    if len(heading.lines) > 1:
        return text[heading.content : heading.lines[-2].end].strip().replace("\r\n", "\n").replace("\r", "\n")
    title = text[heading.content + heading.level : heading.end].rstrip(" \t")
    unclosed = title.rstrip("#")
    return (unclosed if unclosed.endswith((" ", "\t")) else title).strip()
