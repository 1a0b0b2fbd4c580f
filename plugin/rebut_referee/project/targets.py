"""Find what the arguments name, and freeze it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable

from rebut_referee import limits
from rebut_referee.core.chance import token
from rebut_referee.core.data import Json
from rebut_referee.core.target import UNNAMED, Target, indexed_patches, new_file, new_target
from rebut_referee.errors import RefusalError
from rebut_referee.project import files, git
from rebut_referee.project.arguments import Arguments, Word, joined
from rebut_referee.project.diffs import freeze_diff
from rebut_referee.project.named import check_size, frozen_file, of_files, refuse_oversize
from rebut_referee.project.openspec import freeze_change
from rebut_referee.project.sides import sides_of
from rebut_referee.project.where import NoTargetError, Where
from rebut_referee.text import one_line

__all__ = ["NoTargetError", "Where", "freeze", "of_files"]

_LOOKS_LIKE_A_PATH = r"@?(?!\w+://)[\w.~/\\-]*(?:[/\\][\w.-]+|\w)\.[A-Za-z]\w{0,7}"


def freeze(rules: Json, arguments: Arguments, where: Where, earlier: Callable[[str, str], str]) -> tuple[Target, str]:
    """The target, and whatever else the user wrote. `earlier` gives the work of a project's run, for --run."""
    kinds, words, options = rules["target"], arguments.words, arguments.options
    if where.stdin is not None:
        return _piped(where.stdin, kinds), joined(words)
    if "diff" in kinds and ("diff" in options or "staged" in options):
        if options.get("diff") == "" and len(words) == 1 and git.commit_of(where.project, words[0].text):
            raise RefusalError(f"{words[0].text} is a revision, not a question", f"write --diff={words[0].text}")
        return freeze_diff(where.project, options.get("diff") or None, staged="staged" in options), joined(words)
    if "run" in kinds and "run" in options:
        return _text(earlier(where.project, options["run"]), f"run {options['run']}"), joined(words)
    if {"change", "tasks"} & set(kinds) and (change := freeze_change(rules, words, where)):
        return change, ""
    return _named(rules, words, where) if words else (_unnamed(rules, where), "")


def _named(rules: Json, words: list[Word], where: Where) -> tuple[Target, str]:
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


def _unnamed(rules: Json, where: Where) -> Target:
    if "plan" in rules["target"] and where.plan and os.path.isfile(where.plan):
        return of_files("plan", [new_file(where.plan, files.read_text(where.plan))])
    if "nothing" in rules["target"]:
        target = new_target("nothing", "the conversation")
        target["identity"] = os.urandom(8).hex()
        return target
    raise NoTargetError(
        "this conversation has no plan, and no file was named" if "plan" in rules["target"] else "nothing was named"
    )


def _text(text: str, label: str) -> Target:
    check_size(label, [text], [text])
    target = new_target("text", label, text=text)
    target["identity"] = token(text, size=8)
    return target


def _piped(text: str, kinds: list[str]) -> Target:
    if not {"text", "diff"} & set(kinds):
        raise RefusalError("this protocol needs a file, not standard input")
    as_text = _text(text, "standard input")
    sides = sides_of(text)
    if not sides:
        return as_text
    for side in sides:
        side["context"] = True
    target = new_target("diff", "the diff on standard input", text=text, files=sides)
    target["patches"] = indexed_patches([(UNNAMED, UNNAMED, text)])
    return target
