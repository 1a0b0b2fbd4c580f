"""Which of a section's old parts each new one continues. Part 0 is the section's own text, before any subheading."""

from __future__ import annotations

import functools
import re

from rebut_referee.markdown.names import STAGE, is_spelt_as, stage_of
from rebut_referee.markdown.outline import Section, title_key
from rebut_referee.markdown.placing import wordings

_TELLING_WORDS = 5


def origins_of(old: list[Section], new: list[Section]) -> dict[int, int]:
    """For each new part that continues an old one, the index of that. They must stand under the same part."""
    origins = {0: 0}
    old_parents, new_parents = _parents(old), _parents(new)
    for parent in sorted({*new_parents.values()}):
        home = parent
        while home not in origins:
            home = new_parents[home]
        children = [index for index, above in new_parents.items() if above == parent]
        free = [index for index, above in old_parents.items() if above == origins[home]]
        free = [index for index in free if index not in origins.values()]
        for continues in (_same_heading, _respelt, _renamed) if home == parent else (_grouped,):
            for index in (each for each in children if each not in origins):
                if (found := next((each for each in free if continues(old[each], new[index])), None)) is not None:
                    origins[index] = found
                    free.remove(found)
    return origins


def with_headings_above(old: list[Section], new: list[Section]) -> list[Section]:
    """A draft may give a deep part without the headings above it. Where that leaves no doubt, they are put in."""
    old_parents, new_parents = _parents(old), _parents(new)
    named = {title_key(part.title) for part in new}
    namesakes: dict[str, list[int]] = {}
    for index in old_parents:
        namesakes.setdefault(title_key(old[index].title), []).append(index)
    parts, deeper = [new[0]], 0
    standing: list[int] = []
    for index, part in enumerate(new[1:], start=1):
        if new_parents[index] == 0:
            found = namesakes.get(title_key(part.title), [])
            above = _ancestors(found[0], old_parents) if len(found) == 1 else []
            if any(title_key(old[each].title) in named for each in above if each not in standing):
                above = []
            parts += [old[each]._replace(body="") for each in above if each not in standing]
            named.update(title_key(old[each].title) for each in above)
            standing, deeper = above, old[found[0]].level - part.level if above else 0
        parts.append(part._replace(level=part.level + deeper))
    return parts


def lineages(parts: list[Section]) -> list[tuple[str, ...]]:
    """For each part after part 0, its title and those above it, without a phase's number."""
    parents = _parents(parts)
    return [tuple(unnumbered(parts[each].title) for each in (*_ancestors(index, parents), index)) for index in parents]


def unnumbered(title: str) -> str:
    """A phase that has a name is the same under another number."""
    return re.sub(rf"(?i)^[\W_]*{STAGE}(?=.*\w)", "", title)


def _parents(parts: list[Section]) -> dict[int, int]:
    parents, above = {}, [0]
    for index, part in enumerate(parts[1:], start=1):
        while above[-1] and parts[above[-1]].level >= part.level:
            above.pop()
        parents[index] = above[-1]
        above.append(index)
    return parents


def _ancestors(index: int, parents: dict[int, int]) -> list[int]:
    return [*_ancestors(parents[index], parents), parents[index]] if parents[index] else []


def _same_heading(old: Section, new: Section) -> bool:
    return _key(old.title) == _key(new.title)


def _respelt(old: Section, new: Section) -> bool:
    return is_spelt_as(old.title, new.title)


def _grouped(old: Section, new: Section) -> bool:
    return _same_heading(old, new) and _shares_text(old, new)


def _renamed(old: Section, new: Section) -> bool:
    """By a like title and half of its text, or by all of its text. "Production" is not "Staging" for reading alike."""
    was, now = _title_words(old.title), _title_words(new.title)
    is_same_stage = stage_of(old.title) and stage_of(old.title) == stage_of(new.title)
    if is_same_stage or (was and now and (was <= now or now <= was)):
        return _shares_text(old, new)
    return _spaced(old.body).count(" ") > _TELLING_WORDS and _spaced(old.body) in _spaced(new.body)


def _shares_text(old: Section, new: Section) -> bool:
    return 2 * len(wordings(old.body) & wordings(new.body)) >= len(wordings(old.body))


@functools.lru_cache(maxsize=5_000)
def _key(title: str) -> str:
    return title_key(title)


@functools.lru_cache(maxsize=5_000)
def _title_words(title: str) -> set[str]:
    return set(re.findall(r"\w+", unnumbered(title).casefold()))


@functools.lru_cache(maxsize=5_000)
def _spaced(body: str) -> str:
    return " ".join(["", *body.split(), ""])
