"""Put a seat's new wording into a document's sections. No heading goes, and what cannot be placed is reported."""

from __future__ import annotations

import difflib
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rebut_referee.markdown import escape, tasks
from rebut_referee.markdown.lines import line_ending, with_ending
from rebut_referee.markdown.names import BOLD_LINE, is_called, sections_called
from rebut_referee.markdown.outline import Section, flat, headings, nested, title_key, without_comments
from rebut_referee.markdown.sections import add_section, joined, section_text, top_level
from rebut_referee.markdown.wrapping import wrap_width, wrapped

_DEEPEST = 6
_SAME_SUBJECT = 0.6
# Comparing is quadratic, so only this many words of a section count.
_WORDS_COMPARED = 300


class Draft(NamedTuple):
    heading: str
    body: str
    line: int | None = None
    """Where its heading stands, which tells apart sections of one name."""


class Rewritten(NamedTuple):
    text: str
    notes: list[str]


class _UnplacedError(Exception):
    """Its text says why."""


def rewrite(text: str, drafts: Sequence[Draft], keep: Sequence[str] = (), once: Sequence[str] = ()) -> Rewritten:
    """The sections named in `keep` never change, and those named in `once` are never added a second time."""
    drafts = [draft._replace(heading=_title(draft.heading)) for draft in drafts]
    drafts = [draft for draft in drafts if draft.heading and draft.body.strip()]
    notes, placed = [], []
    for index, draft in enumerate(drafts):
        try:
            section = _place(text, drafts, index, once)
            placed.append((section.start if section else -1, draft))
        except _UnplacedError as why:
            notes.append(f"The new text for “{draft.heading}” was left out: {why}.")
    result, width = text, wrap_width(text)
    # From the end, so that the places still to come stay where they are.
    for start, draft in sorted(placed, key=lambda each: -each[0]):
        try:
            changed = _with_draft(result, start, draft, width)
            _check(result, changed, keep, once)
            result = changed
        except _UnplacedError as why:
            notes.append(f"The new text for “{draft.heading}” was left out: {why}.")
    result, unticked = _carry_ticks(text, result)
    return Rewritten(result, notes + [f"The rewrite dropped or unticked a finished task: {task}" for task in unticked])


def _title(heading: str) -> str:
    return re.sub(r"^#+(?: |$)| #+$", "", " ".join(heading.split()))


def _place(text: str, drafts: list[Draft], index: int, once: Sequence[str]) -> Section | None:
    """The section that a draft is for, or None if it is a new one."""
    draft = drafts[index]
    titled = [each for each in nested(text, headings(text)) if title_key(each.title) == title_key(draft.heading)]
    name = next((name for name in once if is_called(draft.heading, name)), draft.heading)
    candidates = (
        titled or sections_called(text, draft.heading, entries=False) or sections_called(text, name, entries=False)
    )
    if len(candidates) <= 1:
        return next(iter(candidates), None)
    at_line = [each for each in candidates if each.line == draft.line]
    continued = [each for each in candidates if _continues(draft.body, each, candidates)]
    for chosen in (at_line, continued):
        if len(chosen) == 1:
            return chosen[0]
    twins = [position for position, each in enumerate(drafts) if title_key(each.heading) == title_key(draft.heading)]
    if len(twins) == len(candidates):
        return candidates[twins.index(index)]
    raise _UnplacedError(f"{len(candidates)} sections have that heading, and it does not say which it is for")


def _continues(body: str, section: Section, rivals: list[Section]) -> bool:
    """Whether the body has a line that only this section has."""
    elsewhere = {line for rival in rivals if rival != section for line in _wordings(rival.body)}
    return bool(_wordings(body) & _wordings(section.body) - elsewhere)


def _wordings(body: str) -> set[str]:
    return {"".join(re.findall(r"[^\W\d_]{2,}", line.casefold())) for line in body.splitlines()} - {""}


def _with_draft(text: str, start: int, draft: Draft, width: int | None) -> str:
    known = nested(text, headings(text)) + sections_called(text, draft.heading)
    section = next((each for each in known if each.start == start), None)
    if section is None:
        level = top_level(text)
        body = "".join(_new_part(part) for part in _parts_of(draft, "", level, width))
        return add_section(text, level, escape.inline(without_comments(draft.heading)), body) if body.strip() else text
    inner = [heading for heading in headings(text) if section.start < heading.start < section.end]
    below = flat(text[: section.end], inner)
    end = below[0].start if below else section.end
    old = [section._replace(body=text[section.body_start : end], end=end), *below]
    new = _parts_of(draft, section.body, section.level, width)
    return text[: section.start] + _merged(text, old, new, text[section.end :])


