"""Open a run: read its arguments, freeze its target, and write its first event."""

from __future__ import annotations

import os
import time
from typing import NamedTuple

from rebut_referee.core.data import Json
from rebut_referee.core.expressions import scopes
from rebut_referee.core.flow import opening_scope
from rebut_referee.core.ledger import LOG_VERSION
from rebut_referee.core.operations import covers
from rebut_referee.core.templates import fill
from rebut_referee.errors import EmptyTargetError, RefusalError
from rebut_referee.project import files, git
from rebut_referee.project.arguments import Word, read_arguments
from rebut_referee.project.config import CONFIG, all_lenses
from rebut_referee.project.targets import Where, freeze
from rebut_referee.project.writer import Writer
from rebut_referee.store.folders import new_run_folder, prune
from rebut_referee.store.log import Log
from rebut_referee.store.recall import recall
from rebut_referee.text import counted, duration


class Start(NamedTuple):
    protocol: Json
    bundle: Json
    """What the protocols share: `lenses`, and the journal's `vocabulary`."""
    config: Json
    words: list[Word]
    where: Where
    host: Json
    """What the host must know when it next reads the log."""
    hold: str = ""
    """The host's reason, if it has one, to keep all edits as a diff."""
    plan_mode: bool = False
    deadline: float | None = None


def prepare(start: Start) -> Json:
    """The run's first event. Nothing is written yet; bad arguments raise RefusalError."""
    protocol, project = start.protocol, start.where.project
    target, args = _target_and_arguments(start)
    authority = protocol["authority"]
    authority = args[authority["option"]] if isinstance(authority, dict) else authority
    hold = _hold(start, target, authority)
    opening = {
        "event": "opened",
        "version": LOG_VERSION,
        "at": time.time(),
        "today": time.strftime("%Y-%m-%d"),
        "seed": os.urandom(16).hex(),
        "project": project,
        "host": start.host,
        "deadline": start.deadline or protocol["deadline"],
        "authority": authority,
        "hold": hold,
        "journal": None if hold or start.plan_mode else _change_folder(project, target),
        "vocabulary": start.bundle["vocabulary"],
        "models": start.config["models"],
        "args": args,
        "lenses": all_lenses(project, start.config, start.bundle["lenses"]) if protocol["reads_lenses"] else [],
        "memory": recall(project, protocol["name"], target),
        "protocol": protocol,
        "target": target,
    }
    scope = opening_scope(opening)
    opening["warnings"] = [fill(each["say"], inner) for each in protocol["warnings"] for inner in scopes(each, scope)]
    if "status" in protocol and not hold and (target["kind"] == "plan" or not start.plan_mode):
        _freeze_with_status(opening, protocol["status"]["running"])
    return opening


def open_run(opening: Json) -> str:
    """Returns the run's folder."""
    prune(opening["at"])
    folder = new_run_folder(opening["project"], opening["at"])
    Log(folder).begin({"run": os.path.basename(folder), **opening})
    if "original" in opening:
        target = opening["target"]
        writer = Writer(opening["project"], target)
        writer.tidy(target["path"])
        writer.swap({target["path"]: (opening["original"], target["text"])})
    return folder


def announcement(opening: Json) -> str:
    """The price, before it is paid."""
    protocol = opening["protocol"]
    cost = f"at most {counted(protocol['calls']['most'], 'call')} and {duration(opening['deadline'])}"
    holding = (
        [f"Edits will be kept as a diff: {opening['hold']}."]
        if opening["hold"] and opening["authority"] == "change"
        else []
    )
    return " ".join([f"{protocol['name']} of {opening['target']['label']}: {cost}.", *holding, *opening["warnings"]])


def _target_and_arguments(start: Start) -> tuple[Json, Json]:
    rules = start.protocol["arguments"]
    try:
        arguments = read_arguments(start.words, rules, lambda text: bool(start.where.file_named(text)))
        target, words = freeze(rules, arguments, start.where)
    except RefusalError as refusal:
        if not isinstance(refusal, EmptyTargetError):
            refusal.hint = refusal.hint or f"/{start.protocol['commands'][0]} {rules['hint']}"
        raise
    if target["kind"] != "diff" and "diff" in rules["target"]:
        target.update(git.state(start.where.project) or {})
    return target, {**arguments.options, "words": words}


def _hold(start: Start, target: Json, authority: str) -> str:
    """Why this run's edits will be kept as a diff, or "" if they may land."""
    if start.protocol["builds"] and (start.plan_mode or not start.where.typed):
        raise RefusalError("this protocol changes the project", "leave plan mode, and type the command yourself")
    if authority != "change":
        return f"the run is in {authority} mode"
    if start.protocol["arguments"].get("edit_roots"):
        roots = [files.inside(start.where.project, root) for root in start.config["edit_roots"]]
        if strays := [path for path in target["paths"] if not covers(list(filter(None, roots)), path)]:
            if start.config["outside_roots"] == "refuse":
                raise RefusalError(f"{strays[0]} is outside edit_roots", f"move it, or change {CONFIG}")
            return f"{strays[0]} is outside edit_roots"
    if target["kind"] not in ("plan", "diff") and any(map(files.is_protected, target["paths"])):
        return "the referee never edits Claude Code's, git's or its own files"
    return start.hold if start.where.typed else "the model started this run, not the user"


def _change_folder(project: str, target: Json) -> str | None:
    if "openspec/changes/" not in target["folder"] + "/" or target["kind"] == "plan":
        return None
    from rebut_referee.journal.api import change_of

    folder = change_of(os.path.join(project, target["folder"], "proposal.md"))
    return files.inside(project, folder) if folder else None


def _freeze_with_status(opening: Json, status: str) -> None:
    from rebut_referee.markdown.front_matter import set_field

    target = opening["target"]
    opening["original"] = target["text"]
    target["text"] = target["files"][0]["text"] = set_field(target["text"], "status", status)
