"""Files that were named, as a target."""

from __future__ import annotations

import os
import posixpath

from rebut_referee import limits
from rebut_referee.core.target import Kind, Target, TargetFile, TargetTask, new_file, new_target
from rebut_referee.errors import EmptyTargetError, RefusalError
from rebut_referee.project import files, git
from rebut_referee.project.where import Where
from rebut_referee.text import counted


def frozen_file(where: Where, absolute: str, *, context: bool = False) -> TargetFile:
    path = files.inside(where.project, absolute)
    if path is None:
        raise RefusalError(f"{absolute} is outside the project", "copy it into the project")
    if not where.typed and (".git" in path.split("/") or git.is_ignored(where.project, path)):
        raise RefusalError(f"{path} is ignored by git", "the user can name it by typing the command")
    return new_file(path, files.read_text(os.path.join(where.project, path)), context=context)


def of_files(kind: Kind, frozen: list[TargetFile], tasks: list[TargetTask] | None = None) -> Target:
    named = [file for file in frozen if not file.get("context")]
    label = named[0]["path"] if len(named) == 1 else f"{named[0]['path']} and {counted(len(named) - 1, 'more file')}"
    check_size(label, [file["text"] or "" for file in named], [file["text"] or "" for file in frozen])
    target = new_target(kind, label, files=frozen)
    target["tasks"] = tasks or []
    target["folder"] = posixpath.dirname(named[0]["path"])
    target["identity"] = " ".join(sorted(target["paths"]))
    if len(named) == 1:
        target["path"], target["text"] = named[0]["path"], named[0]["text"] or ""
    return target


def check_size(label: str, reviewed: list[str], frozen: list[str]) -> None:
    if not any(text.replace("\ufeff", "").strip() for text in reviewed):
        raise EmptyTargetError(f"{label} is empty, so nothing was reviewed")
    refuse_oversize(label, sum(len(text.encode("utf-8", "replace")) for text in frozen))


def refuse_oversize(label: str, size: int) -> None:
    if size > limits.TARGET_BYTES:
        raise RefusalError(f"{label} is larger than {limits.TARGET_BYTES:,} bytes", "review it in parts")
