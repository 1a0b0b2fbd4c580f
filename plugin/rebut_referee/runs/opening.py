"""Open a run: read its arguments, freeze its target, and write its first event."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from typing import NamedTuple

from rebut_referee import limits
from rebut_referee.core import statuses, views
from rebut_referee.core.ceiling import most_calls
from rebut_referee.core.data import Json
from rebut_referee.core.events import LOG_VERSION, Host, Opening, Parent
from rebut_referee.core.expressions import scopes
from rebut_referee.core.flow import opening_scope
from rebut_referee.core.operations import covers
from rebut_referee.core.protocol import ArgumentRules, Option, Protocol, every_step, is_follow_up
from rebut_referee.core.target import Target, TargetFile
from rebut_referee.core.tasks import EVERY_SEAT
from rebut_referee.core.templates import fill
from rebut_referee.errors import EmptyTargetError, RefusalError
from rebut_referee.journal.api import change_of
from rebut_referee.markdown.front_matter import set_field
from rebut_referee.project import files, git, rulebook, withheld
from rebut_referee.project.arguments import Word
from rebut_referee.project.config import CONFIG, all_lenses, load_config
from rebut_referee.project.copies import needs_base_rules
from rebut_referee.project.diffs import is_checkout
from rebut_referee.project.references import freeze_reference, numbered
from rebut_referee.project.refreezing import refreeze
from rebut_referee.project.surroundings import without_withheld_lenses
from rebut_referee.project.targets import Where, arguments_of, freeze
from rebut_referee.project.writer import Writer
from rebut_referee.runs import mending
from rebut_referee.runs.earlier import earlier_work
from rebut_referee.runs.following import Following, chosen, following
from rebut_referee.runs.heads import lay_out_copy, place_for_copy, prune_copies
from rebut_referee.runs.inheriting import follow, take_over
from rebut_referee.runs.recall import recall
from rebut_referee.store.folders import new_run_folder, prune
from rebut_referee.store.log import Log
from rebut_referee.text import counted, duration

_COMMON_OPTIONS: dict[str, Option] = {"fail-on": {"one_of": ["blocker", "major"]}}


class Start(NamedTuple):
    protocol: Protocol
    bundle: Json
    """What the protocols share: lenses, follow-ups, the journal's vocabulary, and a command that takes parts."""
    config: Json
    words: list[Word]
    where: Where
    host: Host
    hold: str = ""
    """The host's reason, if it has one, to keep all edits as a diff."""
    plan_mode: bool = False
    deadline: float | None = None
    last_run: str | None = None
    """The folder of the run that a follow-up follows unless it names one. None is the project's latest."""
    posted: Callable[[Target], Parent | None] = lambda _: None
    """The open findings on a target that the host has kept elsewhere."""
    notes: tuple[str, ...] = ()
    """What the host wants the result to say."""


