"""Tell whether a target is still what was frozen."""

from __future__ import annotations

import os
import posixpath

from rebut_referee.core.target import Source, Target, TargetFile
from rebut_referee.errors import RefusalError
from rebut_referee.markdown.tasks import tasks
from rebut_referee.project import files, git, revisions, where
from rebut_referee.project.diffs import diff_between
from rebut_referee.project.named import freeze_paths


def changed_since(project: str, target: Target, ours: dict[str, str | None]) -> list[str]:
    """The paths where the target is no longer what was frozen. `ours` has the texts that the referee wrote."""
    source = target["source"]
    if target["kind"] == "tasks":
        return _reworded(project, target)
    if source is None or target["kind"] == "file":
        suspects = [
            file["path"]
            for file in target["files"]
            if not file["context"] and not _holds(project, file["path"], file["text"])
        ]
    elif source["of"] == "revisions":
        return _moved(project, target, source)
    elif source["of"] == "pull":
        return []  # Only a fetch could tell, and the referee makes none.
    else:
        suspects = _differing(project, target, source)
    return [path for path in suspects if path not in ours or not _holds(project, path, ours[path])]


def _reworded(project: str, target: Target) -> list[str]:
    """The task list, if one of the chosen tasks no longer stands in it as it did. Ticks and other tasks may change."""
    path = target["files"][0]["path"]
    try:
        standing = {(task.id, task.text) for task in tasks(files.read_text(os.path.join(project, path)))}
    except RefusalError:
        return [path]
    return [] if all((task["id"], task["text"]) in standing for task in target["tasks"]) else [path]


def _moved(project: str, target: Target, source: Source) -> list[str]:
    left, dots, right = revisions.split_range(source["head"] or "HEAD")
    now = git.commit_of(project, right if dots else left)
    return [] if now == target["head"] else [target["branch"] or target["label"]]


@git.settled()
def _differing(project: str, target: Target, source: Source) -> list[str]:
    place = where.Where(project, project)
    ends = revisions.Ends(target["base"], target["head"], target["rules_from"], target["branch"], target["label"], "")
    try:
        now = freeze_paths(place, source["paths"]) if source["of"] == "paths" else diff_between(place, source, ends)
    except RefusalError:
        return target["paths"]
    changed = {path for path, _ in _texts(target["files"]).items() ^ _texts(now["files"]).items()}
    changed |= {each["path"] for each in now["left_out"] if each["unreviewed"]}
    changed -= {each["path"] for each in target["left_out"]}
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
