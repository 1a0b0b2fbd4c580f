"""What becomes of a seat that runs out of turns, is compacted or meets an API error. It is the same on both hosts."""

from __future__ import annotations

from rebut_referee.api_errors import ApiError
from rebut_referee.core.briefs import brief
from rebut_referee.core.events import Usage
from rebut_referee.core.tasks import Task
from rebut_referee.runs.run import Run

LAST_CALL = (
    "You have used all your turns. Look no further: send your report now, with what you have, "
    'and list what you did not get to in "coverage_gaps".'
)
_MODEL_REFUSED = (403, 404)
"""An account that lacks a model gets either status, depending on its provider."""


def first_message(run: Run, task: Task, *, resumed: bool) -> str:
    text = brief(task, run.flow, resumed=resumed)
    if resumed and task.progress.exhausted:
        heading = text.partition("\n\n")[0]
        return f"{heading}\n\n{LAST_CALL}"
    return text


def record_compaction(run: Run, task: Task) -> None:
    """Unless the seat is briefed again, the part of the target in its brief counts as unread."""
    run.record({"event": "measured", "of": task.key, "usage": {"compacted": True}})


def record_exhaustion(run: Run, task: Task, usage: Usage) -> None:
    """The same agent is asked for what it has, once."""
    if task.progress.exhausted:
        why = "it ran out of turns, and sent no report when asked for what it had"
        run.record({"event": "died", "task": task.key, "why": why, "usage": usage})
    else:
        run.record({"event": "exhausted", "task": task.key, "usage": usage})


def record_api_error(run: Run, task: Task, error: ApiError, usage: Usage) -> None:
    model, status = error.model, error.status
    if model and status in _MODEL_REFUSED:
        run.record({"event": "interrupted", "task": task.key, "refused_model": model, "usage": usage})
        stand_in = "the conversation's model" if run.ledger.host["session"] else "your default model"
        run.note(f"The API refused {model} (HTTP {status}), so the seats that ask for it were given {stand_in}.")
    else:
        run.record({"event": "died", "task": task.key, "why": str(error), "usage": usage})
