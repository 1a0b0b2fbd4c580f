"""The words and the calls in which the lead is given its orders."""

from __future__ import annotations

import json
import os
import re

from rebut_referee.core.data import Json
from rebut_referee.core.tasks import Executor, Task
from rebut_referee.core.templates import fill
from rebut_referee.runs.run import Run

_LOAD = "Load {0} with ToolSearch (select:{0}) if you lack it."


def orderable(run: Run) -> list[Task]:
    """The lead answers one question at a time, since an answer does not say which it is for."""
    question = asked(run)
    return [task for task in run.due() if task.kind not in ("lead", "user") or task is question]


def asked(run: Run) -> Task | None:
    if not run.running:
        return None
    return next((task for task in run.flow.unfinished if task.kind in ("lead", "user")), None)


def call_for(run: Run, task: Task, message: str) -> tuple[str, Json]:
    """The tool and input that put `message` to a task's seat."""
    if task.executor is Executor.VENDOR:
        return "Bash", {"command": f"rebut-seat ticket {task.ticket}"}
    if agent := task.agent_to_resume(run.ledger.unreachable):
        about = f"{run.ledger.protocol['name']}: {task.step['id']}"
        return "SendMessage", {"to": agent, "message": message, "summary": about}
    agent_type = f"{run.ledger.host['agent_prefix']}{task.role}"
    call = {"subagent_type": agent_type, "description": description(run, task), "prompt": message}
    if task.executor is Executor.TEAMMATE:
        call["name"] = _teammate_name(task)
    return "Agent", call


def description(run: Run, task: Task) -> str:
    return f"{run.ledger.protocol['name']}: {task.seat}"


def order(tool: str, call: Json) -> str:
    return f"CALL {tool} {json.dumps(call)}"


def with_loading_hint(lines: list[str]) -> list[str]:
    deferred = [tool for tool in ("SendMessage", "TaskStop") if any(line.startswith(f"CALL {tool}") for line in lines)]
    return [*(_LOAD.format(tool) for tool in deferred), *lines]


def teams_are_on() -> bool:
    """Only an interactive session has teammates."""
    flag = os.environ.get("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS", "").lower() in ("1", "true", "yes", "on")
    return flag and in_a_terminal()


def in_a_terminal() -> bool:
    return os.environ.get("CLAUDE_CODE_ENTRYPOINT") == "cli"


def _teammate_name(task: Task) -> str:
    name = task.seat
    if task.casting and task.casting["teammate"]:
        name = fill(task.casting["teammate"], task.scope)
    return re.sub(r"[^A-Za-z0-9_]+", "-", name)[:48].strip("-_") or task.seat
