"""The plan gate: a plan is reviewed before the user is asked to approve it.

The gate turns `ExitPlanMode` back only while a review is under way. Every other path opens the dialog, and says in it
what is known of the plan.
"""

from __future__ import annotations

import os
from typing import NamedTuple

from rebut_referee import limits
from rebut_referee.core.data import Json
from rebut_referee.core.events import Opening
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.operations import field
from rebut_referee.core.protocol import Protocol, follow_up_command
from rebut_referee.core.result import result_without_diffs
from rebut_referee.core.summary import digest
from rebut_referee.errors import RefusalError
from rebut_referee.hooks.directing import next_orders
from rebut_referee.hooks.event import Event
from rebut_referee.hooks.orders import order
from rebut_referee.hooks.ownership import own_name
from rebut_referee.hooks.pauses import has_escaped, pause
from rebut_referee.hooks.starting import host_facts, protocol_named, start_run
from rebut_referee.hooks.transcripts import plan_file
from rebut_referee.project.config import load_config, project_config, user_config
from rebut_referee.project.files import read_text
from rebut_referee.project.where import Where
from rebut_referee.runs.advance import end, enforce_deadline
from rebut_referee.runs.opening import Start, announcement, prepare
from rebut_referee.runs.run import Run
from rebut_referee.store.gates import Passage, keep_passage, new_passage, passage_of
from rebut_referee.store.log import read_ledger
from rebut_referee.text import one_line
from rebut_referee.vendors.choosing import choose_vendors

_FOLLOW_UP = "recheck"
_YES, _NO = "Review it", "Skip"
_UNREVIEWED = "This plan has not been reviewed"
_WAIT = "Leave the plan as it is until the result comes. To wait for a seat, end your turn, in plan mode too."


class Gate(NamedTuple):
    protocol: str
    asks_first: bool


def before_exit(event: Event) -> Json:
    if not own_name(event, "rebut"):
        return {}
    try:
        gate = _gate(event.project)
        return _at_the_gate(event, gate) if gate else {}
    except RefusalError as refusal:
        return event.show_plan(f"{_UNREVIEWED}: {one_line(str(refusal), 600)}")


def on_reply(event: Event, question: str) -> Json:
    """The lead was sent to ask whether the user wants a review. Only their answer to our own words starts one."""
    is_answered = event.name == "PostToolUse" and event.tool == "AskUserQuestion"
    if not is_answered and event.name not in ("UserPromptSubmit", "Stop"):
        return {}
    event.session.close()
    if not is_answered or field(event.response.get("answers"), question) != _YES:
        return {}
    try:
        gate, plan = _gate(event.project), _plan(event)
        return _open(event, _review(event, gate, plan), plan, _passage(event, plan)) if gate else {}
    except RefusalError as refusal:
        return event.tell(user=f"{_UNREVIEWED}: {one_line(str(refusal), 600)}")


def _gate(project: str) -> Gate | None:
    """The user's own setting wins. A clone can only ask for a gate."""
    own = user_config().get("plan_gate")
    name = own or project_config(project).get("plan_gate", "off")
    if name == "off" or (not own and load_config(project)["auto_start"] == "off"):
        return None
    return Gate(name, asks_first=not own)


def _at_the_gate(event: Event, gate: Gate) -> Json:
    plan = _plan(event)
    passage = _passage(event, plan)
    passage["run"] = _typed_review(event, gate, plan, passage) or passage["run"]
    if reply := _while_a_run_is_open(event, plan, passage):
        return reply
    if passage["run"]:
        return _after_a_review(event, plan, passage, passage["run"])
    if passage["offered"]:
        return event.show_plan(f"{_UNREVIEWED}.")
    opening = _review(event, gate, plan)
    if gate.asks_first:
        return _turn_back(event, "Ask the user first.", _offer(event, opening, plan, passage))
    return _turn_back(event, "The plan is reviewed first.", _open(event, opening, plan, passage))


def _plan(event: Event) -> str:
    """From the transcript, since the referee will write to it and the model has a hand in the call's input."""
    plan = plan_file(event)
    if plan is None or not os.path.isfile(plan):
        raise RefusalError("it is in no plan file")
    return plan


def _passage(event: Event, plan: str) -> Passage:
    return passage_of(event.session, plan) or new_passage()


def _typed_review(event: Event, gate: Gate, plan: str, passage: Passage) -> str | None:
    """A review that the user ran themselves stands in for the gate's, and so does any that came after it."""
    folder = event.session.last_run()
    if not folder or not os.path.isdir(folder):
        return None
    ledger = read_ledger(folder)
    counts = passage["run"] or gate.protocol in (ledger.protocol["name"], *ledger.protocol["commands"])
    return folder if counts and ledger.target["path"] == plan else None


