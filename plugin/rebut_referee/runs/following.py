"""Open a follow-up: find the run that it follows, read the ids that were typed, and freeze its target again."""

from __future__ import annotations

import os
import time
from typing import NamedTuple

from rebut_referee.core.data import Json
from rebut_referee.core.dossier import finding_named, looks_like_an_id
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.protocol import ArgumentRules
from rebut_referee.core.records import Finding
from rebut_referee.errors import RefusalError
from rebut_referee.project.arguments import Word, joined, read_arguments
from rebut_referee.runs.inheriting import last_run_on
from rebut_referee.store.folders import find_run
from rebut_referee.store.log import read_ledger
from rebut_referee.text import one_line


class Following(NamedTuple):
    ledger: Ledger
    """The parent's."""
    args: Json
    notes: list[str]


def following(rules: ArgumentRules, words: list[Word], project: str, last_run: str | None) -> Following:
    """`last_run` is the folder of the conversation's own, which is meant unless --run names another."""
    lax: ArgumentRules = {**rules, "options": dict(rules["options"])}
    if text_option := rules.get("after_ids"):
        lax["options"][text_option] = {}
    arguments = read_arguments(words, lax, lambda _: False, lambda word: bool(_ids_in(word)))
    ids, rest = _leading_ids(arguments.words, rules)
    args = {**arguments.options, "ids": ids, "words": ""}
    if text_option and not args[text_option]:
        args[text_option], rest = joined(rest), []
        if not args[text_option].strip():
            raise RefusalError(f"say {text_option}, after the finding's id")
    if rest:
        raise RefusalError(f"{one_line(rest[0].text, 60)!r} is not {'an id' if 'ids' in rules else 'an option'}")
    named = args.pop("run", None)
    if not named and last_run and os.path.isdir(last_run):
        named = os.path.basename(last_run)
    ledger, notes = _with_the_findings(project, read_ledger(find_run(project, named)))
    args["fail-on"] = args["fail-on"] or ledger.opening["fail_on"]
    return Following(ledger, args, notes)


def chosen(typed: list[str], findings: list[Finding], run: str) -> list[str]:
    """The ids as the referee spells them. Each must be an open finding's."""
    named = [finding_named(findings, name, run) for name in typed]
    for finding in named:
        if not finding["open"]:
            raise RefusalError(f"{finding['id']} is {finding['disposition']} already", "choose an open finding")
    return list(dict.fromkeys(finding["id"] for finding in named))


def _leading_ids(words: list[Word], rules: ArgumentRules) -> tuple[list[str], list[Word]]:
    ids: list[str] = []
    rest = list(words)
    while rest and _ids_in(rest[0]) and (rules.get("ids") == "any" or ("ids" in rules and not ids)):
        ids += _ids_in(rest.pop(0))
    if rules.get("ids") == "one" and len(ids) != 1:
        raise RefusalError("name one finding by its id, such as F1")
    return ids, rest


def _ids_in(word: Word) -> list[str]:
    names = word.text.strip(",:").split(",")
    return names if all(map(looks_like_an_id, names)) else []


def _with_the_findings(project: str, named: Ledger) -> tuple[Ledger, list[str]]:
    """The target's open findings are all with one run. To follow any other would leave some of them behind."""
    latest = last_run_on(project, named.target) or named
    run = latest.opening["run"]
    if latest.status == "running" and not latest.overdue(time.time()):
        hint = f"/rebut resume {run}, or /rebut cancel {run}" if latest.host["session"] else f"rebut run --resume {run}"
        raise RefusalError(f"run {run} has not ended", hint)
    if latest.target["kind"] == "nothing":
        raise RefusalError(f"run {run} had no target to look at again", "name a review with --run")
    if run == named.opening["run"]:
        return latest, []
    return latest, [f"This follows run {run}, which has the findings on the target of run {named.opening['run']}."]
