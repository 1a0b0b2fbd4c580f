"""Merge a section's new text into its old, part by part."""

from __future__ import annotations

import re

from rebut_referee.markdown import tasks
from rebut_referee.markdown.blocks import blocks
from rebut_referee.markdown.lines import line_ending, with_ending
from rebut_referee.markdown.names import BOLD_LINE, STAGE, stage_of
from rebut_referee.markdown.outline import Section
from rebut_referee.markdown.pairing import origins_of, unnumbered, with_headings_above
from rebut_referee.markdown.placing import wordings
from rebut_referee.markdown.sections import joined, section_text

_DEEPEST = 6
_DEFINITION = r"(?m)^ {0,3}\[([^\[\]\n]+)\]:.*(?:\n+(?: {2}|\t).*|\n\w.*)*"


def merged(text: str, old: list[Section], new: list[Section], rest: str) -> str:
    """The parts in the draft's order. One that the draft leaves out stays, after the part that it followed."""
    new = with_headings_above(old, new)
    origins = origins_of(old, new)
    continued = set(origins.values())
    written, ending = "\n".join(part.body for part in new), line_ending(text)
    staying = "\n".join(part.body for index, part in enumerate(old) if index not in continued)
    pieces: list[str] = []
    waiting: list[Section] = []
    for index, part in enumerate(new):
        origin = old[origins[index]] if index in origins else None
        # A part must not fall under one that was left out, unless it stood there.
        while waiting and (waiting[0].level >= (origin or part).level or (origin and waiting[0].start < origin.start)):
            pieces.append(_left_out(text, waiting.pop(0), written))
        if origin is None:
            pieces.append(with_ending(new_part(part), ending))
            continue
        body = tasks.without_repeats(part.body, staying, origin.body) if index == 0 else part.body
        pieces.append(_reworded(text, origin, part._replace(body=body), written))
        first = origins[index] + 1
        waiting[:0] = old[first : next((each for each in range(first, len(old)) if each in continued), len(old))]
    return joined([*pieces, *(_left_out(text, part, written) for part in waiting), rest], ending)


def new_part(part: Section) -> str:
    title = " ".join(part.title.split())
    heading = f"{'#' * part.level} {title}" if part.level <= _DEEPEST else f"**{title}**"
    return section_text(heading, part.body, "\n") + "\n" if part.level else part.body


def _left_out(text: str, part: Section, written: str) -> str:
    """A bold line is not a heading, and goes if the draft has its words in another form."""
    has_moved = part.level == BOLD_LINE and part.title in written and _is_among(part.body, written)
    return "" if has_moved else text[part.start : part.end]


def _reworded(text: str, old: Section, new: Section, written: str) -> str:
    was, heading = with_ending(old.body, "\n"), _renumbered(text[old.start : old.body_start], old, new)
    # A heading with no text says nothing of the old, unless that has moved.
    if was.strip() == new.body.strip() or (not new.body.strip() and wordings(was).isdisjoint(wordings(written))):
        return heading + old.body
    leading, trailing = _unseen_lines(was, written)
    return section_text(heading, "\n\n".join([*leading, new.body.strip("\n"), *trailing]), line_ending(text))


def _renumbered(heading: str, old: Section, new: Section) -> str:
    number = re.search(f"(?i){STAGE}", new.title)
    if number and stage_of(old.title) not in ("", stage_of(new.title)) and unnumbered(old.title) != old.title:
        return re.sub(f"(?i){STAGE}", number[0], heading, count=1)
    return heading


def _unseen_lines(was: str, written: str) -> tuple[list[str], list[str]]:
    """Comments, and definitions that other sections may rely on, which the new text lacks: before it, and after."""
    defined = {label.casefold() for label in re.findall(_DEFINITION, written)}
    leading: list[str] = []
    trailing = {}
    for number, block in enumerate(blocks(was, front_matter=False)):
        source = was[block.start : block.end].rstrip()
        is_a_comment = block.kind == "html" and source.startswith("<!--") and source.endswith("-->")
        if is_a_comment and not block.margin and not _is_among(source, written):
            if number == len(leading):
                leading.append(source)
            else:
                trailing[block.start] = source
        elif block.kind in ("definition", "paragraph") and not block.margin and "]:" in source:
            for definition in re.compile(_DEFINITION).finditer(was, block.start):
                if definition.start() >= block.end:
                    break
                if definition[1].casefold() not in defined:
                    trailing[definition.start()] = definition[0].rstrip()
    return leading, list(trailing.values())


def _is_among(words: str, text: str) -> bool:
    return " ".join(words.split()) in " ".join(text.split())
