"""The hooks' entry point: route each event, and never get in the way because of a fault of our own.

Each hook is a new process, so this module imports only the handler that the event needs. `deferring` puts
off the rest.
"""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from rebut_referee import limits
from rebut_referee.core.data import Json
from rebut_referee.errors import RefusalError
from rebut_referee.hooks.event import Event

if TYPE_CHECKING:
    from rebut_referee.runs.run import Run


def main(home: str, layout: str) -> None:
    reply = respond(sys.stdin.buffer.read(limits.EVENT_BYTES), home, layout)
    if reply:
        sys.stdout.write(json.dumps(reply))


def respond(raw: bytes, home: str, layout: str) -> Json:
    try:
        event = Event(dict(json.loads(raw)), home, layout)
    except (ValueError, TypeError, RecursionError, RefusalError):
        return {}
    try:
        return _route(event)
    except Exception as error:  # Whatever went wrong, the user's own work goes on.
        from rebut_referee.hooks.failing import give_up

        return give_up(event, error)


def _route(event: Event) -> Json:
    if not event.agent and (needs_no_run := _with_or_without_a_run(event)):
        return needs_no_run(event)
    marker = event.session.marker()
    if "awaiting" in marker and not event.agent:
        from rebut_referee.hooks.starting import on_answer

        return on_answer(event, marker["awaiting"])
    if "errand" in marker and not event.agent:
        from rebut_referee.hooks.starting import on_errand

        return on_errand(event, marker)
    if "offer" in marker and not event.agent:
        from rebut_referee.hooks.gate import on_reply

        return on_reply(event, marker["offer"])
    if "run" not in marker:
        return {}
    handler = _from_an_agent(event) if event.agent else _from_the_lead(event)
    return _in_the_run(event, marker["run"], handler) if handler else {}


def _in_the_run(event: Event, folder: str, handler: Callable[[Event, Run], Json]) -> Json:
    from rebut_referee.runs.run import Run

    with Run(folder) as run:
        if run.ledger.host["session"] != event.session.identity:
            event.session.close()  # Another conversation has taken the run over.
            return {}
        if run.ledger.overdue(time.time()):
            from rebut_referee.runs.advance import enforce_deadline

            enforce_deadline(run)
        is_to_go_on = "onward" in run.ledger.opening and "result" not in run.ledger.told
        reply = handler(event, run)
    if is_to_go_on and "result" in run.ledger.told:
        from rebut_referee.hooks.starting import go_on

        return go_on(event, run, reply)  # Only now, since the next run reads this one's log.
    return reply


def _with_or_without_a_run(event: Event) -> Callable[[Event], Json] | None:
    if event.name == "UserPromptExpansion":
        from rebut_referee.hooks.controls import on_command

        return on_command
    if event.name in ("PreToolUse", "PostToolUse") and event.tool == "Skill":
        from rebut_referee.hooks import starting

        return starting.before_skill if event.name == "PreToolUse" else starting.after_skill
    if event.is_leaving_plan_mode:
        from rebut_referee.hooks.gate import before_exit

        return before_exit
    if event.name in ("PreCompact", "SessionStart"):
        from rebut_referee.hooks import continuity

        return continuity.before_compaction if event.name == "PreCompact" else continuity.on_session_start
    return None


def _from_the_lead(event: Event) -> Callable[[Event, Run], Json] | None:
    if event.name == "PreToolUse":
        from rebut_referee.hooks import calls

        return calls.before_call
    if event.name in ("PostToolUse", "PostToolUseFailure"):
        from rebut_referee.hooks import launches

        return launches.after_call if event.name == "PostToolUse" else launches.after_failure
    if event.name in ("UserPromptSubmit", "Stop"):
        from rebut_referee.hooks import turns

        return turns.on_stop if event.name == "Stop" else turns.on_prompt
    if event.name == "SessionEnd":
        from rebut_referee.hooks import continuity

        return continuity.on_session_end
    return None


def _from_an_agent(event: Event) -> Callable[[Event, Run], Json] | None:
    from rebut_referee.hooks import seats

    handlers = {
        "PreToolUse": seats.before_tool,
        "SubagentStop": seats.on_stop,
        "StopFailure": seats.on_death,
        "TeammateIdle": seats.on_idle,
        "SessionStart": seats.on_compaction,
    }
    return handlers.get(event.name)
