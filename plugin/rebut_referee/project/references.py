"""A plan or an OpenSpec change that an option names, for seats to hold the target against."""

from __future__ import annotations

import os

from rebut_referee import limits
from rebut_referee.core.pages import lines_of
from rebut_referee.core.protocol import ArgumentRules
from rebut_referee.core.target import Target, TargetFile, new_file
from rebut_referee.errors import RefusalError
from rebut_referee.project import files, slips
from rebut_referee.project.arguments import Word
from rebut_referee.project.named import frozen_file
from rebut_referee.project.openspec import freeze_change
from rebut_referee.project.where import Where
from rebut_referee.project.withheld import why_withheld

_A_CHANGE: ArgumentRules = {"hint": "", "target": ["change"], "options": {}, "documents": "schema"}
_ROOM = limits.BRIEF_CHARACTERS // 2


def freeze_reference(where: Where, name: str, target: Target) -> list[TargetFile]:
    frozen = _named(where, name, target)
    for file in frozen:
        if why := why_withheld(where.project, target, file["path"]):
            raise RefusalError(f"{file['path']} is {why}", "name a plan, or an OpenSpec change")
    size = sum(len((file["text"] or "").strip()) for file in frozen)
    if not 0 < size <= _ROOM:
        fault = f"is longer than {_ROOM:,} characters" if size else "is empty"
        raise RefusalError(f"{name} {fault}", "name the one file that holds the plan")
    return frozen


def numbered(frozen: list[TargetFile]) -> str:
    """As a brief shows it, so that it can be quoted."""
    lines = []
    for file in frozen:
        lines.append(f"File: {file['path']}")
        lines += [f"{number}| {line}" for number, line in enumerate(lines_of(file["text"] or ""), start=1)]
    return "\n".join(lines)


def _named(where: Where, name: str, target: Target) -> list[TargetFile]:
    path = where.file_named(name)
    if path and os.path.isfile(path):
        # Plan mode keeps its plans outside the project.
        if where.typed and files.inside(where.project, path) is None:
            return [new_file(os.path.realpath(path), files.read_text(path))]
        return [frozen_file(where, path)]
    # A change under review that is not checked out may bring its own plan.
    brought = [file for file in target["files"] if file["path"] == os.path.normpath(name) and file["text"]]
    if brought:
        return [new_file(brought[0]["path"], brought[0]["text"])]
    if not path and os.path.splitext(name)[1].lower() in (".md", ".txt", ".rst"):
        raise slips.missing(where, name, asks=False)
    change = freeze_change(_A_CHANGE, [Word(name, "")], where)
    if change is None:
        return []
    frozen = {file["path"]: file for file in change["files"]}
    for listed in change["task_files"]:
        frozen.setdefault(listed, new_file(listed, files.read_text(os.path.join(where.project, listed))))
    return list(frozen.values())
