"""Know a section by its name, however its heading is written."""

from __future__ import annotations

import functools
import re

from rebut_referee.markdown.blocks import blocks
from rebut_referee.markdown.lines import line_ending, without_blank_edges
from rebut_referee.markdown.outline import Heading, Section, headings, in_order, nested, title_key

BOLD_LINE = 7
"""The level of a bold line that stands for a heading."""
STAGE = r"(?:phase|step|stage|part|milestone) (?:\d+(?:\.\d+)*[a-z]?|[ivx]+|[a-z])\b"

_LONGEST_TITLE = 300
_LIST_NUMBER = r"^\W*(?:\d+(?:\.\d+)+|(?:\d+|[ivx]+|[a-z])(?=[.)]))"
_ASIDE = r"<!--.*?-->|<[^<>]*>|\{[^{}]*\}|(?<=\S)\s*\([^()]*\)|(?<=\w)\s+\[[^\[\]]*\](?!\()|^:\w+:"
_NUMBER = r"^\W*(?:(?:[a-z]?\d+(?:\.\d+)*[a-z]?)\b|(?:[ivx]+|[a-z])(?=[.)]))"
_STAGE = r"^(?:phase|step|stage|part|milestone|section) \w+ "
_BEFORE = (
    r"^(?:(?:the|my|our|users?|key|main|major|core|important|design|architecture|architectural|technical"
    r"|implementation|final|agreed|locked|settled|confirmed) )+"
)
_OF_DECISIONS = (
    r"^(?!.*\b(?:open|pending|deferred|outstanding|remaining|future|proposed|rejected|upcoming|needed|required|no"
    r"|un(?:resolved|decided|made|settled|ilateral))\b)(?:\w+ ){1,2}(?=decisions$)"
)
_AFTER = r" (?:(?:already )?(?:made|taken)|so far|log|list)$"
_BY_THE_USER = r" (?:from|by|with) (?:the )?(?:user|owner|team|me)$"
_AND_MORE = r" (?:and|&) .*$"
_BOLD = r"(\*\*|__)([^*_]+)\1:?[ \t]*"


@functools.lru_cache(maxsize=50_000)
def is_called(title: str, name: str) -> bool:
    """Both "2. **Key risks:**" and "Phase 1 — Risks" are called "Risks", and "Risks we turned down" is not."""
    if title_key(title) == title_key(name):
        return True
    parts = re.split(r":|\s[-–—]+\s", re.sub(_ASIDE, "", title[:_LONGEST_TITLE]))
    return _gist(name) in filter(None, map(_gist, parts))


def is_spelt_as(title: str, other: str) -> bool:
    """Whether `other` is this title, less at most its number, its emphasis, its asides and a word such as "Key"."""
    return _spelling(other) in _spellings(title)


@functools.lru_cache(maxsize=50_000)
def stage_of(title: str) -> str:
    """The "phase 2" that a title starts with, or ""."""
    found = re.match(rf"[\W_]*({STAGE})", title.casefold())
    return found[1] if found else ""


def every_section(text: str) -> list[Section]:
    """Under each heading, and each bold line that stands for one."""
    return _outline(text)[0]


def bold_lines(text: str) -> list[Heading]:
    if "**" not in text and "__" not in text:
        return []
    found = []
    for block in blocks(text):
        line = block.lines[0]
        bold = re.fullmatch(_BOLD, text[line.start : line.end])
        if bold and block.kind == "paragraph" and not block.margin:
            found.append(Heading(BOLD_LINE, bold[2], line.number, line.start, line.next_start))
    return found


def sections_called(text: str, name: str, *, entries: bool = True) -> list[Section]:
    """The outermost ones, at any level. A document's title counts only if it is that name and no more.

    With `entries`, "Risk 2 — Memory" is among the "Risks" too.
    """
    every, title = _outline(text)
    called: list[Section] = []
    for section in every:
        if title and section.start == title.start and title_key(section.title) != title_key(name):
            continue
        fits = is_called(section.title, name) or (entries and _is_entry(section.title, name))
        if fits and not (called and section.start < called[-1].end):
            called.append(section)
    return called


def section_body(text: str, name: str) -> str:
    """The bodies of that name, joined by one blank line. Entries keep their headings."""
    bodies = []
    for section in sections_called(text, name):
        start = section.start if _is_entry(section.title, name) else section.body_start
        bodies.append(without_blank_edges(text[start : section.end]))
    return (line_ending(text) * 2).join(filter(None, bodies))


@functools.lru_cache(maxsize=4)
def _outline(text: str) -> tuple[list[Section], Heading | None]:
    found = headings(text)
    every = sorted(nested(text, found) + _under_bold_lines(text, found), key=lambda section: section.start)
    return every, _document_title(found)


def _document_title(found: list[Heading]) -> Heading | None:
    """The first heading, if it is of level 1 and all the others lie under it."""
    is_title = len(found) > 1 and found[0].level == 1 and all(heading.level > 1 for heading in found[1:])
    return found[0] if is_title else None


def _is_entry(title: str, name: str) -> bool:
    numbered = re.match(r"(\D{1,60}) #?\d", title)
    return bool(numbered and is_called(numbered[1], name))


@functools.lru_cache(maxsize=50_000)
def _spelling(title: str) -> str:
    unnumbered = re.sub(_LIST_NUMBER, "", title[:_LONGEST_TITLE].casefold())
    return " ".join(re.findall(r"[^\W_]+[+#]*", unnumbered)).removesuffix("s")


@functools.lru_cache(maxsize=50_000)
def _spellings(title: str) -> set[str]:
    forms = title, re.sub(_ASIDE, "", title[:_LONGEST_TITLE])
    return {spelling for form in forms for spelling in (_spelling(form), _without(form, _BEFORE, _AFTER))} - {""}


def _gist(title: str) -> str:
    return _without(title, _STAGE, _BEFORE, _AND_MORE, _BY_THE_USER, _AFTER, _OF_DECISIONS)


def _without(title: str, *fillers: str) -> str:
    unnumbered = re.sub(_NUMBER, "", title[:_LONGEST_TITLE].casefold())
    words = " ".join(re.findall(r"[^\W_]+|&", re.sub(r"['’]s\b", "", unnumbered)))
    for filler in fillers:
        words = re.sub(filler, "", words)
    return words.removesuffix("s")


def _under_bold_lines(text: str, found: list[Heading]) -> list[Section]:
    return [section for section in nested(text, in_order(found + bold_lines(text))) if section.level == BOLD_LINE]
