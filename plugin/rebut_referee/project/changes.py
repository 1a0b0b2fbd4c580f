"""Listing what differs from a commit, without the refresh of the index that `git diff` makes."""

from __future__ import annotations

from typing import NamedTuple

from rebut_referee.project import git, versions
from rebut_referee.project.versions import NO_BLOB, Blob


class Change(NamedTuple):
    old_path: str
    old: Blob
    path: str
    indexed: Blob
    on_disk: bool = False  # the new side is the working file, not the index's
    unmerged: bool = False


def staged_changes(project: str, base: str | None) -> list[Change]:
    return _index_against(project, base, "--ita-invisible-in-index")


def working_changes(project: str, base: str | None) -> list[Change]:
    """Tracked files, then untracked ones. A file that was edited back to its old content may be among them."""
    changes = {change.path: change for change in _index_against(project, base)}
    index = versions.indexed(project)
    for path in versions.modified(project):
        blob = index.get(path, NO_BLOB)
        changes[path] = changes.get(path, Change(path, blob, path, blob))._replace(on_disk=True, unmerged=False)
    changes = dict(sorted(changes.items()))
    for path in versions.untracked(project):
        changes[path] = changes.get(path, Change(path, NO_BLOB, path, NO_BLOB))._replace(on_disk=True)
    return list(changes.values())


def _index_against(project: str, base: str | None, *options: str) -> list[Change]:
    tree = base or git.line(project, "hash-object", "-t", "tree", "--stdin")
    fixed = ("--cached", "--raw", "--no-abbrev", "--relative", "--find-renames", "-l1000", "--ignore-submodules=dirty")
    fields = iter(git.records(project, "diff-index", *fixed, *options, tree, "--"))
    changes = []
    for summary in fields:
        old_mode, mode, old_id, blob_id, status = summary.lstrip(":").split()
        old_path = next(fields)
        path = next(fields) if status.startswith("R") else old_path
        changes.append(Change(old_path, Blob(old_mode, old_id), path, Blob(mode, blob_id), unmerged=status == "U"))
    return changes