def _while_a_run_is_open(event: Event, plan: str, passage: Passage) -> Json:
    folder = event.session.open_run()
    if not folder or not os.path.isdir(folder):
        return {}
    with Run(folder) as run:
        enforce_deadline(run)
        if not run.running or run.ledger.host["session"] != event.session.identity:
            return {}
        name = run.ledger.protocol["name"]
        if folder != passage["run"] or folder != event.session.marker().get("run"):
            raise RefusalError(f"a {name} run is still open in this conversation", "/rebut resume, or /rebut cancel")
        if run.ledger.paused or has_escaped(event, run):
            return event.show_plan(f"The review of this plan is not finished: {pause(run)}")
        passage["turned_back"] += 1
        keep_passage(event.session, plan, passage)
        if passage["turned_back"] > limits.REMINDERS:
            end(run, "incomplete", "the lead would not wait for it")
            return {}
        orders = next_orders(event, run, again=True, preface=_WAIT)
    return _turn_back(event, "The review is not finished.", orders)


def _after_a_review(event: Event, plan: str, passage: Passage, folder: str) -> Json:
    with Run(folder) as run:
        ledger, lines = run.ledger, digest(result_without_diffs(run.flow))
    if ledger.status != "complete":
        return event.show_plan(f"The review of this plan did not finish.\n{lines}")
    if read_text(plan) == _reviewed_text(ledger, plan):
        edited = "\nThe plan above has the review's edits." if ledger.edits("applied") else ""
        return event.show_plan(lines + edited)
    outdated = "The plan has changed since it was reviewed, so this verdict is on an earlier version"
    if passage["rechecked"]:
        return event.show_plan(f"{outdated}. /rebut recheck brings it up to date.\n{lines}")
    try:
        opening = _prepare(event, protocol_named(event, follow_up_command(_FOLLOW_UP)), plan, parent=folder)
    except RefusalError as refusal:
        return event.show_plan(f"{outdated}. It cannot be re-checked: {one_line(refusal.message, 600)}\n{lines}")
    passage["rechecked"] = True
    return _turn_back(event, "The changed plan is re-checked first.", _open(event, opening, plan, passage))


def _reviewed_text(ledger: Ledger, plan: str) -> str | None:
    """The text that the verdict is about."""
    for edit in ledger.edits("applied", "undone"):
        if edit["path"] == plan:
            return edit["after"]
    return ledger.target["text"]


def _review(event: Event, gate: Gate, plan: str) -> Opening:
    commands = event.installed("bundle")["commands"]
    command = next((each for each, name in commands.items() if gate.protocol in (each, name)), None)
    if command is None:
        raise RefusalError(f'"plan_gate" names {gate.protocol}, which is not installed', "/rebut lists the protocols")
    protocol = protocol_named(event, command)
    if not {"plan", "file", "files"} & set(protocol["arguments"]["target"]):
        raise RefusalError(f'"plan_gate" names {gate.protocol}, which takes no file')
    # The plan lies outside the project, and so outside its edit_roots.
    protocol["arguments"]["target"] = ["plan"]
    protocol["arguments"]["edit_roots"] = False
    return _prepare(event, protocol, plan)


def _prepare(event: Event, protocol: Protocol, plan: str, parent: str | None = None) -> Opening:
    config = load_config(event.project)
    where = Where(event.project, event.cwd, plan=plan, plan_mode=True)
    bundle, host = event.installed("bundle"), host_facts(event, config)
    host["vendors"] = choose_vendors(protocol, {})
    return prepare(Start(protocol, bundle, config, [], where, host, plan_mode=True, last_run=parent))


def _offer(event: Event, opening: Opening, plan: str, passage: Passage) -> Json:
    question = f"This project asks for a review before you approve a plan: {one_line(announcement(opening))} Run it?"
    options = [
        {"label": _YES, "description": "The review may edit the plan."},
        {"label": _NO, "description": "See the plan as it is."},
    ]
    passage["offered"] = True
    keep_passage(event.session, plan, passage)
    event.session.mark(offer=question)
    asking = {"question": question, "header": "Plan review", "options": options, "multiSelect": False}
    call = order("AskUserQuestion", {"questions": [asking]})
    return event.tell(f"[rebut] Make exactly this call. If no review starts, call ExitPlanMode again.\n{call}")


def _open(event: Event, opening: Opening, plan: str, passage: Passage) -> Json:
    keep_passage(event.session, plan, passage)  # A run may end at once, and its result must lead back here.
    reply = start_run(event, opening)
    passage["run"], passage["turned_back"] = event.session.last_run(), 0
    keep_passage(event.session, plan, passage)
    orders = field(reply.get("hookSpecificOutput"), "additionalContext")
    # No command has told this lead its part.
    return {**reply, **event.tell(f"{event.installed('bundle')['relaying']}\n{_WAIT}\n\n{orders}")}


def _turn_back(event: Event, why: str, reply: Json) -> Json:
    """The user sees the reason, and not the orders beside it."""
    denial = event.deny(why)["hookSpecificOutput"]
    return {**reply, "hookSpecificOutput": {**reply.get("hookSpecificOutput", {}), **denial}}
