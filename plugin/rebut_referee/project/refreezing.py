"""Freeze the same target again, as it is now."""

from __future__ import annotations

import os

from rebut_referee.core.target import Source, Target, new_file
from rebut_referee.errors import RefusalError
from rebut_referee.project import files, git, revisions
from rebut_referee.project.diffs import freeze_diff
from rebut_referee.project.named import freeze_paths, frozen_file, of_files
from rebut_referee.project.surroundings import with_surroundings
from rebut_referee.project.where import Where


@git.settled()
def refreeze(where: Where, target: Target, *, working: bool = False) -> Target:
    """It keeps its identity. With `working`, the head of a diff is the working tree, whatever it was before."""
    source = target["source"]
    if source is None:
        again = _documents(where, target)
    elif source["of"] == "paths":
        again = freeze_paths(where, source["paths"])
    else:
        again = freeze_diff(where, _same_diff(where.project, target, source, working=working))
    again["identity"] = target["identity"]
    return with_surroundings(where.project, again)


def _same_diff(project: str, target: Target, source: Source, *, working: bool) -> Source:
    again = source.copy()
    if working and source["of"] != "checkout":
        again["of"], again["base"], again["head"] = "checkout", target["base"], None
    elif source["of"] in ("checkout", "index") and revisions.branch_named(project, "HEAD") != target["branch"]:
        back = target["branch"] or f"--detach {target['head']}"
        raise RefusalError(f"{target['label']} was reviewed on another branch", f"run `git switch {back}`")
    elif source["of"] == "checkout" and revisions.ends_of(project, source).base == git.commit_of(project, "HEAD"):
        # Work that was committed to the default branch itself would otherwise drop out of the diff.
        again["base"] = target["base"]
    return again


def _documents(where: Where, target: Target) -> Target:
    """A question, or a diff on standard input, stays as it was."""
    again = target.copy()
    if target["kind"] == "plan" and target["path"]:
        return of_files("plan", [new_file(target["path"], files.read_text(target["path"]))])
    if target["kind"] != "diff":
        again["files"] = [
            frozen_file(where, file["path"], context=file["context"])
            for file in target["files"]
            if not file["context"] or os.path.isfile(os.path.join(where.project, file["path"]))
        ]
        again["text"] = next(
            (file["text"] or "" for file in again["files"] if file["path"] == target["path"]), target["text"]
        )
    again["denied"] = []
    return again
