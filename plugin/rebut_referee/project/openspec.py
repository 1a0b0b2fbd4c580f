"""An OpenSpec change, or some of its tasks, as a target."""

from __future__ import annotations

import contextlib
import difflib
import os
import re
from typing import NamedTuple

from rebut_referee import limits
from rebut_referee.core.protocol import ArgumentRules
from rebut_referee.core.target import Target, TargetFile, TargetTask, new_target
from rebut_referee.errors import RefusalError
from rebut_referee.journal.api import active_changes, change_of, find_change
from rebut_referee.markdown.tasks import tasks
from rebut_referee.project import files, withheld
from rebut_referee.project.arguments import Word, joined
from rebut_referee.project.named import frozen_file, of_files
from rebut_referee.project.where import NoTargetError, Where
from rebut_referee.project.workspace import contents_of, store_for

BY_SCHEMA = "schema"


class _Change(NamedTuple):
    folder: str
    where: Where
    store: str | None

    @property
    def name(self) -> str:
        return os.path.basename(self.folder)

    def freeze(self, path: str, *, context: bool = False) -> TargetFile:
        """The user named the change, not wherever a link in it may lead. A file in a store has an absolute path."""
        denied = withheld.denial_patterns(self.where.project, None)
        if why := withheld.withheld_among(self.where.project, [path], denied).get(path):
            raise RefusalError(f"{path} is {why}", "move it out of the change")
        typed = self.where.typed and os.path.realpath(path) == os.path.abspath(path)
        file = frozen_file(self.where._replace(typed=typed, project=self.store or self.where.project), path)
        file["path"], file["context"] = os.path.join(self.store or "", file["path"]), context
        return file

    def context(self, paths: list[str]) -> list[TargetFile]:
        return [self.freeze(path, context=True) for path in paths[: limits.TARGET_FILES]]

    def mark(self, target: Target, task_files: list[TargetFile]) -> Target:
        target["change"], target["identity"] = self.name, f"change {self.name}"
        target["folder"] = self.folder if self.store else files.inside(self.where.project, self.folder) or ""
        target["task_files"] = [file["path"] for file in task_files]
        return target


def freeze_change(rules: ArgumentRules, words: list[Word], where: Where) -> Target | None:
    """None if the words name no change and could be another kind of target."""
    if "change" in rules["target"]:
        if not words:
            raise NoTargetError(f"the active changes are: {', '.join(_active(where)) or 'none'}")
        return _whole(_find(joined(words), where), rules.get("documents", ["proposal.md"]))
    ids = [name for word in words[1:] for name in word.text.split(",") if name]
    if not words or not all(re.fullmatch(r"\d+(\.\w+)*", name) for name in ids):
        return None
    name, active = words[0].text, []
    with contextlib.suppress(RefusalError):  # A task in words needs no store.
        active = _active(where)
    if name in active or (any("." in each for each in ids) and _looks_like_a_change(name, active)):
        return _tasks(_find(name, where), ids)
    return None


def _active(where: Where) -> list[str]:
    return active_changes(store_for(where.cwd) or where.cwd)


def _looks_like_a_change(name: str, active: list[str]) -> bool:
    """A mistyped name is refused, while "upgrade 3.12" is a task in words."""
    return "-" in name or "/" in name or bool(difflib.get_close_matches(name, active))


def _find(name: str, where: Where) -> _Change:
    path = where.file_named(name) if "/" in name else None
    folder = path and change_of(os.path.join(os.path.realpath(path), "proposal.md"))
    if folder and files.inside(where.project, folder) is not None:
        return _Change(folder, where, None)
    store = store_for(where.cwd)
    folder = folder or find_change(store or where.cwd, name)
    if files.inside(where.project, folder) is not None:
        return _Change(folder, where, None)
    if store and files.inside(store, folder) is not None:
        return _Change(os.path.realpath(folder), where, store)
    raise RefusalError(f"the change {name} lies outside the project", "start Claude Code in its workspace")


def _whole(change: _Change, wanted: list[str] | str) -> Target:
    contents = contents_of(change.folder)
    if wanted == BY_SCHEMA:
        documents = contents.documents or contents.specs
        if not documents:
            raise RefusalError(f"the change {change.name} has no planning document yet", "write one first")
    else:
        documents = [os.path.join(change.folder, name) for name in wanted]
        for name, path in zip(wanted, documents):
            if not os.path.isfile(path):
                raise RefusalError(f"the change {change.name} has no {name}", f"it needs {' and '.join(wanted)}")
    if len(documents) > limits.TARGET_FILES:
        raise RefusalError(f"the change {change.name} has more than {limits.TARGET_FILES} documents", "split it")
    frozen = [change.freeze(path) for path in documents]
    frozen += change.context([path for path in contents.specs if path not in documents])
    task_files = change.context(contents.task_files)
    target = of_files("change", frozen, _listed(task_files))
    target["label"] = change.name
    return change.mark(target, task_files)


def _tasks(change: _Change, ids: list[str]) -> Target:
    contents = contents_of(change.folder)
    task_files = change.context(contents.task_files)
    if not task_files:
        raise RefusalError(f"the change {change.name} has no task file", "write its tasks first")
    known = [task for task in _listed(task_files) if task["id"]]
    hint = f"its open tasks are: {', '.join(task['id'] or '' for task in known if not task['done']) or 'none'}"
    if not ids:
        raise RefusalError(f"the change {change.name} has no task named", hint)
    chosen = []
    for name in dict.fromkeys(ids):
        numbered = [task for task in known if task["id"] == name]
        if not numbered:
            raise RefusalError(f"the change {change.name} has no task {name}", hint)
        if len(numbered) > 1:
            raise RefusalError(f"the change {change.name} has {len(numbered)} tasks numbered {name}", "renumber them")
        chosen += numbered
    text = "\n".join(f"{task['id']} {task['text']}" for task in chosen)
    frozen = task_files + change.context(contents.documents)
    target = new_target("tasks", " ".join([change.name, *ids]), files=frozen, text=text)
    target["tasks"] = chosen
    return change.mark(target, task_files)


def _listed(task_files: list[TargetFile]) -> list[TargetTask]:
    found = (task for file in task_files for task in tasks(file["text"] or ""))
    return [{"id": task.id, "text": task.text, "done": task.done} for task in found]
