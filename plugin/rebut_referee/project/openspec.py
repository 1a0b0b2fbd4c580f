"""An OpenSpec change, or some of its tasks, as a target."""

from __future__ import annotations

import glob
import os
import re

from rebut_referee import limits
from rebut_referee.core.data import Json
from rebut_referee.errors import RefusalError
from rebut_referee.journal.api import active_changes, change_of, find_change
from rebut_referee.markdown.tasks import tasks
from rebut_referee.project import files
from rebut_referee.project.arguments import Word, joined
from rebut_referee.project.targets import NoTargetError, Where, frozen_file, of_files, target


def freeze_change(rules: Json, words: list[Word], where: Where) -> Json | None:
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
    from difflib import get_close_matches

    return "-" in name or "/" in name or bool(get_close_matches(name, active))


def _folder(name: str, where: Where) -> str:
    path = where.file_named(name) if "/" in name else None
    folder = (path and change_of(os.path.join(os.path.realpath(path), "proposal.md"))) or find_change(where.cwd, name)
    if files.inside(where.project, folder) is None:
        raise RefusalError(f"the change {name} lies outside the project", "start Claude Code in its workspace")
    return folder


def _whole(folder: str, documents: list[str], where: Where) -> Json:
    for name in documents:
        if not os.path.isfile(os.path.join(folder, name)):
            raise RefusalError(
                f"the change {os.path.basename(folder)} has no {name}", f"it needs {' and '.join(documents)}"
            )
    specs = sorted(glob.glob(os.path.join(glob.escape(folder), "specs", "**", "*.md"), recursive=True))
    frozen = [_document(where, os.path.join(folder, name)) for name in documents] + _context(where, specs)
    listed = _context(where, [os.path.join(folder, "tasks.md")])
    found = _listed(listed[0]["text"]) if listed else []
    return of_files("change", frozen, label=os.path.basename(folder), tasks=found, **_names(folder, where))


def _tasks(folder: str, ids: list[str], where: Where) -> Json:
    task_list = _document(where, os.path.join(folder, "tasks.md"))
    known = {task["id"]: task for task in _listed(task_list["text"]) if task["id"]}
    hint = f"its open tasks are: {', '.join(name for name, task in known.items() if not task['done']) or 'none'}"
    if unknown := [name for name in ids if name not in known] or ([] if ids else ["named"]):
        raise RefusalError(f"the change {os.path.basename(folder)} has no task {unknown[0]}", hint)
    chosen = [known[name] for name in dict.fromkeys(ids)]
    frozen = [
        {**task_list, "context": True},
        *_context(where, [os.path.join(folder, name) for name in ("proposal.md", "design.md")]),
    ]
    text = "\n".join(f"{task['id']} {task['text']}" for task in chosen)
    label = " ".join([os.path.basename(folder), *ids])
    return target("tasks", label, files=frozen, text=text, tasks=chosen, **_names(folder, where))


def _names(folder: str, where: Where) -> Json:
    name = os.path.basename(folder)
    return {"change": name, "identity": f"change {name}", "folder": files.inside(where.project, folder)}


def _listed(text: str) -> list[Json]:
    return [{"id": task.id, "text": task.text, "done": task.done} for task in tasks(text)]


def _document(where: Where, path: str) -> Json:
    """The user named the change, not wherever a link in it may lead."""
    return frozen_file(where._replace(typed=where.typed and os.path.realpath(path) == os.path.abspath(path)), path)


def _context(where: Where, paths: list[str]) -> list[Json]:
    return [
        {**_document(where, path), "context": True} for path in paths[: limits.TARGET_FILES] if os.path.isfile(path)
    ]
