"""A user who presses Esc or changes the subject is left alone until they resume the run."""

from __future__ import annotations

from rebut_referee.hooks.event import Event
from rebut_referee.hooks.transcripts import last_escape
from rebut_referee.runs.run import Run


def pause(run: Run) -> str:
    """Returns what to tell the user."""
    if not run.ledger.paused:
        run.record({"event": "paused"})
        run.landing.restore_status()
    return f"{run.ledger.protocol['name']} is paused. /rebut resume goes on; /rebut cancel ends it."


def has_escaped(event: Event, run: Run) -> bool:
    """Whether the user has pressed Esc since they last set the run going. There is no hook for that."""
    if not run.running or run.ledger.paused:
        return False
    escape = last_escape(event, since=run.ledger.clock_started)
    return bool(escape) and escape not in run.ledger.told


def forgive_escape(event: Event, run: Run) -> None:
    """For a user who closed a question's dialog only to type their reply."""
    if escape := last_escape(event, since=run.ledger.clock_started):
        run.tell(escape)
