"""Take a reply to a task: check it against the target and the project, and log what it amounts to."""

from __future__ import annotations

from rebut_referee.core.events import Usage, Weighed
from rebut_referee.core.evidence import Sources
from rebut_referee.core.inputs import inputs
from rebut_referee.core.reports import weigh_reply
from rebut_referee.core.tasks import Task
from rebut_referee.core.templates import spoken
from rebut_referee.runs.heads import read_quoted
from rebut_referee.runs.run import Run


def weigh(run: Run, task: Task, reply: str) -> Weighed:
    """The event that a reply amounts to, not yet recorded."""
    shown = "" if task.step["sees_target"] else "\n".join(spoken(value) for _, value in inputs(task))
    review_titles = run.ledger.protocol["arguments"].get("earlier_reviews", [])
    sources = Sources(
        run.ledger.target, run.project, lambda path: read_quoted(run.ledger.opening, path), shown, review_titles
    )
    return weigh_reply(task, reply, sources, run.ledger.protocol["levels"])


def submit(run: Run, task: Task, reply: str, usage: Usage) -> list[str]:
    """Returns the faults to send back, if the reply gets another try."""
    event = weigh(run, task, reply)
    event["usage"] = usage
    run.record(event)
    return event["faults"] if event["event"] == "returned" else []
