"""Events from inside an agent: tell whether it is a seat, guard its tools, and take its report."""

from __future__ import annotations

from rebut_referee.core.data import Json
from rebut_referee.core.events import Launch, Usage
from rebut_referee.core.progress import LAUNCHED
from rebut_referee.core.tasks import Task
from rebut_referee.hooks import losses, transcripts
from rebut_referee.hooks.event import Event, block
from rebut_referee.hooks.guards import objection
from rebut_referee.hooks.orders import call_for
from rebut_referee.hooks.reading import READING, in_the_copy, without_withheld
from rebut_referee.runs.run import Run
from rebut_referee.runs.setbacks import LAST_CALL, record_compaction
from rebut_referee.runs.submitting import submit
from rebut_referee.text import one_line

RECEIPT = "[rebut] My report is with the referee."


def before_tool(event: Event, run: Run) -> Json:
    task = _task_of(event, run)
    if task is None:
        return {}
    if event.tool == "SubagentHandback":
        return _on_handback(event, run, task)
    if not run.running or not (task.progress.finished or _is_working(event, task)):
        return event.deny("This seat's work is no longer wanted. End your turn now.")
    if task.progress.exhausted and not task.progress.finished:
        return event.deny(LAST_CALL)
    if event.tool in READING and (allowance := in_the_copy(event, run.ledger.opening)):
        return allowance
    if not (reason := objection(event, run, task)):
        return without_withheld(event, run.ledger.opening) if event.tool in READING else {}
    if "writes" in task.step:
        run.note(f"{task.seat} was denied {event.tool}: {one_line(reason, 200)}")
    return event.deny(reason)


def _on_handback(event: Event, run: Run, task: Task) -> Json:
    repair = ""
    if run.running and _is_working(event, task):
        if task.progress.calls[-1].resumed:
            transcripts.await_mention(event, task.ticket)
        if not _is_about_an_earlier_brief(event, task):
            repair = _submit(event, run, task, str(event.input.get("message")))
    # The lead needs the result, not the reports: a receipt saves its context, and keeps it from relaying them.
    return event.deny(repair) if repair else event.rewrite({"message": RECEIPT})


def on_stop(event: Event, run: Run) -> Json:
    task, reply = _task_of(event, run), event.text("last_assistant_message")
    if task and reply == RECEIPT and task.progress.finished:
        # When the report was handed back, the transcript may not have been written yet.
        run.record({"event": "measured", "of": task.key, "usage": _usage(event, task)})
    if task is None or reply == RECEIPT or _is_about_an_earlier_brief(event, task):
        return {}
    repair = _submit(event, run, task, reply)
    return block(repair) if repair else {}


def on_death(event: Event, run: Run) -> Json:
    if (task := _task_of(event, run)) and _is_working(event, task):
        losses.record_failure(event, run, task)
    return {}


def on_compaction(event: Event, run: Run) -> Json:
    """A subagent's session starts anew only when it has been compacted."""
    if (task := _task_of(event, run)) and _is_working(event, task):
        record_compaction(run, task)
    return {}


def on_idle(event: Event, run: Run) -> Json:
    task = _task_of(event, run)
    if task and _is_working(event, task) and not _is_about_an_earlier_brief(event, task):
        losses.record_silence(event, run, task, "it went idle without a report")
    return {}


def _submit(event: Event, run: Run, task: Task, reply: str) -> str:
    if not run.running or not _is_working(event, task):
        return ""
    if not task.progress.calls[-1].resumed and transcripts.lacks_brief(event, task.ticket):
        # The hook that swaps a ticket for its brief was killed, and Claude Code ran the bare call.
        run.record({"event": "died", "task": task.key, "why": "it was never briefed"})
        return ""
    return submit(run, task, reply, _usage(event, task))


def _usage(event: Event, task: Task) -> Usage:
    return transcripts.usage(transcripts.tail(transcripts.agent_transcript(event)), task.ticket)


def _is_working(event: Event, task: Task) -> bool:
    return task.progress.state == LAUNCHED and task.progress.agent == event.agent


def _is_about_an_earlier_brief(event: Event, task: Task) -> bool:
    """An agent can stop more than once for one brief, and late, when its next is already on the way."""
    if not task.progress.calls or not task.progress.calls[-1].resumed:
        return False
    briefed = transcripts.tickets_briefed(transcripts.tail(transcripts.agent_transcript(event)))
    return bool(briefed) and task.ticket not in briefed


def _task_of(event: Event, run: Run) -> Task | None:
    """The agent's latest task. In the foreground it is at work before the lead's call returns its id."""
    known = [task for task in run.flow.tasks if any(call.agent == event.agent for call in task.progress.calls)]
    claimed = [
        task
        for task in run.flow.unfinished
        if task.kind == "seat" and task.progress.claim and task.progress.state != LAUNCHED
    ]
    task = next((task for task in claimed if task.progress.claimed_for == event.agent), None)
    if task is None and not known and claimed and event.text("agent_type"):
        task = _launched_as(event, run, claimed)
    if task is not None and run.running:
        record = transcripts.launch_record(event)
        teammate = str(record.get("name")) if "teamName" in record else None
        resumed = bool(task.progress.claimed_for)
        call: Launch = {"agent": event.agent, "teammate": teammate, "resumed": resumed}
        run.record({"event": "launched", "task": task.key, "call": call})
    if task is not None:
        return task
    return next((task for task in known if _is_working(event, task)), known[-1] if known else None)


def _launched_as(event: Event, run: Run, claimed: list[Task]) -> Task | None:
    record = transcripts.launch_record(event)
    if "toolUseId" in record:
        return next((task for task in claimed if task.progress.claimed_by == record["toolUseId"]), None)
    tickets = transcripts.tickets_briefed(transcripts.tail(transcripts.agent_transcript(event)))[:1]
    if tickets or "teamName" not in record:
        return next((task for task in claimed if task.ticket in tickets), None)
    # A teammate's record does not name its call, and its transcript may not be written yet.
    calls = [(task, call_for(run, task, "")[1]) for task in claimed]
    seen = (record.get("customAgentType"), record.get("description"))
    return next(
        (task for task, call in calls if "name" in call and (call["subagent_type"], call["description"]) == seen), None
    )
