"""Which of a document's sections some new text is for. A section is overwritten only on more than a likeness."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

from rebut_referee.markdown.names import every_section, is_spelt_as, sections_called, stage_of
from rebut_referee.markdown.outline import Section, headings, nested, title_key


class Draft(NamedTuple):
    heading: str
    body: str
    line: int | None = None
    """Where its heading stands, which tells apart sections of one name."""


class UnplacedError(Exception):
    """Its text says why."""


def place_of(text: str, drafts: list[Draft], index: int, once: Sequence[str]) -> Section | None:
    """The section that a draft is for, or None if it is a new one."""
    draft = drafts[index]
    candidates = _candidates(text, draft, once)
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
    raise UnplacedError(f"{len(candidates)} sections have that heading, and it does not say which it is for")


def _candidates(text: str, draft: Draft, once: Sequence[str]) -> list[Section]:
    headed = nested(text, headings(text))
    if titled := [each for each in headed if title_key(each.title) == title_key(draft.heading)]:
        return titled
    if spelt := [each for each in every_section(text) if is_spelt_as(each.title, draft.heading)]:
        return spelt
    for name in once:
        if is_spelt_as(draft.heading, name):
            return sections_called(text, name, entries=False)
    stage = stage_of(draft.heading)
    numbered = [each for each in headed if stage and stage_of(each.title) == stage]
    alike = numbered or sections_called(text, draft.heading, entries=False)
    if stage == title_key(draft.heading):
        return alike
    continued = [each for each in alike if each.line == draft.line or _continues(draft.body, each, [])]
    if numbered and not continued:
        raise UnplacedError(f"“{numbered[0].title}” has that number, and none of its text")
    return continued


def _continues(body: str, section: Section, rivals: list[Section]) -> bool:
    """Whether the body has a line that only this section has."""
    elsewhere = {line for rival in rivals if rival != section for line in wordings(rival.body)}
    return bool(wordings(body) & wordings(section.body) - elsewhere)


@functools.lru_cache(maxsize=5_000)
def wordings(body: str) -> set[str]:
    return {"".join(re.findall(r"[^\W\d_]{2,}", line.casefold())) for line in body.splitlines()} - {""}