@git.settled()
def prepare(start: Start) -> Opening:
    """The run's first event. Nothing is written yet; bad arguments raise RefusalError."""
    protocol, project = start.protocol, start.where.project
    target, args, follows = _target_and_arguments(start)
    references = _freeze_references(start, target, args)
    _refuse_what_does_not_fit(start, target)
    with rulebook.rules_folder(project, target["rules_from"]) as folder:
        if target["rules_from"]:
            start = start._replace(config=load_config(folder))
        lenses = []
        if protocol["reads_lenses"]:
            lenses = all_lenses(folder, without_withheld_lenses(project, target, start.config), start.bundle["lenses"])
    given = protocol["authority"]
    authority: str = given if isinstance(given, str) else args[given["option"]]
    hold = _hold(start, target, authority)
    opening: Opening = {
        "event": "opened",
        "version": LOG_VERSION,
        "run": "",
        "at": time.time(),
        "today": time.strftime("%Y-%m-%d"),
        "seed": os.urandom(16).hex(),
        "project": project,
        "host": start.host,
        "deadline": start.deadline or protocol["deadline"],
        "authority": authority,
        "hold": hold,
        "fail_on": args.pop("fail-on") or start.config["fail_on"],
        "journal": None if hold or start.plan_mode else _change_folder(project, target),
        "vocabulary": start.bundle["vocabulary"],
        "models": start.config["models"],
        "args": args,
        "lenses": lenses,
        "memory": recall(project, target),
        "parent": None,
        "offers": list(start.bundle["follow_ups"].values()),
        "references": references,
        "protocol": protocol,
        "target": target,
        "original": None,
        "warnings": [],
    }
    if follows:
        parent = follow(opening, follows.ledger)
        if "ids" in protocol["arguments"]:
            args["ids"] = chosen(args["ids"], parent["findings"], parent["run"])
    else:
        take_over(opening, start.bundle["graft"], start.posted)
    mending.plan_onward(opening, may_write=start.where.typed and not start.plan_mode)
    scope = opening_scope(opening)
    opening["warnings"] = [fill(each["say"], inner) for each in protocol["warnings"] for inner in scopes(each, scope)]
    opening["warnings"] += [*start.notes, *(follows.notes if follows else []), *rulebook.notes_on(target)]
    if not is_checkout(project, target) or (needs_base_rules(target) and not protocol["builds"]):
        target["copy"] = place_for_copy(opening)
    if statuses.is_kept_by(protocol, target) and not hold and (target["kind"] == "plan" or not start.plan_mode):
        _freeze_with_status(opening, protocol["status"]["running"])
    return opening


def open_run(opening: Opening) -> str:
    """Returns the run's folder."""
    prune(opening["at"])
    prune_copies(opening["at"])
    lay_out_copy(opening)
    folder = new_run_folder(opening["project"], opening["at"])
    Log(folder).begin({**opening, "run": os.path.basename(folder)})
    target = opening["target"]
    if opening["original"] is not None and target["path"]:
        writer = Writer(opening["project"], target)
        writer.tidy(target["path"])
        writer.swap({target["path"]: (opening["original"], target["text"])})
    return folder


def announcement(opening: Opening) -> str:
    """What was taken for the target, and the price, before it is paid."""
    protocol = opening["protocol"]
    cost = f"at most {counted(most_calls(opening), 'call')} and {duration(opening['deadline'])}"
    sentences = [f"{protocol['name']} of {opening['target']['label']}: {cost}.", *_measure(opening["target"])]
    for seat, vendor in opening["host"]["vendors"].items():
        sentences.append(f"{'Every other seat' if seat == EVERY_SEAT else f'The seat {seat}'} goes to {vendor}.")
    if opening["hold"] and opening["authority"] == "change":
        sentences.append(f"Edits will be kept as a diff: {opening['hold']}.")
    if "onward" in opening:
        sentences.append("Its serious findings will then be fixed, which takes more calls.")
    return " ".join([*sentences, *opening["warnings"]])


def argument_rules(protocol: Protocol) -> ArgumentRules:
    """Its own, with the options that every protocol takes."""
    rules = protocol["arguments"]
    return {**rules, "options": {**rules["options"], **_COMMON_OPTIONS, **mending.options_of(protocol)}}


def deals_in_parts(protocol: Protocol) -> bool:
    """Whether no seat of it needs all of the target."""
    steps = [step for step in every_step(protocol["steps"]) if step["sees_target"]]
    return all("parts" in step or "examines" in step for step in steps)


def _refuse_what_does_not_fit(start: Start, target: Target) -> None:
    if deals_in_parts(start.protocol) or views.fits(target):
        return
    hint = "name less of it"
    if command := start.bundle["takes_parts"]:
        words = " ".join(word.raw for word in start.words) if target["kind"] == "diff" else target["path"]
        hint += f", or have it read in parts: /{command} {words or ''}".rstrip()
    limit = f"{limits.BRIEF_CHARACTERS:,} characters"
    raise RefusalError(f"{start.protocol['name']} needs all of {target['label']} in one brief of {limit}", hint)


