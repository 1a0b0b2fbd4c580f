"""A project's `.rebut/config.json`, and its own lenses."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from typing import Any

from rebut_referee.core.data import Json
from rebut_referee.errors import RefusalError
from rebut_referee.markdown.outline import sections
from rebut_referee.project.files import inside, read_cited, read_text

CONFIG = ".rebut/config.json"
MODELS = ("opus", "sonnet", "haiku", "fable")
"""All that Claude Code's Agent tool accepts."""

DEFAULTS: Json = {
    "version": 1,
    "edit_roots": ["docs/research", "openspec"],
    "outside_roots": "propose",
    "lenses": [".rebut/lenses.md", "docs/research/world-interaction-lenses.md"],
    "teams": "auto",
    "auto_start": "ask",
    "models": {},
}


def _one_of(*allowed: object) -> tuple[Callable[[Any], bool], str]:
    return (lambda value: value in allowed), " or ".join(map(json.dumps, allowed))


def _are_paths(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(path, str) and path for path in value)


_RULES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "$schema": (lambda value: isinstance(value, str), "text"),
    "version": _one_of(1),
    "edit_roots": (_are_paths, "a list of paths"),
    "outside_roots": _one_of("propose", "refuse"),
    "lenses": (_are_paths, "a list of paths"),
    "teams": _one_of("auto", "off", "required"),
    "auto_start": _one_of("ask", "off"),
    "models": (
        lambda value: isinstance(value, dict) and all(model in MODELS for model in value.values()),
        f"an object that gives each role one of {', '.join(MODELS)}",
    ),
}


def load_config(project: str) -> Json:
    if not os.path.lexists(os.path.join(project, CONFIG)):
        return dict(DEFAULTS)
    if inside(project, CONFIG) is None:
        raise RefusalError(f"{CONFIG} leads outside the project", "replace the link with a file")
    given = _parse(read_text(os.path.join(project, CONFIG)).removeprefix("\ufeff"))
    for key, value in given.items():
        if key not in _RULES:
            raise RefusalError(f"{CONFIG}: unknown key {json.dumps(key)}", f"the keys are {', '.join(DEFAULTS)}")
        if not _RULES[key][0](value):
            raise RefusalError(f'{CONFIG}: "{key}" must be {_RULES[key][1]}')
    return {**DEFAULTS, **given}


def lenses_in(text: str) -> list[Json]:
    return [{"name": each.title, "text": " ".join(each.body.split())} for each in sections(text) if each.title]


def all_lenses(project: str, config: Json, shipped: list[Json]) -> list[Json]:
    """A project's lens replaces a shipped one of the same name."""
    lenses = list(shipped)
    for path in config["lenses"]:
        if inside(project, path) is not None and os.path.isfile(os.path.join(project, path)):
            lenses += lenses_in(read_cited(project, path)[1])
    return list({lens["name"].casefold(): lens for lens in lenses}.values())


def _parse(text: str) -> Json:
    def unique(pairs: list[tuple[str, Any]]) -> Json:
        seen: Json = {}
        for key, value in pairs:
            if key in seen:
                raise RefusalError(f"{CONFIG}: the key {json.dumps(key)} stands twice", "keep one of them")
            seen[key] = value
        return seen

    try:
        given = json.loads(text, object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        place = f"{CONFIG}:{error.lineno}:{error.colno}"
        raise RefusalError(f"{place}: {error.msg}", "JSON allows no comments and no trailing commas") from None
    except (RecursionError, ValueError):
        given = None
    if not isinstance(given, dict):
        raise RefusalError(f"{CONFIG} must hold one plain JSON object")
    return given
