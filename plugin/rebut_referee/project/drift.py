"""Tell whether a target is still what was frozen."""

from __future__ import annotations

import os
import posixpath

from rebut_referee.core.target import Source, Target, TargetFile
from rebut_referee.errors import EmptyTargetError, RefusalError
from rebut_referee.project import files, git
from rebut_referee.project.diffs import diff_since


def changed_since(project: str, target: Target, ours: dict[str, str | None]) -> list[str]:
    """The paths where the target is no longer what was frozen. `ours` has the texts that the referee wrote."""
    source = target["source"]
    if source is None:
        suspects = [
            file["path"]
            for file in target["files"]
            if not file["context"] and not _holds(project, file["path"], file["text"])
        ]
    elif source["of"] == "revisions":
        moved = git.commit_of(project, source["head"] or "HEAD") != target["head"]
        return [source["head"] or "HEAD"] if moved else []
    else:
        suspects = _in_diff(project, target, source)
    return [path for path in suspects if path not in ours or not _holds(project, path, ours[path])]


def _in_diff(project: str, target: Target, source: Source) -> list[str]:
    try:
        now = diff_since(project, target["base"], staged=source["of"] == "index")
    except EmptyTargetError:
        return target["paths"]
    before, after = _texts(target["files"]), _texts(now["files"])
    changed = {path for path, _ in before.items() ^ after.items()}
    changed |= {each["path"] for each in now["left_out"] if each["unreviewed"]}
    changed -= {each["path"] for each in target["left_out"] if each["unreviewed"]}
    return sorted(path for path in changed if not _is_journal(path))


def _texts(frozen: list[TargetFile]) -> dict[str, str | None]:
    return {file["path"]: file["text"] for file in frozen}


def _is_journal(path: str) -> bool:
    return posixpath.basename(path) == "journal.jsonl" and "/openspec/changes/" in f"/{path}"


def _holds(project: str, path: str, text: str | None) -> bool:
    absolute = os.path.join(project, path)
    if not os.path.lexists(absolute):
        return text is None
    # A plan lies outside the project, and is known by its absolute path.
    if not os.path.isabs(path) and files.inside(project, path) != path:
        return False
    try:
        return files.read_text(absolute) == text
    except RefusalError:
        return False
