"""The copy that a run's seats read when the head under review is not the checkout. It lasts while the run is open."""

from __future__ import annotations

import os
import re
import shutil

from rebut_referee import limits
from rebut_referee.core.events import Opening
from rebut_referee.errors import RefusalError
from rebut_referee.project import files, git
from rebut_referee.project.copies import make_copy
from rebut_referee.project.withheld import why_withheld
from rebut_referee.store.folders import private_folder, state_folder


def copy_root(opening: Opening) -> str:
    return os.path.join(os.path.realpath(state_folder()), "copies", opening["seed"])


def place_for_copy(opening: Opening) -> str:
    """Where the project will stand in the copy of its repository."""
    project = opening["project"]
    return os.path.normpath(os.path.join(copy_root(opening), os.path.relpath(project, git.root_of(project))))


def lay_out_copy(opening: Opening) -> None:
    if opening["target"]["copy"]:
        private_folder("copies")
        make_copy(opening["project"], opening["target"], copy_root(opening))


def remove_copy(opening: Opening) -> None:
    if opening["target"]["copy"]:
        shutil.rmtree(copy_root(opening), ignore_errors=True)


def prune_copies(now: float) -> None:
    """Those of runs that never ended."""
    parent = os.path.join(state_folder(), "copies")
    for entry in os.scandir(parent) if os.path.isdir(parent) else []:
        if re.fullmatch("[0-9a-f]{32}", entry.name) and entry.stat().st_mtime < now - limits.KEEP_DAYS * 86400:
            shutil.rmtree(entry.path, ignore_errors=True)


def read_quoted(opening: Opening, path: str) -> tuple[str, str]:
    """The project's name for a file that a seat cites, and its text at the head under review."""
    project, target = opening["project"], opening["target"]
    for file in opening["references"]:
        if file["path"] == path:
            return path, file["text"] or ""
    if target["copy"]:
        inner = files.inside(copy_root(opening), os.path.join(target["copy"], path))
        absolute = os.path.join(copy_root(opening), inner or "")
        if not os.path.isfile(absolute):
            raise RefusalError(f"{path!r} is missing at the head under review", "cite a path from the project's root")
        return os.path.relpath(absolute, target["copy"]), files.read_text(absolute)
    relative, text = files.read_cited(project, path)
    if why := why_withheld(project, target, path):
        raise RefusalError(f"{path!r} is {why}", "cite another file")
    return relative, text