def _parts_of(draft: Draft, old: str, level: int, width: int | None) -> list[Section]:
    """The body's own text, then each of its headings with the text up to the next, all set below `level`."""
    body = "\n" + wrapped(escape.block(draft.body, old), width, old)
    below = flat(body, headings(body))
    own = body[: below[0].start] if below else body
    # A seat that is asked for a section's body often starts with its heading.
    if below and not own.strip() and is_called(below[0].title, draft.heading):
        own = below.pop(0).body
    deeper = max(0, level + 1 - min((part.level for part in below), default=BOLD_LINE))
    return [Section("", own, 0, 0, 0, 0, 0), *(part._replace(level=part.level + deeper) for part in below)]


def _merged(text: str, old: list[Section], new: list[Section], rest: str) -> str:
    """The parts in the draft's order. One that the draft leaves out stays, after the part that it followed."""
    origins = _origins(old, new)
    left_out = [part for index, part in enumerate(old) if index not in origins.values()]
    staying = "\n".join(part.body for part in left_out)
    ending = line_ending(text)
    pieces = []
    for index, part in enumerate(new):
        body = tasks.without_repeats(part.body, staying) if index == 0 else part.body
        if index not in origins:
            pieces.append(with_ending(_new_part(part), ending))
            continue
        position = origins[index]
        pieces.append(_reworded(text, old[position], body))
        for following in old[position + 1 :]:
            if following not in left_out:
                break
            pieces.append(text[following.start : following.end])
    return joined([*pieces, rest], ending)


def _origins(old: list[Section], new: list[Section]) -> dict[int, int]:
    """For each new part that continues an old one, the index of that."""
    origins = {0: 0}
    for continues in (_same_heading, _same_subject):
        for index, part in enumerate(new):
            free = (position for position in range(len(old)) if position not in origins.values())
            found = None if index in origins else next((each for each in free if continues(old[each], part)), None)
            if found is not None:
                origins[index] = found
    return origins


def _same_heading(old: Section, new: Section) -> bool:
    return title_key(old.title) == title_key(new.title)


def _same_subject(old: Section, new: Section) -> bool:
    before, after = (f"{part.title} {part.body}".split()[:_WORDS_COMPARED] for part in (old, new))
    return difflib.SequenceMatcher(None, before, after, autojunk=False).ratio() >= _SAME_SUBJECT


def _reworded(text: str, old: Section, body: str) -> str:
    if with_ending(old.body, "\n").strip() == body.strip():
        return text[old.start : old.end]
    return section_text(text[old.start : old.body_start], body, line_ending(text))


def _new_part(part: Section) -> str:
    title = " ".join(part.title.split())
    heading = f"{'#' * part.level} {title}" if part.level <= _DEEPEST else f"**{title}**"
    return section_text(heading, part.body, "\n") + "\n" if part.level else part.body


def _check(before: str, after: str, keep: Sequence[str], once: Sequence[str]) -> None:
    for name in keep:
        if _texts_called(before, name) != _texts_called(after, name):
            raise _UnplacedError(f"it would change “{name}”")
    for name in once:
        if _count(after, name) > max(1, _count(before, name)):
            raise _UnplacedError(f"it would add a second “{name}”")
    if Counter(each[:2] for each in headings(before)) - Counter(each[:2] for each in headings(after)):
        raise _UnplacedError("it would hide a heading")


def _texts_called(text: str, name: str) -> list[str]:
    return [text[section.start : section.end].rstrip() for section in sections_called(text, name)]


def _count(text: str, name: str) -> int:
    nested_ones_too = sum(is_called(heading.title, name) for heading in headings(text))
    return max(nested_ones_too, len(sections_called(text, name, entries=False)))


def _carry_ticks(old: str, new: str) -> tuple[str, list[str]]:
    before, after = _by_heading(old), _by_heading(new)
    stretches = []
    for key in {**before, **after}:
        was, now = before.get(key, (0, 0)), after.get(key, (0, 0))
        if old[was[0] : was[1]].rstrip() != new[now[0] : now[1]].rstrip():
            stretches.append((range(*was), range(*now)))
    return tasks.carry_over(old, new, stretches)


def _by_heading(text: str) -> dict[tuple[str, int], tuple[int, int]]:
    """Where the text under each heading starts and ends. Headings of one title are numbered."""
    parts = flat(text, headings(text))
    seen: Counter[str] = Counter()
    spans = {("", 0): (0, parts[0].start if parts else len(text))}
    for part in parts:
        seen[part.title] += 1
        spans[part.title, seen[part.title]] = part.start, part.end
    return spans
