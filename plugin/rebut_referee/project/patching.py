"""Fit a seat's patches to the project as it is now, within what such patches may change."""

from __future__ import annotations

import os
import posixpath

from rebut_referee.core.events import Swap
from rebut_referee.core.operations import covers
from rebut_referee.core.records import Patch
from rebut_referee.core.target import Target
from rebut_referee.errors import RefusalError
from rebut_referee.formats.kinds import is_prose
from rebut_referee.markdown import patches
from rebut_referee.project import files, git, withheld
from rebut_referee.project.writer import Writer


def fitted(project: str, target: Target, given: list[Patch], review_titles: list[str]) -> dict[str, Swap]:
    """What each file would become. Raises RefusalError with what their author must mend."""
    by_path: dict[str, list[Patch]] = {}
    for patch in given:
        by_path.setdefault(patch["path"] or "", []).append(patch)
    _check_paths(project, target, [path for path in by_path if not _is_the_plan(target, path)])
    writer, swaps = Writer(project, target), {}
    for path, own in by_path.items():
        before = writer.current(path)
        swaps[path] = Swap(before=before, after=_patched(path, before, own, review_titles))
    return swaps


def missing_folders(project: str, paths: list[str]) -> list[str]:
    """Those that writing these files would make, the deepest first."""
    folders = set()
    for path in paths:
        folder = posixpath.dirname(path)
        while folder and not os.path.lexists(os.path.join(project, folder)):
            folders.add(folder)
            folder = posixpath.dirname(folder)
    return sorted(folders, reverse=True)


def _patched(path: str, text: str | None, own: list[Patch], review_titles: list[str]) -> str:
    if not text:
        if len(own) > 1 or own[0]["old"]:
            raise RefusalError(f'{path} is new or empty, so give one patch for it, with "old": ""')
        return own[0]["new"]
    if not all(patch["old"] for patch in own):
        raise RefusalError(f'{path} exists, so "old" must quote the text that is to be replaced')
    numbered = [patches.Patch(str(number), patch["old"], patch["new"]) for number, patch in enumerate(own, start=1)]
    patched = patches.apply_patches(path, text, numbered, review_titles)
    for number, why in patched.refused.items():
        raise RefusalError(f"patch {number} for {path} does not fit: {why}; read the file as it is now")
    return patched.text


def _check_paths(project: str, target: Target, paths: list[str]) -> None:
    for path in paths:
        if why := _why_out_of_bounds(project, target, path):
            raise RefusalError(f"{path} may not be changed: {why}")
    closed = withheld.withheld_among(project, paths, [*target["denied"], *withheld.edit_denials(project)])
    for path, why in closed.items():
        raise RefusalError(f"{path} may not be changed: it is {why}")


def _why_out_of_bounds(project: str, target: Target, path: str) -> str:
    if files.inside(project, path) != path:
        return "it is a link, or outside the project"
    if files.is_protected(path):
        return "the referee never edits Claude Code's, git's or its own files"
    if path in target["paths"]:
        return ""
    if _is_of_documents(target) and not (target["change"] and covers([target["folder"]], path)):
        return "only the documents under review may"
    # Such files tell editors, shells and CI what to run.
    if any(part.startswith(".") for part in path.split("/")):
        return "it is hidden, and was not under review"
    return "git ignores it" if git.is_ignored(project, path) else ""


def _is_the_plan(target: Target, path: str) -> bool:
    return target["kind"] == "plan" and path == target["path"]


def _is_of_documents(target: Target) -> bool:
    reviewed = [file for file in target["files"] if not file["context"]]
    if target["kind"] == "diff" or not reviewed:
        return False
    return all(is_prose(file["path"], file["text"] or "") for file in reviewed)
