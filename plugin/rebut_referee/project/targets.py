"""Find what the arguments name, and freeze it."""

from __future__ import annotations

import os
import posixpath
import re
from typing import NamedTuple

from rebut_referee import limits
from rebut_referee.core.chance import token
from rebut_referee.core.data import Json
from rebut_referee.errors import EmptyTargetError, RefusalError
from rebut_referee.project import files, git
from rebut_referee.project.arguments import Arguments, Word, joined, unquoted
from rebut_referee.text import counted, one_line

_LOOKS_LIKE_A_PATH = r"@?(?!\w+://)[\w.~/\\-]*(?:[/\\][\w.-]+|\w)\.[A-Za-z]\w{0,7}"


class NoTargetError(RefusalError):
    """Nothing was named, so a host that can ask the user should."""


class Where(NamedTuple):
    project: str
    cwd: str
    typed: bool = True
    """Whether the user wrote the arguments. Only then may they name a file that git ignores."""
    plan: str | None = None
    stdin: str | None = None

    def file_named(self, raw: str) -> str | None:
        spelt = unquoted(raw)
        names = dict.fromkeys(
            [raw, spelt, unquoted(spelt.removeprefix("@")), spelt.removeprefix("@").replace("\\ ", " ")]
        )
        paths = (
            os.path.join(base, os.path.expanduser(name))
            for name in names
            if name and "\0" not in name
            for base in (self.cwd, self.project)
        )
        return next((path for path in paths if os.path.exists(path)), None)


def target(kind: str, label: str, **known: object) -> Json:
    frozen: Json = {
        "kind": kind,
        "label": label,
        "files": [],
        "text": "",
        "left_out": [],
        "tasks": [],
        "folder": "",
        **dict.fromkeys(("path", "base", "branch", "dirty", "head", "change")),
        "identity": f"{kind} {label}",
        **known,
    }
    return {**frozen, "paths": [file["path"] for file in frozen["files"] if not file.get("context")]}


def freeze(rules: Json, arguments: Arguments, where: Where) -> tuple[Json, str]:
    """The target, and whatever else the user wrote."""
    kinds, words, options = rules["target"], arguments.words, arguments.options
    if where.stdin is not None:
        return _piped(where.stdin, kinds), joined(words)
    if "diff" in kinds and ("diff" in options or "staged" in options):
        if options.get("diff") == "" and len(words) == 1 and git.commit_of(where.project, words[0].text):
            raise RefusalError(f"{words[0].text} is a revision, not a question", f"write --diff={words[0].text}")
        return _diff(where.project, options.get("diff") or None, staged="staged" in options), joined(words)
    if "run" in kinds and "run" in options:
        from rebut_referee.project.earlier import earlier_work

        return _text(earlier_work(where.project, options["run"]), f"run {options['run']}"), joined(words)
    if {"change", "tasks"} & set(kinds):
        from rebut_referee.project.openspec import freeze_change

        if change := freeze_change(rules, words, where):
            return change, ""
    return _named(rules, words, where) if words else (_unnamed(rules, where), "")


def frozen_file(where: Where, absolute: str) -> Json:
    path = files.inside(where.project, absolute)
    if path is None:
        raise RefusalError(f"{absolute} is outside the project", "copy it into the project")
    if not where.typed and (".git" in path.split("/") or git.is_ignored(where.project, path)):
        raise RefusalError(f"{path} is ignored by git", "the user can name it by typing the command")
    return {"path": path, "text": files.read_text(os.path.join(where.project, path))}


def of_files(kind: str, frozen: list[Json], **known: object) -> Json:
    named = [file for file in frozen if not file.get("context")]
    label = named[0]["path"] if len(named) == 1 else f"{named[0]['path']} and {counted(len(named) - 1, 'more file')}"
    _check_size(label, [file["text"] for file in named], [file["text"] for file in frozen])
    only = {"path": named[0]["path"], "text": named[0]["text"]} if len(named) == 1 else {}
    identity = " ".join(sorted(file["path"] for file in named))
    return (
        target(kind, label, files=frozen, folder=posixpath.dirname(named[0]["path"]), identity=identity, **only) | known
    )


