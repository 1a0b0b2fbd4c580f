"""A seat in Claude Code has stopped with no report: tell why, and log it."""

from __future__ import annotations

from rebut_referee.api_errors import ApiError, status_in
from rebut_referee.core.tasks import Task
from rebut_referee.hooks import transcripts
from rebut_referee.hooks.event import Event
from rebut_referee.runs import setbacks
from rebut_referee.runs.run import Run

# Claude Code words some errors for the user, without their status.
_STATUSES = {"model_not_found": 404, "rate_limit": 429}


def record_silence(event: Event, run: Run, task: Task, why: str) -> None:
    """No hook fires when an agent reaches `maxTurns`: it only stops between a tool call and its next request."""
    transcript = transcripts.tail(transcripts.transcript_of(event, task.progress.agent or ""))
    usage = transcripts.usage(transcript, task.ticket)
    if task.progress.agent and ("turnLimit" in event.response or transcripts.ends_mid_work(transcript)):
        setbacks.record_exhaustion(run, task, usage)
    else:
        run.record({"event": "died", "task": task.key, "why": why, "usage": usage})


def record_failure(event: Event, run: Run, task: Task) -> None:
    message = event.text("last_assistant_message")
    status = status_in(message) or _STATUSES.get(event.text("error"))
    setbacks.record_api_error(run, task, ApiError(status, message, run.model_for(task)), {})
