"""The user's own settings, a project's `.rebut/config.json`, and its lenses."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable
from typing import Any

from rebut_referee.core.data import Json
from rebut_referee.core.events import Lens
from rebut_referee.core.vendors import VENDORS, is_vendor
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
    "ignore": [],
    "teams": "auto",
    "auto_start": "ask",
    "plan_gate": "off",
    "fail_on": "major",
    "models": {},
}

_Rule = tuple[Callable[[Any], bool], str]
"""Whether a value will do, and what would."""


def _one_of(*allowed: object) -> _Rule:
    return (lambda value: value in allowed), " or ".join(map(json.dumps, allowed))


def _are_paths(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(path, str) and path for path in value)


def _is_a_name(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[a-z][a-z0-9-]*", value))


_RULES: dict[str, _Rule] = {
    "$schema": (lambda value: isinstance(value, str), "text"),
    "version": _one_of(1),
    "edit_roots": (_are_paths, "a list of paths"),
    "outside_roots": _one_of("propose", "refuse"),
    "lenses": (_are_paths, "a list of paths"),
    "ignore": (_are_paths, "a list of globs"),
    "teams": _one_of("auto", "off", "required"),
    "auto_start": _one_of("ask", "off"),
    "plan_gate": (_is_a_name, 'a protocol\'s name or "off"'),
    "fail_on": _one_of("major", "blocker"),
    "models": (
        lambda value: isinstance(value, dict) and all(model in MODELS for model in value.values()),
        f"an object that gives each role one of {', '.join(MODELS)}",
    ),
}
_USER_RULES: dict[str, _Rule] = {
    **_RULES,
    "seats": (
        lambda value: isinstance(value, dict) and all(map(is_vendor, value.values())),
        f"an object that gives each seat one of {', '.join(VENDORS)}",
    ),
}


def load_config(project: str) -> Json:
    """The project's settings over the user's. A clone cannot turn on an `auto_start` that the user turned off."""
    user = user_config()
    given = project_config(project)
    config = {**DEFAULTS, **user, **given}
    config["models"] = {**user.get("models", {}), **given.get("models", {})}
    if user.get("auto_start") == "off":
        config["auto_start"] = "off"
    return config


def user_config_path() -> str:
    shared = os.environ.get("XDG_CONFIG_HOME", "")
    if not os.path.isabs(shared):  # A relative path would lead into the project.
        shared = os.path.expanduser("~/.config")
    return os.path.join(shared, "rebut", "config.json")


def user_config() -> Json:
    """Only the keys that the user set."""
    path = user_config_path()
    if not os.path.exists(path):
        return {}
    return _checked(_parse(read_text(path), path), _USER_RULES, path)


def project_config(project: str) -> Json:
    """Only the keys that the project set."""
    path = os.path.join(project, CONFIG)
    if not os.path.lexists(path):
        return {}
    if inside(project, CONFIG) is None:
        raise RefusalError(f"{CONFIG} leads outside the project", "replace the link with a file")
    given = _parse(read_text(path), CONFIG)
    if "seats" in given:
        raise RefusalError(f'{CONFIG}: a project cannot choose "seats"', f"move the key to {user_config_path()}")
    return _checked(given, _RULES, CONFIG)


def _checked(given: Json, rules: dict[str, _Rule], label: str) -> Json:
    for key, value in given.items():
        if key not in rules:
            keys = ", ".join(name for name in rules if name != "$schema")
            raise RefusalError(f"{label}: unknown key {json.dumps(key)}", f"the keys are {keys}")
        accepts, wanted = rules[key]
        if not accepts(value):
            raise RefusalError(f'{label}: "{key}" must be {wanted}')
    return given


def lenses_in(text: str) -> list[Lens]:
    return [{"name": each.title, "text": " ".join(each.body.split())} for each in sections(text) if each.title]


def all_lenses(project: str, config: Json, shipped: list[Lens]) -> list[Lens]:
    """A project's lens replaces a shipped one of the same name."""
    lenses = list(shipped)
    for path in config["lenses"]:
        if inside(project, path) is not None and os.path.isfile(os.path.join(project, path)):
            lenses += lenses_in(read_cited(project, path)[1])
    return list({lens["name"].casefold(): lens for lens in lenses}.values())


def _parse(text: str, label: str) -> Json:
    def unique(pairs: list[tuple[str, Any]]) -> Json:
        seen: Json = {}
        for key, value in pairs:
            if key in seen:
                raise RefusalError(f"{label}: the key {json.dumps(key)} stands twice", "keep one of them")
            seen[key] = value
        return seen

    try:
        given = json.loads(text.removeprefix("\ufeff"), object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        place = f"{label}:{error.lineno}:{error.colno}"
        raise RefusalError(f"{place}: {error.msg}", "JSON allows no comments and no trailing commas") from None
    except (RecursionError, ValueError):
        given = None
    if not isinstance(given, dict):
        raise RefusalError(f"{label} must hold one plain JSON object")
    return given