def _measure(target: Target) -> list[str]:
    if target["kind"] == "diff":
        size = f"{counted(views.size_in_lines(target), 'changed line')} in {counted(len(target['patches']), 'file')}"
        size += f" since {target['base'][:10]}" if target["base"] else ""
    elif target["paths"]:
        size = f"{counted(views.size_in_lines(target), 'line')} in {counted(len(target['paths']), 'file')}"
    else:
        return [f"That is {counted(len(target['text'].split()), 'word')} and no file."] if target["text"] else []
    left_out = f", with {counted(len(target['left_out']), 'file')} left out" if target["left_out"] else ""
    return [f"That is {size}{left_out}."]


def _target_and_arguments(start: Start) -> tuple[Target, Json, Following | None]:
    rules = argument_rules(start.protocol)
    follows = None
    try:
        mending.refuse_a_loose_check(start.protocol, start.words)
        if is_follow_up(start.protocol):
            follows = following(rules, start.words, start.where.project, start.last_run)
            if start.protocol["builds"]:
                mending.refuse_what_cannot_be_mended(start.where.project, follows.ledger.target)
                follows.notes.extend(mending.notes_on(follows.ledger.target))
            target, args = refreeze(start.where, follows.ledger.target, working=start.protocol["builds"]), follows.args
        else:
            arguments = arguments_of(rules, start.words, start.where)
            target, words = freeze(rules, arguments, start.where, earlier_work)
            args = {**arguments.options, "words": words}
    except RefusalError as refusal:
        if not isinstance(refusal, EmptyTargetError):
            refusal.hint = refusal.hint or f"/{start.protocol['commands'][0]} {rules['hint']}"
        raise
    has_a_head = follows.ledger.target["head"] if follows else "diff" in rules["target"]
    if target["kind"] != "diff" and has_a_head and (state := git.state(start.where.project)):
        target["head"], target["branch"], target["dirty"] = state["head"], state["branch"], state["dirty"]
    return target, args, follows


def _freeze_references(start: Start, target: Target, args: Json) -> list[TargetFile]:
    """In `args`, each such option's text takes the place of its name."""
    references = []
    for name, option in start.protocol["arguments"]["options"].items():
        if option.get("document") and args[name] is not None:
            frozen = freeze_reference(start.where, args[name], target)
            args[name] = numbered(frozen)
            references += frozen
    return references


def _hold(start: Start, target: Target, authority: str) -> str:
    """Why this run's edits will be kept as a diff, or "" if they may land."""
    if start.protocol["builds"] and (start.plan_mode or not start.where.typed):
        raise RefusalError("this protocol changes the project", "leave plan mode, and type the command yourself")
    if authority != "change":
        return f"the run is in {authority} mode"
    if not is_checkout(start.where.project, target):
        return "the head under review is not the checkout"
    if start.protocol["arguments"].get("edit_roots"):
        roots = [files.inside(start.where.project, root) for root in start.config["edit_roots"]]
        if strays := [path for path in target["paths"] if not covers(list(filter(None, roots)), path)]:
            if start.config["outside_roots"] == "refuse":
                raise RefusalError(f"{strays[0]} is outside edit_roots", f"move it, or change {CONFIG}")
            return f"{strays[0]} is outside edit_roots"
    if target["kind"] not in ("plan", "diff") and any(map(files.is_protected, target["paths"])):
        return "the referee never edits Claude Code's, git's or its own files"
    if not start.hold and target["kind"] != "plan" and not is_follow_up(start.protocol):
        paths = [os.path.join(start.where.project, path) for path in (*target["paths"], *target["task_files"])]
        if withheld.denied_among(paths, withheld.edit_denials(start.where.project)):
            return "one of your Edit rules covers the target"
    return start.hold if start.where.typed else "the model started this run, not the user"


def _change_folder(project: str, target: Target) -> str | None:
    if "openspec/changes/" not in target["folder"] + "/" or target["kind"] == "plan":
        return None
    folder = change_of(os.path.join(project, target["folder"], "proposal.md"))
    return files.inside(project, folder) if folder else None


def _freeze_with_status(opening: Opening, status: str) -> None:
    target = opening["target"]
    opening["original"] = target["text"]
    target["text"] = target["files"][0]["text"] = set_field(target["text"], "status", status)
