"""Find what the arguments name, and freeze it."""

from __future__ import annotations

import os
from collections.abc import Callable

from rebut_referee.core.chance import token
from rebut_referee.core.data import Json
from rebut_referee.core.protocol import ArgumentRules
from rebut_referee.core.target import Source, Target, new_file, new_source, new_target
from rebut_referee.errors import EmptyTargetError, RefusalError
from rebut_referee.project import files, git, slips
from rebut_referee.project.arguments import Arguments, Word, joined, read_arguments
from rebut_referee.project.diffs import find_ends, freeze_diff, matches_nothing
from rebut_referee.project.named import check_size, freeze_paths, frozen_file, of_files
from rebut_referee.project.naming import Naming, could_be_target, read_naming, rules_option
from rebut_referee.project.openspec import freeze_change
from rebut_referee.project.piped import freeze_piped
from rebut_referee.project.surroundings import with_surroundings
from rebut_referee.project.where import NoTargetError, Where
from rebut_referee.text import one_line

__all__ = ["NoTargetError", "Where", "arguments_of", "freeze", "of_files", "rules_commit"]


def arguments_of(rules: ArgumentRules, words: list[Word], where: Where) -> Arguments:
    """`rules` is a protocol's `arguments`."""
    return read_arguments(
        words, rules, lambda text: bool(where.file_named(text)), lambda word: could_be_target(where, word)
    )


def freeze(
    rules: ArgumentRules, arguments: Arguments, where: Where, earlier: Callable[[str, str], str]
) -> tuple[Target, str]:
    """The target, and the user's question. `earlier` gives the work of a project's run, for --run."""
    target, question = _freeze(rules, arguments, where, earlier)
    return with_surroundings(where.project, target), joined(question)


def rules_commit(rules: ArgumentRules, words: list[Word], where: Where) -> str | None:
    """The commit whose `.rebut/` governs what the words name, or None for the checkout's.

    `rules` may be the change's own work, so they cannot deny that the words name a diff.
    """
    taken = {"diff", "staged", "pr", "rules"}
    options = {name: rule.copy() for name, rule in rules["options"].items() if name not in taken}
    for rule in options.values():
        rule.pop("required", None)
        rule.pop("one_of", None)
    neutral: ArgumentRules = {"hint": "", "target": ["diff", "files", "text"], "options": options}
    try:
        arguments = arguments_of(neutral, words, where)
        source = read_naming(where, arguments.words, arguments.options, takes_diffs=True).diff
        if not arguments.words and source is None and "diff" in rules["target"]:
            source = _the_branch(arguments.options)
        if source is None or source["rules"] == "checkout" or where.stdin is not None:
            return None
        return find_ends(where, source).rules_from
    except RefusalError:
        return None  # `prepare` refuses them too, unless the protocol reads them in another way.


def _freeze(
    rules: ArgumentRules, arguments: Arguments, where: Where, earlier: Callable[[str, str], str]
) -> tuple[Target, list[Word]]:
    kinds, words, options = rules["target"], arguments.words, arguments.options
    if where.stdin is not None:
        return _piped(where, where.stdin, kinds), words
    if "run" in kinds and "run" in options:
        return _text(earlier(where.project, options["run"]), f"run {options['run']}"), words
    if {"change", "tasks"} & set(kinds) and (change := freeze_change(rules, words, where)):
        return change, []
    if words and where.plan and os.path.realpath(where.file_named(joined(words)) or "") == where.plan:
        return _plan(where.plan), []
    if {"diff", "files"} & set(kinds):
        naming = read_naming(where, words, options, takes_diffs="diff" in kinds)
        if naming.diff:
            return _diff(where, naming.diff, naming), naming.question
        if naming.paths and {"file", "files"} & set(kinds):
            return _paths(where, naming), naming.question
    return (_file_or_text(rules, words, where) if words else _unnamed(rules, options, where)), []


def _diff(where: Where, source: Source, naming: Naming) -> Target:
    for selector in naming.absent:
        if matches_nothing(where, source, selector):
            refusal = slips.missing(where, os.path.relpath(os.path.join(where.project, selector["path"]), where.start))
            raise RefusalError(f"{refusal.message} in this diff", refusal.hint)
    return freeze_diff(where, source)


def _paths(where: Where, naming: Naming) -> Target:
    target = freeze_paths(where, naming.paths)
    if naming.question:
        target["kind"] = "files"
    return target


def _file_or_text(rules: ArgumentRules, words: list[Word], where: Where) -> Target:
    kinds, text = rules["target"], joined(words)
    whole = where.file_named(text)
    if "file" in kinds and whole and (os.path.isfile(whole) or "text" not in kinds or len(words) == 1):
        return of_files("file", [frozen_file(where, whole)])
    if "text" not in kinds:
        if "after_bar" in rules and where.file_named(words[0].raw):
            raise RefusalError(f"{one_line(text, 200)} does not exist", "put a | after the file")
        raise slips.missing(where, text, asks=False)
    if not where.file_named(words[0].raw) and ("file" in kinds or len(words) == 1):
        slips.refuse_slip(where, words[0].text, alone=len(words) == 1, takes_diffs=False)
    return _text(text, one_line(text, 60))


def _unnamed(rules: ArgumentRules, options: Json, where: Where) -> Target:
    kinds = rules["target"]
    has_plan = where.plan is not None and os.path.isfile(where.plan)
    if where.plan and has_plan and ("plan" in kinds or ("diff" in kinds and where.plan_mode)):
        return _plan(where.plan)
    if "diff" in kinds and git.is_repository(where.project):
        try:
            return freeze_diff(where, _the_branch(options))
        except EmptyTargetError as emptiness:
            if not where.can_ask or emptiness.exit_status != EmptyTargetError.exit_status:
                raise
            raise NoTargetError(emptiness.message) from None
    if "nothing" in kinds:
        target = new_target("nothing", "the conversation")
        target["identity"] = os.urandom(8).hex()
        return target
    raise NoTargetError(
        "this conversation has no plan, and no file was named" if "plan" in kinds else "nothing was named"
    )


def _the_branch(options: Json) -> Source:
    source = new_source("checkout")
    source["rules"] = rules_option(options)
    return source


def _plan(path: str) -> Target:
    return of_files("plan", [new_file(path, files.read_text(path))])


def _text(text: str, label: str) -> Target:
    check_size(label, [text], [text])
    target = new_target("text", label, text=text)
    target["identity"] = token(text, size=8)
    return target


def _piped(where: Where, text: str, kinds: list[str]) -> Target:
    if not {"text", "diff"} & set(kinds):
        raise RefusalError("this protocol needs a file, not standard input")
    as_text = _text(text, "standard input")
    return freeze_piped(where.project, text) or as_text