def _named(rules: Json, words: list[Word], where: Where) -> tuple[Json, str]:
    kinds, text = rules["target"], joined(words)
    if (
        {"file", "files"} & set(kinds)
        and (whole := where.file_named(text))
        and (os.path.isfile(whole) or "text" not in kinds or len(words) == 1)
    ):
        if where.plan and os.path.realpath(whole) == where.plan:
            return _unnamed(rules, where), ""
        return of_files("file", [frozen_file(where, whole)]), ""
    if "files" in kinds:
        found = [where.file_named(word.raw.rstrip(",;:?")) for word in words]
        paths = list(dict.fromkeys(path for path in found if path and os.path.isfile(path)))
        if len(paths) > limits.TARGET_FILES:
            raise RefusalError(f"more than {limits.TARGET_FILES} files are named", "review them in parts")
        others = [word for word, path in zip(words, found) if path not in paths]
        _refuse_slips(others)
        if paths:
            refuse_oversize("what is named", sum(map(os.path.getsize, paths)))
            frozen = {file["path"]: file for file in (frozen_file(where, path) for path in paths)}
            return of_files("files", list(frozen.values())), text if others else ""
    if "text" not in kinds:
        no_bar = "after_bar" in rules and where.file_named(words[0].raw)
        hint = "put a | after the file" if no_bar else "give its path from the project's root"
        raise RefusalError(f"{one_line(text, 200)} does not exist", hint)
    _refuse_slips(words)
    return _text(text, one_line(text, 60)), ""


def _refuse_slips(words: list[Word]) -> None:
    """A mistyped path or option must not be reviewed as if it were a question."""
    if words and words[0].raw.startswith("--") and len(words) <= 2:
        raise RefusalError(f"unknown option {one_line(words[0].raw, 60)}")
    if words and all(len(word.text) < 300 and re.fullmatch(_LOOKS_LIKE_A_PATH, word.text) for word in words):
        raise RefusalError(f"{words[0].text} does not exist", "give its path from the project's root")


def _unnamed(rules: Json, where: Where) -> Json:
    if "plan" in rules["target"] and where.plan and os.path.isfile(where.plan):
        return of_files("plan", [{"path": where.plan, "text": files.read_text(where.plan)}])
    if "nothing" in rules["target"]:
        return target("nothing", "the conversation", identity=os.urandom(8).hex())
    raise NoTargetError(
        "this conversation has no plan, and no file was named" if "plan" in rules["target"] else "nothing was named"
    )


def _text(text: str, label: str) -> Json:
    _check_size(label, [text], [text])
    return target("text", label, text=text, identity=token(text, size=8))


def _piped(text: str, kinds: list[str]) -> Json:
    from rebut_referee.project.diffs import sides_of

    if not {"text", "diff"} & set(kinds):
        raise RefusalError("this protocol needs a file, not standard input")
    frozen = _text(text, "standard input")
    sides = [{**side, "context": True} for side in sides_of(text)]
    return target("diff", "the diff on standard input", text=text, files=sides) if sides else frozen


def _diff(project: str, base: str | None, *, staged: bool) -> Json:
    from rebut_referee.project.diffs import freeze_diff

    diff: Json = dict(freeze_diff(project, base, staged))
    name = diff.pop("base_name")
    label = "the staged changes" if staged else f"the diff against {name}"
    state: Json = dict(git.state(project) or {})
    return target("diff", label, identity=f"{label} on {state.get('branch')}", **{**state, **diff})


def _check_size(label: str, reviewed: list[str], frozen: list[str]) -> None:
    if not any(text.replace("\ufeff", "").strip() for text in reviewed):
        raise EmptyTargetError(f"{label} is empty, so nothing was reviewed")
    refuse_oversize(label, sum(len(text.encode("utf-8", "replace")) for text in frozen))


def refuse_oversize(label: str, size: int) -> None:
    if size > limits.TARGET_BYTES:
        raise RefusalError(f"{label} is larger than {limits.TARGET_BYTES:,} bytes", "review it in parts")
