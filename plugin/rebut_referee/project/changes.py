"""Listing what differs from a commit, without the refresh of the index that `git diff` makes."""

from __future__ import annotations

import os
from typing import NamedTuple

from rebut_referee.project import git, versions
from rebut_referee.project.versions import NO_BLOB, REPOSITORY, Blob

_LISTING = ("--raw", "--no-abbrev", "--find-renames", "-l1000", "--ignore-submodules=dirty")


class Change(NamedTuple):
    """Paths start at the repository's root."""

    old_path: str
    old: Blob
    path: str
    stored: Blob
    """The new side, as the index or the head has it."""
    on_disk: bool = False  # the new side is the working file, not the stored one
    unmerged: bool = False


def committed_changes(root: str, base: str | None, head: str, pathspecs: list[str]) -> list[Change]:
    return _parsed(git.records(root, "diff-tree", "-r", *_LISTING, _tree(root, base), head, "--", *pathspecs))


def staged_changes(root: str, base: str | None, pathspecs: list[str]) -> list[Change]:
    return _index_against(root, base, pathspecs, "--ita-invisible-in-index")


def working_changes(root: str, base: str | None, pathspecs: list[str]) -> list[Change]:
    """Tracked files and untracked ones. A file that was edited back to its old content may be among them."""
    changes = {change.path: change for change in _index_against(root, base, pathspecs)}
    index = versions.indexed(root, *pathspecs)
    submodules = [path for path, blob in index.items() if blob.mode == REPOSITORY and _is_dirty(root, path)]
    for path in (*versions.modified(root, *pathspecs), *submodules):
        blob = index.get(path, NO_BLOB)
        changes[path] = changes.get(path, Change(path, blob, path, blob))._replace(on_disk=True, unmerged=False)
    for path in versions.untracked(root, *pathspecs):
        changes[path] = changes.get(path, Change(path, NO_BLOB, path, NO_BLOB))._replace(on_disk=True)
    return [change for _, change in sorted(changes.items())]


def _is_dirty(root: str, submodule: str) -> bool:
    """Asked from inside it, so that its own filters are switched off too."""
    folder = os.path.join(root, submodule)
    state = git.state(folder) if os.path.exists(os.path.join(folder, ".git")) else None
    return bool(state and state["dirty"])


def _tree(root: str, commit: str | None) -> str:
    return commit or git.line(root, "hash-object", "-t", "tree", "--stdin")


def _index_against(root: str, base: str | None, pathspecs: list[str], *options: str) -> list[Change]:
    return _parsed(
        git.records(root, "diff-index", "--cached", *_LISTING, *options, _tree(root, base), "--", *pathspecs)
    )


def _parsed(records: list[str]) -> list[Change]:
    fields = iter(records)
    changes = []
    for summary in fields:
        old_mode, mode, old_id, blob_id, status = summary.lstrip(":").split()
        old_path = next(fields)
        path = next(fields) if status.startswith("R") else old_path
        changes.append(Change(old_path, Blob(old_mode, old_id), path, Blob(mode, blob_id), unmerged=status == "U"))
    return changes
