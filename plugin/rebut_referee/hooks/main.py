"""The hooks' entry point: route each event, and never get in the way because of a fault of our own."""

from __future__ import annotations

import contextlib
import importlib
import json
import sys

from rebut_referee import limits
from rebut_referee.core.data import Json
from rebut_referee.errors import RefusalError
from rebut_referee.hooks.event import Event

# Named, not imported: a hook pays only for the module that it needs.
_ALWAYS = {
    "UserPromptExpansion": "starting.on_command",
    "PreToolUse Skill": "starting.before_skill",
    "PostToolUse Skill": "starting.after_skill",
    "PreCompact": "continuity.before_compaction",
    "SessionStart": "continuity.on_session_start",
}
_FROM_THE_LEAD = {
    "PreToolUse": "calls.before_call",
    "PostToolUse": "launches.after_call",
    "PostToolUseFailure": "launches.after_failure",
    "UserPromptSubmit": "turns.on_prompt",
    "Stop": "turns.on_stop",
}
_FROM_AN_AGENT = {
    "PreToolUse": "seats.before_tool",
    "SubagentStop": "seats.on_stop",
    "StopFailure": "seats.on_death",
    "TeammateIdle": "seats.on_idle",
}
_REACH_THE_LEAD = ("UserPromptExpansion", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "SessionStart")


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
        return _give_up(event, error)


def _route(event: Event) -> Json:
    if not event.agent and (handler := _ALWAYS.get(event.name) or _ALWAYS.get(f"{event.name} {event.tool}")):
        return _handle(handler, event)
    marker = event.session.marker()
    if "awaiting" in marker and not event.agent:
        return _handle("starting.on_answer", event, marker["awaiting"])
    handler = (_FROM_AN_AGENT if event.agent else _FROM_THE_LEAD).get(event.name)
    if not handler or "run" not in marker:
        return {}
    from rebut_referee.runs.advance import enforce_deadline
    from rebut_referee.runs.run import Run

    with Run(marker["run"]) as run:
        if run.ledger.host.get("session") != event.session.identity:
            event.session.close()  # Another conversation has taken the run over.
            return {}
        enforce_deadline(run)
        return _handle(handler, event, run)


def _handle(handler: str, *arguments: object) -> Json:
    module, function = handler.split(".")
    return dict(getattr(importlib.import_module(f"rebut_referee.hooks.{module}"), function)(*arguments))


def _give_up(event: Event, error: Exception) -> Json:
    cause = error.message if isinstance(error, RefusalError) else f"{type(error).__name__}: {error}"
    if not event.session.marker() and event.name != "UserPromptExpansion":
        return {}
    with contextlib.suppress(Exception):
        from rebut_referee.runs.run import Run

        with Run(event.session.marker()["run"]) as run:
            run.record("ended", status="incomplete", why=f"the referee failed ({cause})", changed=[], final=False)
    with contextlib.suppress(OSError):
        event.session.close()
    notice = f"incomplete: the referee cannot go on ({cause}). This is not a pass. `rebut doctor` may say why."
    return event.tell(f"[rebut] Tell the user, and stop the review: {notice}" * (event.name in _REACH_THE_LEAD), notice)
