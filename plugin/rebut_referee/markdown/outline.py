"""A document's headings and sections. Offsets index the text; lines count from 1."""

from __future__ import annotations

from typing import NamedTuple

from rebut_referee.markdown.blocks import Block, blocks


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
    level: int
    line: int


def headings(text: str) -> list[Heading]:
    """The headings that stand outside every quote and list."""
    return [
        Heading(block.level, title_of(text, block), block.lines[0].number, block.start, block.lines[-1].next_start)
        for block in blocks(text)
        if block.kind == "heading" and not block.margin
    ]


def in_order(found: list[Heading]) -> list[Heading]:
    return sorted(found, key=lambda heading: heading.start)


def sections(text: str) -> list[Section]:
    """Each level-2 heading, up to the next heading of level 1 or 2."""
    return [section for section in nested(text, headings(text)) if section.level == 2]


def nested(text: str, found: list[Heading]) -> list[Section]:
    """Each heading with all that lies under it, deeper headings included."""
    ends = [len(text)] * len(found)
    unended: list[int] = []
    for index, heading in enumerate(found):
        while unended and found[unended[-1]].level >= heading.level:
            ends[unended.pop()] = heading.start
        unended.append(index)
    return [_section(text, heading, end) for heading, end in zip(found, ends)]


def flat(text: str, found: list[Heading]) -> list[Section]:
    """Each heading with the text up to the next, whatever its level."""
    ends = [heading.start for heading in found[1:]] + [len(text)]
    return [_section(text, heading, end) for heading, end in zip(found, ends)]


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


def _section(text: str, heading: Heading, end: int) -> Section:
    return Section(heading.title, text[heading.end : end], heading.start, heading.end, end, heading.level, heading.line)
