"""Tell the lead what to do next, or hand it the result."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence

from rebut_referee.core.data import Json
from rebut_referee.core.ledger import DONE, LAUNCHED
from rebut_referee.core.tasks import Task
from rebut_referee.core.templates import fill
from rebut_referee.hooks.event import Event
from rebut_referee.runs.advance import advance
from rebut_referee.runs.run import Run
from rebut_referee.text import counted

_LOAD = "Load {0} with ToolSearch (select:{0}) if you lack it."


def next_orders(event: Event, run: Run, *, again: bool = False, preface: str = "", first: Sequence[str] = ()) -> Json:
    """Each order is given once, unless `again`. The orders in `first` come before the run's own."""
    if run.ledger.paused and run.running:
        return {}
    advance(run, plan_mode=event.plan_mode)
    if not run.running:
        from rebut_referee.hooks.closing import close

        return close(event, run)
    tasks = [task for task in orderable(run) if again or task.ticket not in run.ledger.told]
    news = [
        task
        for task in run.flow.tasks
        if task.kind == "seat" and task.progress.finished and task.key not in run.ledger.told
    ]
    if tasks or news:
        run.record("told", what=[task.ticket for task in tasks] + [task.key for task in news])
    return event.tell(_orders(run, tasks, preface, first), _progress(news, tasks))


def orderable(run: Run) -> list[Task]:
    """The lead answers one question at a time, since an answer does not say which it is for."""
    question = asked(run)
    return [task for task in run.due() if task.kind not in ("lead", "user") or task is question]


def asked(run: Run) -> Task | None:
    return next((task for task in run.flow.unfinished if task.kind in ("lead", "user")), None) if run.running else None


def call_for(run: Run, task: Task, message: str) -> tuple[str, Json]:
    """The tool and input that put `message` to a task's seat."""
    if agent := task.agent_to_resume(run.ledger.unreachable):
        return "SendMessage", {
            "to": agent,
            "message": message,
            "summary": f"{run.ledger.protocol['name']}: {task.step['id']}",
        }
    agent_type = run.ledger.host["agent_prefix"] + task.casting["role"]
    call = {"subagent_type": agent_type, "description": description(run, task), "prompt": message}
    return "Agent", {**call, "name": _teammate_name(task)} if run.ledger.host["teams"] else call


def description(run: Run, task: Task) -> str:
    return f"{run.ledger.protocol['name']}: {task.seat}"


def order(tool: str, call: Json) -> str:
    return f"CALL {tool} {json.dumps(call)}"


def with_loading_hint(lines: list[str]) -> list[str]:
    deferred = [tool for tool in ("SendMessage", "TaskStop") if any(line.startswith(f"CALL {tool}") for line in lines)]
    return [*(_LOAD.format(tool) for tool in deferred), *lines]


def _orders(run: Run, tasks: list[Task], preface: str, first: Sequence[str]) -> str:
    if not tasks:
        waiting = ", ".join(task.seat for task in run.flow.unfinished if task.progress.state == LAUNCHED)
        return f"[rebut] {preface} Wait for: {waiting}." if preface else ""
    lines = [order(*call_for(run, task, f"ticket {task.ticket}")) for task in tasks if task.kind == "seat"]
    lines += [order("Bash", {"command": f"rebut-check ticket {task.ticket}"}) for task in tasks if task.kind == "check"]
    if any(task.kind in ("lead", "user") for task in tasks):
        from rebut_referee.hooks.questions import question

        lines += [question(run, task) for task in tasks if task.kind in ("lead", "user")]
    return "\n".join([f"[rebut] {preface or 'Orders:'}", *first, *with_loading_hint(lines)])


def _teammate_name(task: Task) -> str:
    name = fill(task.casting["teammate"], task.scope) if "teammate" in task.casting else task.seat
    return re.sub(r"[^A-Za-z0-9_]+", "-", name)[:48].strip("-_") or task.seat


def _progress(news: list[Task], ordered: list[Task]) -> str:
    parts = [_report_line(task) for task in news]
    seats: dict[str, list[str]] = {}
    for task in ordered:
        seats.setdefault(task.step["id"], []).append(task.seat)
    if ordered:
        parts.append("next: " + ", ".join(f"{step} ({', '.join(names)})" for step, names in seats.items()))
    return "; ".join(parts)


def _report_line(task: Task) -> str:
    if task.progress.state != DONE:
        return f"{task.seat} is missing ({task.progress.why})"
    numbered = [name for name, shape in task.step["returns"]["fields"].items() if "ids" in shape]
    counts = "".join(f", {name}: {len(task.progress.value.get(name) or [])}" for name in numbered)
    repairs = f", after {counted(task.progress.repairs, 'repair')}" if task.progress.repairs else ""
    return f"{task.seat} reported{counts}{repairs}"


def teams_are_on() -> bool:
    """Only an interactive session has teammates."""
    flag = os.environ.get("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS", "").lower() in ("1", "true", "yes", "on")
    return flag and os.environ.get("CLAUDE_CODE_ENTRYPOINT") == "cli"
