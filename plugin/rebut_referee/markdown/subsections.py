"""Merge a section's new text into its old, part by part. Part 0 is the section's own text, before any subheading."""

from __future__ import annotations

import re
from collections.abc import Callable

from rebut_referee.markdown import tasks
from rebut_referee.markdown.blocks import blocks
from rebut_referee.markdown.lines import line_ending, with_ending
from rebut_referee.markdown.names import is_spelt_as, stage_of
from rebut_referee.markdown.outline import Section, title_key
from rebut_referee.markdown.placing import wordings
from rebut_referee.markdown.sections import joined, section_text

_DEEPEST = 6
_DEFINITION = r"(?m)^ {0,3}\[([^\[\]\n]+)\]:.*(?:\n+(?: {2}|\t).*)*"


def merged(text: str, old: list[Section], new: list[Section], rest: str) -> str:
    """The parts in the draft's order. One that the draft leaves out stays, after the part that it followed."""
    origins = _origins(old, new)
    left_out = [part for index, part in enumerate(old) if index not in origins.values()]
    staying = "\n".join(part.body for part in left_out)
    written = "\n".join(part.body for part in new)
    ending = line_ending(text)
    pieces: list[str] = []
    waiting: list[Section] = []
    for index, part in enumerate(new):
        origin = old[origins[index]] if index in origins else None
        # A part must not fall under one that was left out, unless it stood there.
        while waiting and (waiting[0].level >= (origin or part).level or (origin and waiting[0].start < origin.start)):
            kept = waiting.pop(0)
            pieces.append(text[kept.start : kept.end])
        if origin is None:
            pieces.append(with_ending(new_part(part), ending))
            continue
        body = tasks.without_repeats(part.body, staying) if index == 0 else part.body
        pieces.append(_reworded(text, origin, body, written))
        following = old[origins[index] + 1 :]
        run = next((count for count, each in enumerate(following) if each not in left_out), len(following))
        waiting[:0] = following[:run]
    return joined([*pieces, *(text[kept.start : kept.end] for kept in waiting), rest], ending)


def new_part(part: Section) -> str:
    title = " ".join(part.title.split())
    heading = f"{'#' * part.level} {title}" if part.level <= _DEEPEST else f"**{title}**"
    return section_text(heading, part.body, "\n") + "\n" if part.level else part.body


def _origins(old: list[Section], new: list[Section]) -> dict[int, int]:
    """For each new part that continues an old one, the index of that. Their parents must be the same part too."""
    origins = {0: 0}
    old_parents, new_parents = _parents(old), _parents(new)

    def pair(index: int, among: list[int], continues: Callable[[Section, Section], bool]) -> None:
        fitting = (each for each in among if each not in origins.values() and continues(old[each], new[index]))
        if index not in origins and (found := next(fitting, None)) is not None:
            origins[index] = found

    for parent in (each for each in range(len(new)) if each in origins):
        children = [index for index, above in new_parents.items() if above == parent]
        siblings = [index for index, above in old_parents.items() if above == origins[parent]]
        for continues in (_same_heading, _respelt, _renamed):
            for index in children:
                pair(index, siblings, continues)
        for index in children:
            # A draft may leave out the headings above a part, if that leaves no doubt.
            namesakes = [each for each in old_parents if _same_heading(old[each], new[index])]
            if parent == 0 and len(namesakes) == 1:
                pair(index, namesakes, _same_heading)
    return origins


def _parents(parts: list[Section]) -> dict[int, int]:
    parents, above = {}, [0]
    for index, part in enumerate(parts[1:], start=1):
        while above[-1] and parts[above[-1]].level >= part.level:
            above.pop()
        parents[index] = above[-1]
        above.append(index)
    return parents


def _same_heading(old: Section, new: Section) -> bool:
    return title_key(old.title) == title_key(new.title)


def _respelt(old: Section, new: Section) -> bool:
    return is_spelt_as(old.title, new.title)


def _renamed(old: Section, new: Section) -> bool:
    """Only by its number or all of its text: "Production" is not "Staging" for being worded like it."""
    was, now = (" ".join(["", *part.body.split(), ""]) for part in (old, new))
    if stage_of(old.title) and stage_of(old.title) == stage_of(new.title):
        return not was.strip() or bool(wordings(old.body) & wordings(new.body))
    return bool(was.strip()) and was in now


def _reworded(text: str, old: Section, body: str, written: str) -> str:
    was = with_ending(old.body, "\n")
    if was.strip() == body.strip():
        return text[old.start : old.end]
    body = "\n\n".join([body.rstrip("\n"), *_unseen_lines(was, written)])
    return section_text(text[old.start : old.body_start], body, line_ending(text))


def _unseen_lines(was: str, written: str) -> list[str]:
    """Comments, and definitions of links and footnotes, that the new text lacks. Other sections may rely on them."""
    defined = {label.casefold() for label in re.findall(_DEFINITION, written)}
    found = {}
    for block in blocks(was, front_matter=False):
        source = was[block.start : block.end].rstrip()
        if block.margin:
            continue
        if block.kind == "html" and source.startswith("<!--") and source.endswith("-->") and source not in written:
            found[block.start] = source
        elif block.kind in ("definition", "paragraph"):
            for definition in re.compile(_DEFINITION).finditer(was, block.start):
                if definition.start() >= block.end:
                    break
                if definition[1].casefold() not in defined:
                    found[definition.start()] = definition[0].rstrip()
    return list(found.values())
