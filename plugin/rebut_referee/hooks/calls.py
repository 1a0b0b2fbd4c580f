"""Before the lead's tool calls: swap each ticket for the real call, built afresh."""

from __future__ import annotations

import json
import re

from rebut_referee import limits
from rebut_referee.core.checks import proving
from rebut_referee.core.data import Json
from rebut_referee.core.expressions import evaluate
from rebut_referee.core.progress import WAITING
from rebut_referee.core.tasks import Executor, Task
from rebut_referee.hooks.answers import show_inputs, take_answer
from rebut_referee.hooks.event import Event
from rebut_referee.hooks.orders import call_for, order
from rebut_referee.hooks.pauses import has_escaped, pause
from rebut_referee.hooks.transcripts import TICKET
from rebut_referee.hooks.vendor_calls import vendor_call
from rebut_referee.runs.run import Run
from rebut_referee.runs.setbacks import first_message


def before_call(event: Event, run: Run) -> Json:
    if event.tool in ("Agent", "SendMessage"):
        return _seat_call(event, run)
    command = event.input.get("command")
    if event.tool != "Bash" or not isinstance(command, str):
        return {}
    if re.search(r"(?:\A|[;&|\n])[ \t]{0,20}rebut-answer\b", command):
        return take_answer(event, run, command)
    if re.match(r"\s*rebut-seat\b", command):
        return _seat_call(event, run)
    return _shell_call(event, run) if re.match(r"\s*rebut-(?:check|read)\b", command) else {}


def _ticketed(event: Event, run: Run) -> Task | None:
    """A hook that fires twice for one call finds its own claim."""
    tickets = re.findall(TICKET, json.dumps(event.input))
    tasks = (task for task in run.flow.unfinished if run.running and task.ticket in tickets)
    return next(
        (task for task in tasks if task.progress.state == WAITING or task.progress.claimed_by == event.call),
        None,
    )


def _seat_call(event: Event, run: Run) -> Json:
    task = _ticketed(event, run)
    if task is None or task.kind != "seat":
        return (
            event.deny("That is not an open ticket. Only the referee briefs a seat; wait for its orders.")
            if _is_ours(event, run)
            else {}
        )
    if refusal := _refusal_if_paused(event, run):
        return refusal
    tool, call = call_for(run, task, f"ticket {task.ticket}")
    if tool != event.tool:
        return event.deny(f"That ticket is for another tool:\n{order(tool, call)}")
    if task.executor is Executor.VENDOR:
        run.record({"event": "claimed", "task": task.key, "call": event.call})
        return event.rewrite(vendor_call(event, run, task))
    _, call = call_for(run, task, first_message(run, task, resumed=tool == "SendMessage"))
    if tool == "Agent" and (model := run.model_for(task)):
        call["model"] = model
    if task.progress.state == WAITING:
        run.record({"event": "claimed", "task": task.key, "call": event.call, "agent": call.get("to")})
    return event.allow(call)


def _refusal_if_paused(event: Event, run: Run) -> Json:
    """The lead may still hold orders from before the pause."""
    if not run.ledger.paused and not has_escaped(event, run):
        return {}
    notice = pause(run)
    return {**event.deny(notice), **event.tell(user=notice)}


def _is_ours(event: Event, run: Run) -> bool:
    """Whether a call without an open ticket reaches for a seat. The lead's other agents are its own business."""
    calls = [call for task in run.flow.tasks for call in task.progress.calls]
    seats = [name for call in calls for name in (call.agent, call.teammate) if name]
    text = str(event.input.get("prompt") or event.input.get("message"))
    tickets = re.findall(TICKET, json.dumps(event.input))
    return (
        event.tool == "Bash"
        or str(event.input.get("subagent_type")).startswith(("rebut:", "rebut-"))
        or event.input.get("to") in [*seats, "*"]
        or "[rebut] brief" in text
        or bool(re.fullmatch(TICKET, text.strip()))
        or any(task.ticket in tickets for task in run.flow.tasks)
    )


def _shell_call(event: Event, run: Run) -> Json:
    task = _ticketed(event, run)
    if task is None or task.kind == "seat":
        return event.deny("That is not an open ticket. Wait for the referee's orders.")
    if refusal := _refusal_if_paused(event, run):
        return refusal
    if task.kind != "check":
        return show_inputs(event, run, task)
    run.record({"event": "claimed", "task": task.key, "call": event.call})
    typed = str(evaluate(task.step["check"], task.scope))
    command = proving(typed, task.ticket, None if event.cwd == run.project else run.project)
    return event.rewrite({"command": command, "description": "Run the check", "timeout": limits.CHECK_SECONDS * 1000})
