"""What is under review, as it was frozen when the run opened."""

from __future__ import annotations

from typing import Literal, cast

from rebut_referee.core.data import Json, NotRequired, TypedDict

Kind = Literal["file", "files", "plan", "change", "tasks", "diff", "text", "nothing"]

UNNAMED = "target"
"""Stands for a path where the text has no file."""


class TargetFile(TypedDict):
    path: str
    text: str | None
    """None if the change deletes the file."""
    context: bool
    """It is there to be quoted, and is not itself under review."""
    ranges: list[list[int]]
    """The first and last of each stretch of lines that was named. With none, all of the file was."""
    old: NotRequired[str | None]
    """Only a file of a diff has an old side. None if the change adds the file."""


class Patch(TypedDict):
    """Where one file's change stands in the text of a diff, and how large it is."""

    path: str
    old_path: str
    first: int
    last: int
    changed: int
    characters: int


class LeftOut(TypedDict):
    path: str
    why: str
    unreviewed: bool
    """False for what may be skipped, such as a binary or a lock file."""


class TargetTask(TypedDict):
    id: str | None
    text: str
    done: bool


class Selector(TypedDict):
    """A file, a folder or a glob that was named."""

    path: str
    pathspec: str
    lines: list[int] | None


SourceKind = Literal["checkout", "index", "revisions", "pull", "paths"]


class Source(TypedDict):
    """How a target was asked for, so that it can be frozen again."""

    of: SourceKind
    base: str | None
    """What the checkout is compared with. None is the default branch."""
    head: str | None
    """The commit, branch or range; or the pull request's number or address."""
    paths: list[Selector]
    rules: Literal["base", "checkout"]


class Rules(TypedDict):
    """One of the team's files of rules, such as REVIEW.md."""

    path: str
    text: str
    cut: bool


class Target(TypedDict):
    kind: Kind
    label: str
    identity: str
    """The same for the same branch, pull request or paths, however they were typed."""
    text: str
    """A diff, a question, or the text of the only file."""
    path: str | None
    """The only file, if there is just one."""
    paths: list[str]
    folder: str
    files: list[TargetFile]
    patches: list[Patch]
    left_out: list[LeftOut]
    change: str | None
    tasks: list[TargetTask]
    task_files: list[str]
    base: str | None
    head: str | None
    branch: str | None
    dirty: bool | None
    source: Source | None
    rules_from: str | None
    """The commit whose rules govern the review, or None if the checkout's do."""
    rules: list[Rules]
    denied: list[str]
    """What the `Read` deny rules forbid, as gitignore patterns from the root of the disk."""
    secrets: list[str]
    """The checkout's secret files, in the target or not; and, ending in "/", folders where any may lie."""
    copy: str | None
    """Where seats read the project, if the head under review is not the checkout."""


def new_target(kind: Kind, label: str, *, text: str = "", files: list[TargetFile] | None = None) -> Target:
    return {
        "kind": kind,
        "label": label,
        "identity": f"{kind} {label}",
        "text": text,
        "path": None,
        "paths": [file["path"] for file in files or [] if not file.get("context")],
        "folder": "",
        "files": files or [],
        "patches": [],
        "left_out": [],
        "change": None,
        "tasks": [],
        "task_files": [],
        "base": None,
        "head": None,
        "branch": None,
        "dirty": None,
        "source": None,
        "rules_from": None,
        "rules": [],
        "denied": [],
        "secrets": [],
        "copy": None,
    }


def new_file(path: str, text: str | None, *, context: bool = False) -> TargetFile:
    return {"path": path, "text": text, "context": context, "ranges": []}


def new_source(
    of: SourceKind, *, base: str | None = None, head: str | None = None, paths: list[Selector] | None = None
) -> Source:
    return {"of": of, "base": base, "head": head, "paths": paths or [], "rules": "base"}


def upgraded_target(stored: Json) -> Target:
    """A target from a run log of version 1, in today's form."""
    target = cast(Target, {**new_target(stored["kind"], stored["label"]), **stored})
    target["files"] = [cast(TargetFile, {**new_file("", None), **file}) for file in stored["files"]]
    target["left_out"] = [
        {"path": each["path"], "why": each["why"], "unreviewed": each["why"] != "binary"} for each in stored["left_out"]
    ]
    if target["change"]:
        target["task_files"] = [f"{target['folder']}/tasks.md"]
    if target["kind"] == "diff" and target["paths"]:
        staged = target["label"] == "the staged changes"
        target["source"] = new_source("index") if staged else new_source("checkout", base=target["base"])
        place = f"branch {target['branch']}" if target["branch"] else f"commit {target['head']}"
        target["identity"] = f"staged on {place}" if staged else place
    if target["kind"] == "diff" and not target["patches"]:
        target["patches"] = indexed_patches([(UNNAMED, UNNAMED, target["text"])])
    return target


def indexed_patches(texts: list[tuple[str, str, str]]) -> list[Patch]:
    """From the old path, the path and the text of each patch, in the order of the diff."""
    patches: list[Patch] = []
    last = 0
    for old_path, path, text in texts:
        first, last = last + 1, last + text.removesuffix("\n").count("\n") + 1
        hunks = text[text.find("\n@@") :]
        changed = hunks.count("\n+") + hunks.count("\n-")
        patches.append(
            Patch(path=path, old_path=old_path, first=first, last=last, changed=changed, characters=len(text))
        )
    return patches
