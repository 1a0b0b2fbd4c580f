"""Put a seat's new wording into a document's sections. No heading goes, and what cannot be placed is reported."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rebut_referee.markdown import escape, tasks
from rebut_referee.markdown.names import BOLD_LINE, bold_lines, every_section, is_called, is_spelt_as, sections_called
from rebut_referee.markdown.outline import Heading, Section, flat, headings, in_order, without_comments
from rebut_referee.markdown.pairing import lineages, unnumbered
from rebut_referee.markdown.placing import Draft, UnplacedError, place_of
from rebut_referee.markdown.sections import add_section, top_level
from rebut_referee.markdown.subsections import merged, new_part
from rebut_referee.markdown.wrapping import wrap_width, wrapped


class Rewritten(NamedTuple):
    text: str
    notes: list[str]


def rewrite(text: str, drafts: Sequence[Draft], keep: Sequence[str] = (), once: Sequence[str] = ()) -> Rewritten:
    """The sections named in `keep` never change, and those named in `once` are never added a second time."""
    drafts = [draft._replace(heading=_title(draft.heading)) for draft in drafts]
    waiting = [draft for draft in drafts if draft.heading and draft.body.strip()]
    result, width = text, wrap_width(text)
    notes: list[str] = []
    while waiting:
        placed, waiting = _outermost(result, waiting, once, notes)
        # From the end, so that the places still to come stay where they are.
        for start, draft in sorted(placed, key=lambda each: -each[0]):
            try:
                changed = _with_draft(result, start, draft, width)
                _check(result, changed, keep, once)
                result = changed
            except UnplacedError as why:
                notes.append(_left_out(draft, why))
    result, unticked = _carry_ticks(text, result)
    notes += [f"The rewrite dropped the bold line “{title}”." for title in _bold_titles(text) - _bold_titles(result)]
    return Rewritten(result, notes + [f"The rewrite dropped or unticked a finished task: {task}" for task in unticked])


def _title(heading: str) -> str:
    return re.sub(r"^#+(?: |$)| #+$", "", " ".join(heading.split()))


def _left_out(draft: Draft, why: UnplacedError) -> str:
    return f"The new text for “{draft.heading}” was left out: {why}."


def _bold_titles(text: str) -> Counter[str]:
    return Counter(line.title for line in bold_lines(text))


def _outermost(
    text: str, drafts: list[Draft], once: Sequence[str], notes: list[str]
) -> tuple[list[tuple[int, Draft]], list[Draft]]:
    """Where each draft starts, or -1 if it is new; and those within another's section, which must come after it."""
    new, sections = [], {}
    for index, draft in enumerate(drafts):
        try:
            section = place_of(text, drafts, index, once)
            if section in sections:
                raise UnplacedError("other new text is for the same section")
        except UnplacedError as why:
            notes.append(_left_out(draft, why))
            continue
        if section:
            sections[section] = draft
        else:
            new.append((-1, draft))
    inner = [each for each in sections if any(other.start < each.start < other.end for other in sections)]
    outer = [(section.start, draft) for section, draft in sections.items() if section not in inner]
    return outer + new, [sections[section]._replace(line=None) for section in inner]


def _with_draft(text: str, start: int, draft: Draft, width: int | None) -> str:
    section = next((each for each in every_section(text) if each.start == start), None)
    if section is None:
        level = top_level(text)
        body = "".join(new_part(part) for part in _parts_of(_as_written(draft, "", width), level, [], [draft.heading]))
        return add_section(text, level, escape.inline(without_comments(draft.heading)), body) if body.strip() else text
    body = _as_written(draft, section.body, width)
    old_bold, new_bold = (
        [each for each in bold_lines(text) if section.start < each.start < section.end],
        bold_lines(body),
    )
    # Bold lines part a section as headings do, if the draft treats them so.
    if {each.title for each in old_bold}.isdisjoint(each.title for each in new_bold):
        old_bold = new_bold = []
    inner = [heading for heading in headings(text) if section.start < heading.start < section.end]
    below = flat(text[: section.end], in_order(inner + old_bold))
    end = below[0].start if below else section.end
    # A seat that is asked for a section's body often starts with its heading, unless a subsection has that too.
    echoes = [title for title in (section.title, draft.heading) if title not in [part.title for part in below[:1]]]
    old = [section._replace(body=text[section.body_start : end], end=end), *below]
    return text[: section.start] + merged(
        text, old, _parts_of(body, section.level, new_bold, echoes), text[section.end :]
    )


def _as_written(draft: Draft, old: str, width: int | None) -> str:
    return "\n" + wrapped(escape.block(draft.body, old), width, old)


def _parts_of(body: str, level: int, bold: list[Heading], echoes: list[str]) -> list[Section]:
    """The body's own text, then each of its headings with the text up to the next, all set below `level`."""
    below = flat(body, in_order(headings(body) + bold))
    own = body[: below[0].start] if below else body
    if below and not own.strip() and any(is_spelt_as(title, below[0].title) for title in echoes):
        own = below.pop(0).body
    deeper = max(0, level + 1 - min((part.level for part in below), default=BOLD_LINE))
    return [Section("", own, 0, 0, 0, 0, 0), *(part._replace(level=part.level + deeper) for part in below)]


def _check(before: str, after: str, keep: Sequence[str], once: Sequence[str]) -> None:
    for name in keep:
        if _texts_called(before, name) != _texts_called(after, name):
            raise UnplacedError(f"it would change “{name}”")
    for name in once:
        if _count(after, name) > max(1, _count(before, name)):
            raise UnplacedError(f"it would add a second “{name}”")
    if _outline(before) - _outline(after):
        raise UnplacedError("it would hide a heading")


def _outline(text: str) -> Counter[tuple[int, str]]:
    return Counter((heading.level, unnumbered(heading.title)) for heading in headings(text))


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


def _by_heading(text: str) -> dict[tuple[tuple[str, ...], int], tuple[int, int]]:
    """Where the text under each heading starts and ends. Those of one title under the same headings are numbered."""
    parts = flat(text, headings(text))
    start = Section("", "", 0, 0, parts[0].start if parts else len(text), 0, 0)
    seen: Counter[tuple[str, ...]] = Counter()
    spans = {}
    for part, lineage in zip([start, *parts], [(), *lineages([start, *parts])]):
        seen[lineage] += 1
        spans[lineage, seen[lineage]] = part.start, part.end
    return spans
