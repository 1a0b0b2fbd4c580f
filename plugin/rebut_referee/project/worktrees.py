"""Find checkouts without starting git, since every hook asks."""

from __future__ import annotations

import os


def nearest_checkout(folder: str) -> str | None:
    while not os.path.lexists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    return folder


def project_at(project: str, cwd: str) -> str:
    """The project's counterpart, if `cwd` lies in another worktree of its repository."""
    home, here = nearest_checkout(project), nearest_checkout(cwd)
    if home is None or here is None or home == here or _common_folder(home) != _common_folder(here):
        return project
    counterpart = os.path.normpath(os.path.join(here, os.path.relpath(project, home)))
    return counterpart if os.path.isdir(counterpart) else here


def main_checkout(root: str) -> str | None:
    """The checkout that this linked worktree belongs to."""
    main, name = os.path.split(_common_folder(root))
    return main if name == ".git" and main != root else None


def _common_folder(checkout: str) -> str:
    folder = os.path.join(checkout, ".git")
    if os.path.isfile(folder):
        folder = os.path.join(checkout, _line_in(folder).removeprefix("gitdir: "))
    if os.path.isfile(os.path.join(folder, "commondir")):
        folder = os.path.join(folder, _line_in(os.path.join(folder, "commondir")))
    return os.path.realpath(folder)


def _line_in(path: str) -> str:
    with open(path, "rb") as file:
        return os.fsdecode(file.readline(10_000)).rstrip("\r\n")
