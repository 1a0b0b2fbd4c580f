"""After the lead's tool calls: a ticket is spent only now that its call has really run."""

from __future__ import annotations

import re

from rebut_referee.core.checks import marked_result
from rebut_referee.core.data import Json
from rebut_referee.core.events import Launch
from rebut_referee.core.expressions import evaluate
from rebut_referee.core.progress import LAUNCHED
from rebut_referee.core.tasks import Executor, Task
from rebut_referee.hooks.directing import next_orders
from rebut_referee.hooks.event import Event
from rebut_referee.hooks.losses import record_silence
from rebut_referee.hooks.pauses import pause
from rebut_referee.hooks.transcripts import tail
from rebut_referee.hooks.turns import hear_user
from rebut_referee.runs.run import Run
from rebut_referee.text import one_line

_OUTPUT_READ = 30_000


def after_call(event: Event, run: Run) -> Json:
    if event.tool == "AskUserQuestion":
        return hear_user(event, run) or {}
    task = _claimant(event, run)
    if task and task.executor is Executor.VENDOR:
        return next_orders(event, run)  # The call logs its own launch and its end.
    if task and task.kind == "seat":
        _launched(event, run, task)
    elif task and task.kind == "check":
        _checked(event, run, task)
    elif task and task.progress.claim:
        run.record(task.progress.claim["verdict"])
    return next_orders(event, run)


def after_failure(event: Event, run: Run) -> Json:
    task, error = _claimant(event, run), event.text("error")
    if event.payload.get("is_interrupt") and run.running:
        pause(run)
    elif task and task.kind == "check" and error.startswith("Exit code"):
        _checked(event, run, task)
    elif task and (task.kind != "seat" or "permission rule" in error):
        run.record({"event": "released", "task": task.key, "why": one_line(error, 200)})
    elif task:
        run.record({"event": "died", "task": task.key, "why": one_line(error, 200), "agent": task.progress.claimed_for})
    return next_orders(event, run)


def _claimant(event: Event, run: Run) -> Task | None:
    return next((task for task in run.flow.unfinished if task.progress.claimed_by == event.call), None)


def _launched(event: Event, run: Run, task: Task) -> None:
    response, resumed = event.response, task.progress.claimed_for
    if response.get("success") is False:
        run.record({"event": "interrupted", "task": task.key, "agent": resumed})
        return
    said = {name: value for name, value in response.items() if isinstance(value, str)}
    teammate = said.get("name") if said.get("status") == "teammate_spawned" else None
    agent, model = resumed or said.get("agentId"), said.get("resolvedModel")
    call: Launch = {"agent": agent, "model": model, "teammate": teammate, "resumed": bool(resumed)}
    run.record({"event": "launched", "task": task.key, "call": call})
    if task.progress.state == LAUNCHED and (response.get("status") == "completed" or "inlineHandback" in response):
        record_silence(event, run, task, "it ended without a report")


def _checked(event: Event, run: Run, task: Task) -> None:
    response = event.response
    output = event.text("error") or str(response.get("stdout", ""))
    if isinstance(response.get("persistedOutputPath"), str):
        # Long output reaches the hook without its end, where the mark is.
        output = tail(response["persistedOutputPath"], _OUTPUT_READ)
    if re.match(r"Exit code 127\s.*\brebut-check\b", output, re.DOTALL):
        # The hook that swaps the ticket for the check was killed, and Claude Code ran the bare call.
        run.record({"event": "released", "task": task.key, "why": "its call never became the check"})
        return
    finished = not (response.get("interrupted") or response.get("backgroundTaskId"))
    result = marked_result(str(evaluate(task.step["check"], task.scope)), output, task.ticket, finished=finished)
    run.record({"event": "finished", "task": task.key, "value": dict(result)})
