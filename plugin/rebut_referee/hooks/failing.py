"""When the referee itself has failed, end the run as incomplete and say why."""

from __future__ import annotations

import contextlib

from rebut_referee.core.data import Json
from rebut_referee.core.flow import Flow
from rebut_referee.core.result import result_without_diffs
from rebut_referee.core.summary import summary
from rebut_referee.hooks.event import Event
from rebut_referee.runs.stopping import cause_of, stop

_REACH_THE_LEAD = ("UserPromptExpansion", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "SessionStart")


def give_up(event: Event, error: Exception) -> Json:
    cause = cause_of(error)
    if not event.session.marker() and event.name != "UserPromptExpansion" and not event.is_leaving_plan_mode:
        return {}
    so_far = ""
    with contextlib.suppress(Exception):
        ledger = stop(event.session.marker()["run"], error, f"the referee failed ({cause})")
        result = result_without_diffs(Flow(ledger))
        so_far = f"\nSo far: {summary(result)}" if result["findings"] else ""
    with contextlib.suppress(OSError):
        event.session.close()
    notice = f"incomplete: the referee cannot go on ({cause}). This is not a pass. `rebut doctor` may say why."
    notice += so_far
    if event.is_leaving_plan_mode:
        return event.show_plan(notice)
    order = f"[rebut] Tell the user, and stop the review: {notice}" if event.name in _REACH_THE_LEAD else ""
    return event.tell(order, notice)
