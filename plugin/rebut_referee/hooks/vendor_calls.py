"""Seats on other vendors' programs. Each task is one Bash call, which the user's permissions judge like any other."""

from __future__ import annotations

import os
import shlex
import sys

from rebut_referee import vendors
from rebut_referee.core.data import Json
from rebut_referee.core.tasks import Task, choice_for
from rebut_referee.hooks.event import Event
from rebut_referee.hooks.orders import description
from rebut_referee.runs.run import Run

_LONGEST_IN_THE_FOREGROUND_MS = 600_000


def vendor_call(event: Event, run: Run, task: Task) -> Json:
    """The input of the Bash call. It names the vendor's program first, so that a rule against that one stops it."""
    with open(os.path.join(run.scratch, vendors.ROLE_FILE.format(task.ticket)), "w", encoding="utf-8") as file:
        file.write(_role_prompt(event, run, task))
    vendor = choice_for(task.aliases, run.ledger.host).partition(":")[0]
    program = ["codex", "exec"] if vendor == "codex" else ["gemini"]
    script = os.path.join(os.path.dirname(vendors.__file__), "__main__.py")
    referee = [sys.executable, "-I", "-B", "-Xutf8", script, run.folder, task.ticket]
    call: Json = {
        "command": f"{shlex.join([*program, '--version'])} && {shlex.join(referee)}",
        "description": description(run, task),
    }
    if os.environ.get("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "").lower() in ("1", "true", "yes", "on"):
        call["timeout"] = _LONGEST_IN_THE_FOREGROUND_MS
    else:
        call["run_in_background"] = True
    return call


def _role_prompt(event: Event, run: Run, task: Task) -> str:
    """From the agent's file, without its front matter."""
    if event.session.layout == "plugin":
        path = os.path.join(event.home, "../agents", f"{task.role}.md")
    else:
        path = os.path.join(event.home, "../../agents", f"{run.ledger.host['agent_prefix']}{task.role}.md")
    with open(path, encoding="utf-8") as file:
        return file.read().partition("\n---\n")[2].strip()
