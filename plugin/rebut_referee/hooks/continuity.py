"""Outlive the context window: note a compaction in the journal, and afterwards tell the lead where it was."""

from __future__ import annotations

import contextlib
import json
import os
import re
import time

from rebut_referee.core.data import Json
from rebut_referee.core.operations import field, items
from rebut_referee.errors import RefusalError
from rebut_referee.hooks.directing import next_orders
from rebut_referee.hooks.event import Event
from rebut_referee.hooks.pauses import has_escaped, pause
from rebut_referee.hooks.transcripts import entries, tail
from rebut_referee.hooks.turns import REOPENED
from rebut_referee.journal import api as journal
from rebut_referee.project.files import inside
from rebut_referee.runs.advance import end, resume
from rebut_referee.runs.run import Run
from rebut_referee.store.log import read_ledger
from rebut_referee.text import printable

_BACK = "You are the lead of a refereed review: carry out its orders exactly, and write no brief or verdict yourself."
_MENTION = r"openspec/changes/([\w.-]+)/|(?:openspec-journal\.py\\?\"?|rebut journal) ([\w.][\w.-]*) "


def before_compaction(event: Event) -> Json:
    with contextlib.suppress(RefusalError, OSError):
        folder = event.session.open_run()
        ledger = read_ledger(folder) if folder else None
        if ledger and ledger.status == "running" and ledger.opening["authority"] != "change":
            return {}
        change = _change(event)
        if change and event.session.is_first_to_hear("compaction", time.time()):
            journal.record(event.installed("bundle")["vocabulary"], change, "context.compacted", {})
    return {}


def on_session_start(event: Event) -> Json:
    if event.text("source") not in ("compact", "resume"):
        return {}
    orders, digest = _orders(event), ""
    with contextlib.suppress(RefusalError, OSError):
        change = _change(event)
        if change and event.session.is_first_to_hear("start", time.time()) and (text := journal.digest(change)):
            digest = "[rebut] From the change's journal:\n  " + printable(text).replace("\n", "\n  ")
    context = [digest, field(orders.get("hookSpecificOutput"), "additionalContext")]
    return {**orders, **event.tell("\n".join(filter(None, context)))}


def on_session_end(_event: Event, run: Run) -> Json:
    """The conversation may never be resumed, so the target must not go on saying that it is under review."""
    if run.running:
        run.landing.restore_status()
    return {}


def _orders(event: Event) -> Json:
    folder = event.session.marker().get("run")
    if not folder:
        return {}
    with Run(folder) as run:
        if run.ledger.host["session"] != event.session.identity:
            return {}
        paused = run.ledger.paused or has_escaped(event, run)
        if run.running and event.text("source") == "resume":
            # A new process: what was at work has gone with the old one, and so have teammates.
            try:
                resume(run, agents_live=not run.ledger.host["teams"], host={**run.ledger.host, "since": time.time()})
                run.tell(REOPENED)
            except RefusalError as refusal:
                end(run, "incomplete", refusal.message, final=True)
        if paused:
            return event.tell(user=pause(run)) if run.running else {}
        return next_orders(event, run, again=True, preface=_BACK)


def _change(event: Event) -> str | None:
    """The change that this conversation last worked on, or failing that the one that was just worked on."""
    if not journal.active_changes(event.cwd):
        return None
    change = _from_run(event) or _from_transcript(event) or journal.latest_change(event.cwd, time.time())
    # A workspace may lie above the project, but a link must not lead the referee out of it.
    return change if change and (inside(event.project, change) or os.path.realpath(change) == change) else None


def _from_run(event: Event) -> str | None:
    folder = event.session.last_run()
    if not folder or not os.path.isdir(folder):
        return None
    ledger = read_ledger(folder)
    change = journal.change_of(os.path.join(event.project, ledger.target["folder"], "proposal.md"))
    return change if ledger.status == "running" else _from_transcript(event) or change


def _from_transcript(event: Event) -> str | None:
    turns = entries(tail(event.text("transcript_path")), "openspec")
    blocks = [
        block
        for turn in turns
        if turn.get("type") == "assistant"
        for block in items(field(turn.get("message"), "content"))
    ]
    work = [field(block, "input") for block in blocks if field(block, "name") in ("Write", "Edit", "Bash")]
    places = json.dumps([field(call, "file_path") or field(call, "command") for call in work])
    active = journal.active_changes(event.cwd)
    names = [name for pair in re.findall(_MENTION, places) for name in pair if name in active]
    return journal.find_change(event.cwd, names[-1]) if names else None
