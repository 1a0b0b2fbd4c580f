"""The named operations that a spec's expressions may call. Each takes a skipped step's None as empty."""

from __future__ import annotations

import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import Any

from rebut_referee.core.chance import shuffled
from rebut_referee.core.data import Json
from rebut_referee.markdown.names import section_body, sections_called

_ASIDE = r"[(\[][^()\[\]\n]{1,80}[)\]]"
_NUMBERED = r"(?i)\b(?!(?:issues?|pr|bug|ticket|fixes|closes|task|step|see|and)\b)[a-z]+ ?#\d"


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def field(record: Any, name: str) -> Any:
    return record.get(name) if isinstance(record, dict) else None


def find(records: Any, wanted: Any) -> Any:
    for record in items(records) if wanted else []:
        if type(record) is dict and record.get("id") == wanted:
            return record
    return None


def pick(records: Any, *names: str) -> list[Json]:
    return [{name: field(record, name) for name in names} for record in items(records) if record]


def distinct(values: Any) -> bool:
    return len({repr(value) for value in items(values)}) == len(items(values))


def group_of(groups: Any, member: Any) -> list[Any]:
    return next((group for group in items(groups) if member in items(group)), [member])


def labelled(seed: str, records: Any) -> list[Json]:
    mixed = shuffled([record for record in items(records) if isinstance(record, dict)], seed, "labels")
    return [{**record, "label": chr(ord("A") + index)} for index, record in enumerate(mixed)]


def lens_named(lenses: Any, name: Any) -> Json:
    known = (lens for lens in items(lenses) if str(field(lens, "name")).casefold() == str(name).casefold())
    return next(known, {"name": name, "text": None})


def section(text: Any, title: Any) -> str:
    return section_body(str(text or ""), str(title))


def headings_for(text: Any, name: Any) -> list[str]:
    return [f"“{each.title}” (line {each.line})" for each in sections_called(str(text or ""), str(name))]


def citations(text: Any, original: Any, ids: Any) -> list[str]:
    """Asides that point at a review's item, like "(XY #4)" or one of `ids`, and that the original did not have."""
    asides = dict.fromkeys(re.findall(_ASIDE, str(text or "")))
    old = set(re.findall(_ASIDE, str(original or "")))
    return [
        aside
        for aside in asides
        if aside not in old
        and (re.search(_NUMBERED, aside) or any(word in items(ids) for word in re.findall(r"\w+", aside)))
    ]


def covers(patterns: Any, path: str) -> bool:
    """A pattern, with or without wildcards, covers a file by its name or by a folder above it."""
    return any(
        pattern in (".", path)
        or path.startswith(pattern + "/")
        or any(fnmatchcase(path, pattern.replace("**/", deep) + below) for deep in ("", "*/") for below in ("", "/*"))
        for pattern in (str(pattern).rstrip("/") for pattern in items(patterns))
    )


def outside(paths: Any, patterns: Any) -> list[str]:
    return [path for path in dict.fromkeys(map(str, items(paths))) if not covers(patterns, path)]


def unlisted(text: Any, names: Any) -> list[str]:
    """The names in a typed list that `names` lacks. Case and punctuation do not count, and a space may part two."""
    known = {_slug(name) for name in items(names)}
    typed = [name.strip() for name in re.split(r",|;|\band\b", str(text or "")) if _slug(name)]
    return [name for name in typed if _slug(name) not in known and not known.issuperset(map(_slug, name.split()))]


def _slug(name: Any) -> str:
    return re.sub(r"[\W_]+", "", str(name)).casefold()


OPERATIONS: dict[str, Callable[..., Any]] = {
    "all": lambda values: all(items(values)),
    "any": lambda values: any(items(values)),
    "citations": citations,
    "distinct": distinct,
    "find": find,
    "first": lambda values: next(iter(items(values)), None),
    "flatten": lambda lists: [value for inner in items(lists) for value in items(inner)],
    "group_of": group_of,
    "headings_for": headings_for,
    "labelled": labelled,
    "len": lambda value: len(value) if isinstance(value, (list, str)) else 0,
    "lens_named": lens_named,
    "outside": outside,
    "pick": pick,
    "section": section,
    "unlisted": unlisted,
}
