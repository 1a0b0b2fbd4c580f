"""Where OpenSpec keeps a project's changes, and which of a change's files are what."""

from __future__ import annotations

import contextlib
import glob
import json
import os
import re
from typing import NamedTuple

from rebut_referee.errors import RefusalError
from rebut_referee.formats import plain_yaml
from rebut_referee.formats.plain_yaml import Value, as_mapping
from rebut_referee.project import files
from rebut_referee.text import one_line

_BUILT_IN_NAME = "spec-driven"
_BUILT_IN = {"proposal": "proposal.md", "specs": "specs/**/*.md", "design": "design.md", "tasks": "tasks.md"}


class Contents(NamedTuple):
    """The files that a change has, of those that its schema names."""

    documents: list[str]
    specs: list[str]
    task_files: list[str]


def store_for(start: str) -> str | None:
    """The store that holds the changes, if they are not in a folder at or above `start`."""
    folder = os.path.abspath(start)
    while not any(os.path.isdir(os.path.join(folder, "openspec", name)) for name in ("changes", "specs")):
        if config := _config_file(folder):
            pointer = _read(config).get("store")
            return _registered(pointer, config) if pointer else None
        if folder == os.path.dirname(folder):
            return _default_store()
        folder = os.path.dirname(folder)
    return None


def contents_of(change: str) -> Contents:
    patterns, tracked = _schema(change)
    task_files = _matches(change, [tracked] if tracked else [])
    others = [path for path in _matches(change, patterns) if path not in task_files]
    specs = [path for path in others if path.startswith(os.path.join(change, "specs", ""))]
    return Contents([path for path in others if path not in specs], specs, task_files)


def _schema(change: str) -> tuple[list[str], str | None]:
    """The patterns of its artifacts, and that of its task file."""
    root = change.rpartition(os.path.join(os.sep, "openspec", "changes", ""))[0]
    chosen = _read(os.path.join(change, ".openspec.yaml")).get("schema") or _read(_config_file(root)).get("schema")
    name = re.sub(r"\.ya?ml$", "", str(chosen or _BUILT_IN_NAME))
    homes = [os.path.join(root, "openspec"), _user_folder("XDG_DATA_HOME", "~/.local/share")]
    candidates = [os.path.join(home, "schemas", name, "schema.yaml") for home in homes]
    found = [path for path in candidates if re.fullmatch(r"\w[^/\\]*", name) and os.path.isfile(path)]
    if found:
        return _schema_in(found[0])
    if name != _BUILT_IN_NAME:
        raise RefusalError(
            f"the change {os.path.basename(change)} has the schema {one_line(name, 80)}, which is not installed",
            "`openspec schemas` lists those that are",
        )
    return list(_BUILT_IN.values()), _BUILT_IN["tasks"]


def _schema_in(path: str) -> tuple[list[str], str | None]:
    schema = _read(path)
    listed = schema.get("artifacts")
    artifacts = [as_mapping(artifact) for artifact in listed] if isinstance(listed, list) else []
    if not artifacts:
        raise RefusalError(f"{path} lists no artifacts", "`openspec schema validate` says what is wrong")
    patterns = {str(artifact.get("id")): _pattern(artifact.get("generates"), path) for artifact in artifacts}
    tracked = as_mapping(schema.get("apply")).get("tracks")
    return list(patterns.values()), _pattern(tracked, path) if tracked else patterns.get("tasks")


def _pattern(value: Value, schema: str) -> str:
    if not isinstance(value, str) or os.path.isabs(value) or ".." in value.split("/"):
        raise RefusalError(
            f"{schema} names {one_line(str(value), 80)}, which is no path inside a change",
            "give each artifact a path from the change's folder",
        )
    return value


def _matches(change: str, patterns: list[str]) -> list[str]:
    found: list[str] = []
    for pattern in patterns:
        found += sorted(glob.glob(os.path.join(glob.escape(change), pattern), recursive=True))
    return list(dict.fromkeys(os.path.normpath(path) for path in found if os.path.isfile(path)))


def _default_store() -> str | None:
    settings = os.path.join(_user_folder("XDG_CONFIG_HOME", "~/.config"), "config.json")
    name = None
    with contextlib.suppress(RefusalError, ValueError):  # OpenSpec too goes on without settings that it cannot read.
        name = as_mapping(json.loads(files.read_text(settings))).get("defaultStore")
    return _registered(name, settings) if name else None


def _registered(name: Value, named_in: str) -> str:
    """A project can name a store, but only the user's own registry says where it is."""
    registry = _read(os.path.join(_user_folder("XDG_DATA_HOME", "~/.local/share"), "stores", "registry.yaml"))
    entry = as_mapping(as_mapping(registry.get("stores")).get(str(name)))
    folder = as_mapping(entry.get("backend")).get("local_path")
    label = one_line(str(name), 80)
    if not isinstance(folder, str):
        raise RefusalError(
            f"{named_in} names the store {label}, which you have not registered", "run `openspec store register PATH`"
        )
    if not os.path.isdir(os.path.join(folder, "openspec")):
        raise RefusalError(f"the store {label} is no longer at {folder}", "run `openspec store doctor`")
    return os.path.realpath(folder)


def _user_folder(variable: str, default: str) -> str:
    return os.path.join(os.environ.get(variable) or os.path.expanduser(default), "openspec")


def _config_file(root: str) -> str:
    candidates = (os.path.join(root, "openspec", name) for name in ("config.yaml", "config.yml"))
    return next(filter(os.path.isfile, candidates), "")


def _read(path: str) -> dict[str, Value]:
    try:
        return plain_yaml.mapping(files.read_text(path)) if os.path.isfile(path) else {}
    except plain_yaml.YamlError as error:
        raise RefusalError(f"{path} cannot be read as YAML at {error}", "mend that line") from None
