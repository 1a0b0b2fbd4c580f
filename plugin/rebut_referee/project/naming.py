"""Tell the words that name a target from the question that follows them."""

from __future__ import annotations

import os
from typing import Literal, NamedTuple

from rebut_referee.core.data import Json
from rebut_referee.core.target import Selector, Source, new_source
from rebut_referee.errors import RefusalError
from rebut_referee.project import git, pathspecs, pulls, revisions, slips
from rebut_referee.project.arguments import Word, joined
from rebut_referee.project.named import refuse_link_to_withheld
from rebut_referee.project.where import Where


class Naming(NamedTuple):
    diff: Source | None
    paths: list[Selector]
    question: list[Word]
    absent: list[Selector]
    """Those of `paths` that are not on disk. A diff may still hold them."""


def could_be_target(where: Where, word: Word) -> bool:
    text = word.text
    if _on_disk(where, word) or pulls.is_pull_url(text) or slips.looks_like_a_path(text):
        return True
    return slips.looks_like_a_revision(text) or _is_revision(where, text)


def read_naming(where: Where, words: list[Word], options: Json, *, takes_diffs: bool) -> Naming:
    """Targets come first. The first word that is none starts the question."""
    diffs = _flagged(where, options) if takes_diffs else {}
    paths: list[Selector] = []
    absent: dict[str, Selector] = {}
    if len(words) > 1 and (whole := where.file_named(joined(words))) and os.path.isfile(whole):
        refuse_link_to_withheld(where, whole)
        words, paths = [], [pathspecs.of_path(where, whole)]
    for position, word in enumerate(words):
        selector = _on_disk(where, word)
        is_revision = takes_diffs and _is_revision(where, word.text)
        if selector and is_revision:
            raise RefusalError(
                f"{word.text} is both a path and a revision", f"write ./{word.text} or heads/{word.text}"
            )
        if selector:
            refuse_link_to_withheld(where, selector[0])
            paths.append(pathspecs.of_path(where, *selector))
        elif is_revision:
            diffs[word.text] = new_source("revisions", head=revisions.pinned(where.project, word.text))
        elif takes_diffs and pulls.is_pull_url(word.text):
            diffs[word.text] = new_source("pull", head=pulls.pull_named(word.text))
        elif slips.looks_like_a_path(word.text):
            absent[word.text] = _not_on_disk(where, word.text)
            paths.append(absent[word.text])
        else:
            slips.refuse_slip(where, word.text, alone=position == len(words) - 1 == 0, takes_diffs=takes_diffs)
            return _naming(where, diffs, paths, absent, words[position:], options)
    return _naming(where, diffs, paths, absent, [], options)


def _naming(
    where: Where,
    diffs: dict[str, Source],
    paths: list[Selector],
    absent: dict[str, Selector],
    question: list[Word],
    options: Json,
) -> Naming:
    if len(diffs) > 1:
        first, second, *_ = diffs
        if first == "--diff" and diffs[second]["of"] == "revisions":
            raise RefusalError(f"{second} is a revision, not a question", f"write --diff={second}, or {second} alone")
        raise RefusalError(f"{first} and {second} are two diffs", "name one, or a range as A..B")
    diff = next(iter(diffs.values()), None)
    if diff:
        diff["paths"], diff["rules"] = paths, rules_option(options)
        return Naming(diff, paths, question, [each for each in absent.values() if not pathspecs.excludes(each)])
    for word, selector in absent.items():
        if not pathspecs.excludes(selector) and not pathspecs.files_under(where.project, [selector]):
            raise slips.missing(where, word)
    return Naming(None, paths, question, [])


def rules_option(options: Json) -> Literal["base", "checkout"]:
    if options.get("rules", "base") not in ("base", "checkout"):
        raise RefusalError(f"--rules must be base or checkout, not {options['rules']!r}")
    return "checkout" if options.get("rules") == "checkout" else "base"


def _flagged(where: Where, options: Json) -> dict[str, Source]:
    diffs = {}
    if "diff" in options:
        base = options["diff"] or None
        if base and git.is_repository(where.project) and not revisions.branch_named(where.project, base):
            base = revisions.named_commit(where.project, base)
        diffs["--diff"] = new_source("checkout", base=base)
    if "staged" in options:
        if options.get("diff") or options["staged"]:
            raise RefusalError("staged changes are always compared with HEAD", "use --staged or --diff=BASE, not both")
        diffs = {"--staged": new_source("index")}
    if "pr" in options:
        diffs["--pr"] = new_source("pull", head=pulls.pull_named(options["pr"]))
    return diffs


def _on_disk(where: Where, word: Word) -> tuple[str, list[int] | None] | None:
    spelt = word.raw.rstrip(",;:?") or word.raw
    if path := where.file_named(word.raw) or where.file_named(spelt):
        return path, None
    name, lines = pathspecs.split_lines(word.text if word.text != word.raw else spelt)
    path = where.file_named(name) if lines else None
    return (path, lines) if path and os.path.isfile(path) else None


def _not_on_disk(where: Where, word: str) -> Selector:
    if pathspecs.is_glob(word):
        return pathspecs.of_glob(where, word)
    name, lines = pathspecs.split_lines(word.removeprefix("@"))
    try:
        return pathspecs.of_path(where, os.path.join(where.start, name), lines)
    except RefusalError:
        raise slips.missing(where, word) from None


def _is_revision(where: Where, word: str) -> bool:
    plausible = len(word) <= 300 and len(word.split()) == 1 and ":" not in word
    return plausible and bool(git.root_of(where.project)) and revisions.is_revision(where.project, word)
