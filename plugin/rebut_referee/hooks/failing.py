"""When the referee itself has failed, end the run as incomplete and say why."""

from __future__ import annotations

import contextlib

from rebut_referee.core.data import Json
from rebut_referee.errors import RefusalError
from rebut_referee.hooks.event import Event
from rebut_referee.runs.run import Run

_REACH_THE_LEAD = ("UserPromptExpansion", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "SessionStart")


def give_up(event: Event, error: Exception) -> Json:
    cause = error.message if isinstance(error, RefusalError) else f"{type(error).__name__}: {error}"
    if not event.session.marker() and event.name != "UserPromptExpansion" and not event.is_leaving_plan_mode:
        return {}
    with contextlib.suppress(Exception), Run(event.session.marker()["run"]) as run:
        why = f"the referee failed ({cause})"
        run.record({"event": "ended", "status": "incomplete", "why": why, "changed": [], "final": False})
    with contextlib.suppress(OSError):
        event.session.close()
    notice = f"incomplete: the referee cannot go on ({cause}). This is not a pass. `rebut doctor` may say why."
    if event.is_leaving_plan_mode:
        return event.show_plan(notice)
    order = f"[rebut] Tell the user, and stop the review: {notice}" if event.name in _REACH_THE_LEAD else ""
    return event.tell(order, notice)
