"""An OpenSpec change, or some of its tasks, as a target."""

from __future__ import annotations

import difflib
import glob
import os
import re

from rebut_referee import limits
from rebut_referee.core.data import Json
from rebut_referee.core.target import Target, TargetFile, TargetTask, new_target
from rebut_referee.errors import RefusalError
from rebut_referee.journal.api import active_changes, change_of, find_change
from rebut_referee.markdown.tasks import tasks
from rebut_referee.project import files
from rebut_referee.project.arguments import Word, joined
from rebut_referee.project.named import frozen_file, of_files
from rebut_referee.project.where import NoTargetError, Where


def freeze_change(rules: Json, words: list[Word], where: Where) -> Target | None:
    """None if the words name no change and could be another kind of target."""
    if "change" in rules["target"]:
        if not words:
            raise NoTargetError(f"the active changes are: {', '.join(active_changes(where.cwd)) or 'none'}")
        return _whole(_folder(joined(words), where), rules.get("documents", ["proposal.md"]), where)
    ids = [name for word in words[1:] for name in word.text.split(",") if name]
    if not words or not all(re.fullmatch(r"\d+(\.\w+)*", name) for name in ids):
        return None
    name, active = words[0].text, active_changes(where.cwd)
    if name in active or (any("." in each for each in ids) and _looks_like_a_change(name, active)):
        return _tasks(_folder(name, where), ids, where)
    return None


def _looks_like_a_change(name: str, active: list[str]) -> bool:
    """A mistyped name is refused, while "upgrade 3.12" is a task in words."""
    return "-" in name or "/" in name or bool(difflib.get_close_matches(name, active))


def _folder(name: str, where: Where) -> str:
    path = where.file_named(name) if "/" in name else None
    folder = (path and change_of(os.path.join(os.path.realpath(path), "proposal.md"))) or find_change(where.cwd, name)
    if files.inside(where.project, folder) is None:
        raise RefusalError(f"the change {name} lies outside the project", "start Claude Code in its workspace")
    return folder


def _whole(folder: str, documents: list[str], where: Where) -> Target:
    for name in documents:
        if not os.path.isfile(os.path.join(folder, name)):
            raise RefusalError(
                f"the change {os.path.basename(folder)} has no {name}", f"it needs {' and '.join(documents)}"
            )
    specs = sorted(glob.glob(os.path.join(glob.escape(folder), "specs", "**", "*.md"), recursive=True))
    frozen = [_document(where, os.path.join(folder, name)) for name in documents] + _context(where, specs)
    listed = _context(where, [os.path.join(folder, "tasks.md")])
    target = of_files("change", frozen, _listed(listed[0]) if listed else [])
    target["label"] = os.path.basename(folder)
    return _of_change(target, folder, where)


def _tasks(folder: str, ids: list[str], where: Where) -> Target:
    task_list = _document(where, os.path.join(folder, "tasks.md"), context=True)
    known = {task["id"]: task for task in _listed(task_list) if task["id"]}
    hint = f"its open tasks are: {', '.join(name for name, task in known.items() if not task['done']) or 'none'}"
    if unknown := [name for name in ids if name not in known] or ([] if ids else ["named"]):
        raise RefusalError(f"the change {os.path.basename(folder)} has no task {unknown[0]}", hint)
    chosen = [known[name] for name in dict.fromkeys(ids)]
    frozen = [
        task_list,
        *_context(where, [os.path.join(folder, name) for name in ("proposal.md", "design.md")]),
    ]
    text = "\n".join(f"{task['id']} {task['text']}" for task in chosen)
    label = " ".join([os.path.basename(folder), *ids])
    target = new_target("tasks", label, files=frozen, text=text)
    target["tasks"] = chosen
    return _of_change(target, folder, where)


def _of_change(target: Target, folder: str, where: Where) -> Target:
    name = os.path.basename(folder)
    target["change"], target["identity"] = name, f"change {name}"
    target["folder"] = files.inside(where.project, folder) or ""
    return target


def _listed(task_list: TargetFile) -> list[TargetTask]:
    return [{"id": task.id, "text": task.text, "done": task.done} for task in tasks(task_list["text"] or "")]


def _document(where: Where, path: str, *, context: bool = False) -> TargetFile:
    """The user named the change, not wherever a link in it may lead."""
    typed = where.typed and os.path.realpath(path) == os.path.abspath(path)
    return frozen_file(where._replace(typed=typed), path, context=context)


def _context(where: Where, paths: list[str]) -> list[TargetFile]:
    return [_document(where, path, context=True) for path in paths[: limits.TARGET_FILES] if os.path.isfile(path)]
