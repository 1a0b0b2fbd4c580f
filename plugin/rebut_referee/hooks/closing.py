"""Hand the lead a finished run's result, then send its agents home."""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate

from rebut_referee.core.data import Json, Scope
from rebut_referee.core.differences import unified_diff
from rebut_referee.core.expressions import scopes
from rebut_referee.core.progress import LAUNCHED
from rebut_referee.core.records import Result
from rebut_referee.core.result import result_without_diffs
from rebut_referee.core.summary import ROOM, digest, summary
from rebut_referee.core.tasks import Executor, Task
from rebut_referee.core.templates import fill
from rebut_referee.core.verdict import final_verdict
from rebut_referee.hooks.event import Event
from rebut_referee.hooks.orders import order, with_loading_hint
from rebut_referee.runs.run import Run
from rebut_referee.store.gates import Passage, passage_of
from rebut_referee.text import counted, one_line

RESULT = "result"


def close(event: Event, run: Run, *, user_spoke: bool = False) -> Json:
    """Teammates stay until the user has answered the question that comes with the result, if there is one."""
    dismissals = dismissal_orders(run)
    if RESULT in run.ledger.told or (run.ledger.paused and run.ledger.status != "cancelled"):
        if not user_spoke:
            return {}
        event.session.close()
        unseen = "" if RESULT in run.ledger.told else result_without_diffs(run.flow)["headline"]
        return event.tell("\n".join(["[rebut] The run is over.", *dismissals]) if dismissals else "", unseen)
    verdict = final_verdict(run.flow)
    result, afterwards = result_without_diffs(run.flow, verdict), _afterwards(run, verdict.scope)
    asks_the_user = bool(afterwards)
    if event.plan_mode and (passage := passage_of(event.session, run.ledger.target["path"] or "")):
        afterwards = _back_to_the_gate(result, passage)
        asks_the_user = False
    run.tell(RESULT)
    if not (dismissals and asks_the_user):
        afterwards += dismissals
        if not seats_in_flight(run):  # The guards last only as long as the marker.
            event.session.close()
    lines = [f"[rebut] Result: {summary(result)}", "Show the user this, verdict first and unsoftened.", *afterwards]
    return event.tell("\n".join(lines), "\n".join([digest(result), *_diff(run)]))


def seats_in_flight(run: Run) -> list[Task]:
    return [task for task in run.flow.unfinished if task.kind == "seat" and task.progress.in_flight]


def release(event: Event, run: Run, is_at_work: Callable[[Task], bool]) -> None:
    """Let go of a run that was cut short, once the last of its seats has stopped."""
    seats = seats_in_flight(run)
    if RESULT in run.ledger.told and seats and not any(map(is_at_work, seats)):
        event.session.close()


def dismissal_orders(run: Run) -> list[str]:
    """For teammates, which idle until they are stopped, and for seats that are still at work."""
    calls = [call for task in run.flow.tasks for call in task.progress.calls]
    since = run.ledger.host["since"]
    agents = [call.agent or call.teammate for call in calls if call.teammate and call.started >= since]
    for task in run.flow.unfinished:
        # Another vendor's seat stops by itself.
        if task.progress.state == LAUNCHED and task.progress.agent and task.executor is not Executor.VENDOR:
            agents.append(task.progress.agent)
    return with_loading_hint([order("TaskStop", {"task_id": agent}) for agent in dict.fromkeys(agents)])


def _diff(run: Run) -> list[str]:
    """The user sees what was written, or would be, before they are asked about it."""
    diffs = (unified_diff(edit["path"], edit["before"], edit["after"]) for edit in run.ledger.edits())
    lines = "".join(diffs).split("\n")[:-1]
    shown = [line for line, length in zip(lines, accumulate(len(line) + 1 for line in lines)) if length <= ROOM]
    if len(shown) < len(lines):
        shown.append(f"… and {counted(len(lines) - len(shown), 'more line')}, which `rebut show` has.")
    return shown


def _back_to_the_gate(result: Result, passage: Passage) -> list[str]:
    """In place of the protocol's own last words: the approval dialog is the question."""
    onward = "Call ExitPlanMode again now, without a question to the user."
    kinds = [reason["kind"] for reason in result["reasons"]]
    if "finding" in kinds and "unfinished" not in kinds and not passage["rechecked"]:
        return ["In the plan, mend each serious finding that needs no decision of the user's.", onward]
    return [onward]


def _afterwards(run: Run, scope: Scope) -> list[str]:
    if run.ledger.status != "complete":
        return []
    scope = {**scope, "edited": bool(run.ledger.edits("applied"))}
    said = (fill(each["say"], inner) for each in run.ledger.protocol["afterwards"] for inner in scopes(each, scope))
    return [one_line(line, 400) for line in said]
