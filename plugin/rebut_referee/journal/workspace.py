"""Finding a change's folder. A name is looked up among the folders there are, never used as a path."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from rebut_referee.errors import RefusalError
from rebut_referee.journal.text import clip, printable, quoted

_CHANGES = os.path.join("openspec", "changes")
_ARCHIVE = "archive"


def find_change(start: str, name: str) -> str:
    """The active change of that name, else the archived one, with or without its date."""
    changes = changes_folder(start)
    if changes is None:
        raise RefusalError("not in an OpenSpec workspace", "run this in or below the folder with openspec/changes/")
    active = _active(changes)
    if name in active:
        return os.path.join(changes, name)
    matches = _archived_as(changes, name)
    if len(matches) == 1:
        return os.path.join(changes, _ARCHIVE, matches[0])
    if matches:
        raise RefusalError(f"several archived changes are named {quoted(name)}", f"use one of: {_listed(matches)}")
    if name in os.listdir(changes) and os.path.islink(os.path.join(changes, name)):
        raise RefusalError(f"{quoted(name)} is a symbolic link", "a change must be a real folder")
    hint = f"the active changes are: {_listed(active)}" if active else "make its folder in openspec/changes/ first"
    raise RefusalError(f"no change is named {quoted(name)}", hint)


def active_changes(start: str) -> list[str]:
    changes = changes_folder(start)
    return _active(changes) if changes else []


def change_of(path: str) -> str | None:
    """The folder of the change, active or archived, that holds this path."""
    for folder in _upwards(path):
        parent, name = os.path.split(folder)
        if parent.endswith(os.sep + _CHANGES):
            return folder if name in _active(parent) else None
        if parent.endswith(os.sep + os.path.join(_CHANGES, _ARCHIVE)):
            return folder if name in _archived(os.path.dirname(parent)) else None
    return None


def changes_folder(start: str) -> str | None:
    candidates = (os.path.join(folder, _CHANGES) for folder in _upwards(start))
    return next(filter(os.path.isdir, candidates), None)


def _upwards(path: str) -> Iterator[str]:
    child, folder = "", os.path.abspath(path)
    while folder != child:
        yield folder
        child, folder = folder, os.path.dirname(folder)


def _active(changes: str) -> list[str]:
    return [name for name in _real_folders(changes) if name != _ARCHIVE]


def _archived(changes: str) -> list[str]:
    return _real_folders(os.path.join(changes, _ARCHIVE)) if _ARCHIVE in _real_folders(changes) else []


def _archived_as(changes: str, name: str) -> list[str]:
    archived = _archived(changes)
    if name in archived:
        return [name]
    return [folder for folder in archived if re.fullmatch(r"\d{4}-\d\d-\d\d-" + re.escape(name), folder)]


def _real_folders(parent: str) -> list[str]:
    try:
        with os.scandir(parent) as found:
            return sorted(item.name for item in found if item.is_dir(follow_symlinks=False) and item.name[0] != ".")
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise RefusalError(f"cannot list {printable(parent)}: {error.strerror}") from error


def _listed(names: list[str]) -> str:
    return printable(clip(", ".join(names), 500))
