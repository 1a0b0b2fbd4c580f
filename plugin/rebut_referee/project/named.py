"""Files that were named, as a target."""

from __future__ import annotations

import os
import posixpath

from rebut_referee import limits
from rebut_referee.core.target import (
    Kind,
    LeftOut,
    Selector,
    Target,
    TargetFile,
    TargetTask,
    new_file,
    new_source,
    new_target,
)
from rebut_referee.errors import EmptyTargetError, RefusalError
from rebut_referee.project import files, git, pathspecs, versions, withheld
from rebut_referee.project.skipping import OUR_OUTPUT, Screen, is_our_output, nothing_to_read, readable_text
from rebut_referee.project.versions import ABSENT, Version
from rebut_referee.project.where import Where
from rebut_referee.text import counted


def frozen_file(where: Where, absolute: str, *, context: bool = False) -> TargetFile:
    """One file, exactly. Only the user may name one that is withheld or that git ignores."""
    path = _allowed_path(where, absolute)
    refuse_link_to_withheld(where, absolute)
    if not where.typed:
        denied = withheld.denial_patterns(where.project, None)
        if why := withheld.withheld_among(where.project, [absolute], denied).get(absolute):
            raise RefusalError(f"{path} is {why}", "the user can name it by typing the command")
    return new_file(path, files.read_text(os.path.join(where.project, path)), context=context)


def refuse_link_to_withheld(where: Where, absolute: str) -> None:
    """Whoever types `plan.md` has not chosen to show the secret that it leads to."""
    if os.path.islink(absolute) and not withheld.has_secret_name(absolute):
        denied = withheld.denial_patterns(where.project, None)
        if why := withheld.withheld_among(where.project, [absolute], denied).get(absolute):
            name = os.path.basename(absolute)
            raise RefusalError(f"{name} is a link to a file that is {why}", "to have that reviewed, name it itself")


def freeze_paths(where: Where, selectors: list[Selector]) -> Target:
    """A file that is named is read even if a folder's would be skipped. A secret is read only if it is named alone."""
    project = where.project
    named = [each["path"] for each in selectors if os.path.isfile(os.path.join(project, each["path"]))]
    named = [_allowed_path(where, os.path.join(project, path)) for path in dict.fromkeys(named)]
    groups = [each for each in selectors if each["path"] not in named]
    if len(named) == 1 and not groups:
        target = of_files("file", [frozen_file(where, named[0])])
    else:
        frozen, left_out = _read_many(where, named, pathspecs.files_under(project, groups) if groups else [])
        if not frozen:
            label = ", ".join(map(pathspecs.spelt, selectors))
            raise nothing_to_read(label, left_out) if left_out else EmptyTargetError(f"{label} holds no files")
        target = of_files("files", frozen)
        target["left_out"] = left_out
    _narrow(target, pathspecs.ranges_by_path(selectors))
    if groups or any(each["lines"] for each in selectors):
        names = sorted(set(map(pathspecs.spelt, selectors)))
        target["label"] = names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1} more"
        target["identity"] = " ".join(names)
    target["source"] = new_source("paths", paths=selectors)
    return target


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
    _refuse_oversize(label, sum(len(text.encode("utf-8", "replace")) for text in frozen))


def _refuse_oversize(label: str, size: int) -> None:
    if size > limits.TARGET_BYTES:
        raise RefusalError(f"{label} is larger than {limits.TARGET_BYTES:,} bytes", "name less at a time")


def _allowed_path(where: Where, absolute: str) -> str:
    path = files.inside(where.project, absolute)
    if path is None:
        raise RefusalError(f"{absolute} is outside the project", "copy it into the project")
    if not where.typed and (".git" in path.split("/") or git.is_ignored(where.project, path)):
        raise RefusalError(f"{path} is ignored by git", "the user can name it by typing the command")
    return path


def _read_many(where: Where, named: list[str], found: list[str]) -> tuple[list[TargetFile], list[LeftOut]]:
    project = where.project
    if len(found) > limits.CHANGED_PATHS:
        raise RefusalError(f"more than {limits.CHANGED_PATHS:,} files are named", "name less at a time")
    root = git.root_of(project) or project
    paths = {path: os.path.relpath(os.path.join(project, path), root) for path in (*named, *found)}
    screen = Screen(where, root, list(paths.values()), None, withheld.denial_patterns(project, None))
    tracked = versions.indexed(root) if git.root_of(project) else {}
    frozen, left_out, size = [], [], 0
    for path, inner in paths.items():
        version = versions.on_disk(root, inner)
        verdict = screen.verdict(Version(inner, ABSENT), version, tracked=inner in tracked, named=path in named)
        if is_our_output(os.path.join(root, inner)):
            left_out.append(screen.left_out(inner, OUR_OUTPUT))
        elif verdict:
            left_out.append(verdict)
        elif version.mode != ABSENT:
            frozen.append(new_file(screen.shown(inner), readable_text(version)))
            size += len(version.data or b"")
            _refuse_oversize("what is named", size)
        if len(frozen) > limits.TARGET_FILES:
            raise RefusalError(f"more than {limits.TARGET_FILES:,} files are named", "name less at a time")
    return frozen, left_out


def _narrow(target: Target, ranges: dict[str, list[list[int]]]) -> None:
    for file in target["files"]:
        count = len((file["text"] or "").removesuffix("\n").split("\n"))
        for first, last in ranges.get(file["path"], []):
            if first > count:
                raise RefusalError(f"{file['path']} has only {counted(count, 'line')}", "name lines that it has")
            file["ranges"].append([first, min(last, count)])
