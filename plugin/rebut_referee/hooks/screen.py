"""Keep orders off the user's screen.

Claude Code prints whatever a Stop hook tells the lead, and hides what the lead is told after a tool call. So a lead
that has stopped is sent to make a call that does nothing, and hears its orders after that.
"""

from __future__ import annotations

from rebut_referee.core.data import Json
from rebut_referee.hooks.closing import RESULT
from rebut_referee.hooks.event import Event
from rebut_referee.hooks.orders import in_a_terminal, orderable
from rebut_referee.runs.advance import advance
from rebut_referee.runs.run import Run

# `true` needs no permission, and does no harm if the run is over by the time that it is called.
SUMMONS = "[rebut] The next step is ready. Run `true` in Bash to get it."


def summon(event: Event, run: Run) -> Json:
    """Once for each piece of news: a lead that stops again without the call is given its orders in the open."""
    if not in_a_terminal() or run.ledger.paused:
        return {}
    advance(run, plan_mode=event.plan_mode)
    due = [task.ticket for task in orderable(run)] if run.running else [RESULT]
    told = run.ledger.told
    fresh = [each for each in due if each not in told and f"summoned {each}" not in told]
    if not fresh:
        return {}
    run.tell(*(f"summoned {each}" for each in fresh))
    return event.tell(SUMMONS)
