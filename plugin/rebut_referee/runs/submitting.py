"""Take a reply to a task: check it against the target and the project, and log what it amounts to."""

from __future__ import annotations

import os
from functools import partial

from rebut_referee import limits
from rebut_referee.core.briefs import brief
from rebut_referee.core.data import Json
from rebut_referee.core.events import Usage, Weighed
from rebut_referee.core.evidence import Sources
from rebut_referee.core.inputs import inputs
from rebut_referee.core.operations import covers
from rebut_referee.core.reports import repair_request, weigh_reply
from rebut_referee.core.tasks import Task
from rebut_referee.core.templates import spoken
from rebut_referee.errors import RefusalError
from rebut_referee.project import files
from rebut_referee.project.withheld import why_withheld
from rebut_referee.runs import trials
from rebut_referee.runs.heads import read_quoted
from rebut_referee.runs.run import Run

_CUT_SHORT = "It ran out of turns, and reported what it had by then."
_BRIEFED_AGAIN = (
    "[rebut] Your conversation was compacted, so this is your brief again. "
    "Go through all of it, and send your whole report."
)


def weigh(run: Run, task: Task, reply: str) -> Weighed:
    """The event that a reply amounts to, not yet recorded."""
    shown = "" if task.step["sees_target"] else "\n".join(spoken(value) for _, value in inputs(task))
    review_titles = run.ledger.protocol["arguments"].get("earlier_reviews", [])
    read, fit = partial(_read_quoted, run, task), partial(trials.fit, run)
    sources = Sources(run.ledger.target, run.project, read, shown, review_titles, fit)
    return weigh_reply(task, reply, sources, run.ledger.protocol["levels"])


def submit(run: Run, task: Task, reply: str, usage: Usage) -> str:
    """Returns what to say to the seat, or "" if its task is over."""
    progress = task.progress
    event = weigh(run, task, reply)
    if progress.calls[-1].compacted and progress.repairs < limits.REPAIRS:
        return _brief_again(run, task, event["value"] if event["event"] == "finished" else event["draft"])
    if event["event"] == "finished" and progress.exhausted:
        event["value"]["coverage_gaps"] = [_CUT_SHORT, *event["value"].get("coverage_gaps", [])]
    event["usage"] = usage
    run.record(event)
    return repair_request(event["faults"]) if event["event"] == "returned" else ""


def _read_quoted(run: Run, task: Task, path: str) -> tuple[str, str]:
    """A seat may quote its own output even if git ignores it, and may name it from its own folder."""
    try:
        return read_quoted(run.ledger.opening, path)
    except RefusalError:
        for folder in ("", *task.writable):
            relative = files.inside(run.project, os.path.join(folder, path))
            if not relative or not covers(task.writable, relative) or files.is_protected(relative):
                continue
            absolute = os.path.join(run.project, relative)
            if os.path.isfile(absolute) and not why_withheld(run.project, run.ledger.target, relative):
                return relative, files.read_text(absolute)
        raise


def _brief_again(run: Run, task: Task, draft: Json) -> str:
    """A report that was written from a summary of the brief is kept, but does not yet count."""
    faults = ["its conversation was compacted"]
    run.record({"event": "returned", "task": task.key, "faults": faults, "draft": draft, "void": True})
    run.record({"event": "measured", "of": task.key, "usage": {"compacted": False}})
    return f"{brief(task, run.flow, resumed=False)}\n\n{_BRIEFED_AGAIN}"
