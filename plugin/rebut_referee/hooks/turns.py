"""The lead's turns: bring back one that stops early, and leave alone a user who has moved on."""

from __future__ import annotations

from rebut_referee import limits
from rebut_referee.core.data import Json
from rebut_referee.core.operations import field, items
from rebut_referee.core.progress import CLAIMED
from rebut_referee.core.tasks import Executor, Task
from rebut_referee.hooks.closing import close, release
from rebut_referee.hooks.directing import next_orders
from rebut_referee.hooks.event import Event
from rebut_referee.hooks.losses import record_silence
from rebut_referee.hooks.orders import asked, call_for, description, orderable
from rebut_referee.hooks.ownership import is_our_command
from rebut_referee.hooks.pauses import forgive_escape, has_escaped, pause
from rebut_referee.hooks.screen import summon
from rebut_referee.runs.advance import end
from rebut_referee.runs.run import Run

REOPENED, _PROMPTED = "reopened", "prompted"
_FROM_CLAUDE_CODE = ("<task-notification>", "<agent-message ", "<teammate-message ")


def on_prompt(event: Event, run: Run) -> Json:
    prompt = event.text("prompt").lstrip()
    if prompt.startswith(_FROM_CLAUDE_CODE):
        return _leave_alone(event, run) if has_escaped(event, run) else next_orders(event, run)
    if is_our_command(event, prompt):
        return {}  # UserPromptExpansion deals with it, before or after this.
    if (reply := hear_user(event, run)) is not None:
        return reply
    if run.ledger.paused:
        return {}
    if REOPENED in run.ledger.told and _PROMPTED not in run.ledger.told:
        # A resumed conversation needs a prompt to move at all, so the first is not a change of subject.
        run.tell(_PROMPTED)
        return {}
    return _leave_alone(event, run)


def _leave_alone(event: Event, run: Run) -> Json:
    notice = pause(run)
    return event.tell(f"[rebut] Attend to the user. {notice}", notice)


def hear_user(event: Event, run: Run) -> Json | None:
    """The reply if the run was waiting for the user to speak, and otherwise None."""
    if not run.running:
        return close(event, run, user_spoke=True)
    question = asked(run)
    if question is None or question.kind != "user" or run.ledger.paused:
        return None
    run.record({"event": "heard", "what": [question.key]})
    forgive_escape(event, run)
    return next_orders(event, run, again=True)


def on_stop(event: Event, run: Run) -> Json:
    if has_escaped(event, run):
        return event.tell(user=pause(run))
    if run.running:
        _notice_losses(event, run)
    else:
        release(event, run, lambda task: _is_at_work(event, run, task))
    reply = summon(event, run) or next_orders(event, run)
    if "hookSpecificOutput" in reply or not run.running or run.ledger.paused:
        return reply
    owed = [task for task in orderable(run) if task.kind != "user" or task.key in run.ledger.heard]
    if not owed or any(task.progress.in_flight for task in run.flow.unfinished):
        return reply
    if run.ledger.reminders >= limits.REMINDERS:
        end(run, "incomplete", _likely_cause(run, owed))
        return next_orders(event, run)
    run.record({"event": "reminded"})
    return next_orders(event, run, again=True, preface="The review is not finished. Still to do:")


def _notice_losses(event: Event, run: Run) -> None:
    """The lead has no call in flight when it stops, so a seat that is not in the background now is not at work."""
    for task in run.flow.unfinished:
        if not task.progress.in_flight or _is_at_work(event, run, task):
            continue
        if task.progress.state == CLAIMED:
            run.record({"event": "released", "task": task.key, "why": "its call never ran"})
        elif run.ledger.paused or task.progress.calls[-1].started < run.ledger.clock_started:
            run.record({"event": "interrupted", "task": task.key})  # The user stopped it, so it keeps its restart.
        else:
            record_silence(event, run, task, "it ended without a report")


def _is_at_work(event: Event, run: Run, task: Task) -> bool:
    entries = items(event.payload.get("background_tasks"))
    return any(field(entry, "status") == "running" and _is_seat(run, task, entry) for entry in entries)


def _is_seat(run: Run, task: Task, entry: Json) -> bool:
    # A teammate or a Bash call is listed under an id of its own, and a launch that we missed under one we never saw.
    agent = task.progress.agent or task.progress.claimed_for
    by_name = entry.get("type") == "teammate" or task.executor is Executor.VENDOR or not agent
    return entry.get("id") == agent or (by_name and entry.get("description") == description(run, task))


def _likely_cause(run: Run, owed: list[Task]) -> str:
    task = owed[0]
    tool = call_for(run, task, "")[0] if task.kind == "seat" else "Bash"
    happened = task.progress.why or f"the lead did not carry it out after {limits.REMINDERS} reminders"
    return f"step {task.step['id']} was never done ({happened.rstrip('.')}); your permission rules may deny {tool}"
