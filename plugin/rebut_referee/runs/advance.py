"""Move a run on as far as the referee can by itself: its own steps, the deadline, the end, and a new start."""

from __future__ import annotations

import time

from rebut_referee.core.events import Host
from rebut_referee.core.operations import covers
from rebut_referee.core.records import Status
from rebut_referee.core.tasks import Executor
from rebut_referee.core.verdict import shortfall
from rebut_referee.errors import RefusalError
from rebut_referee.project.drift import changed_since
from rebut_referee.runs import safekeeping, trials
from rebut_referee.runs.editing import make_edits
from rebut_referee.runs.heads import lay_out_copy, remove_copy
from rebut_referee.runs.inheriting import refuse_if_overtaken
from rebut_referee.runs.journalling import keep_journal
from rebut_referee.runs.own_steps import carry_out
from rebut_referee.runs.run import Run
from rebut_referee.text import duration


def advance(run: Run, *, plan_mode: bool = False) -> None:
    """Afterwards the run has ended, or waits for a seat, the lead or the user."""
    enforce_deadline(run)
    safekeeping.after_seats_wrote(run)
    try:
        while own := [task for task in run.due() if task.executor is Executor.REFEREE]:
            run.record({"event": "finished", "task": own[0].key, "value": carry_out(run, own[0])})
        safekeeping.before_seats_write(run)
    except RefusalError as refusal:
        end(run, "incomplete", refusal.message)
    if run.running and not run.flow.unfinished:
        _finish(run, plan_mode)
    keep_journal(run)


def enforce_deadline(run: Run) -> None:
    # Once edits are planned the review is over, and only their writing is left.
    if run.running and run.ledger.changes is None and run.ledger.overdue(time.time()):
        end(run, "incomplete", f"the deadline of {duration(run.ledger.opening['deadline'])} passed")


def end(run: Run, status: Status, why: str, *, final: bool = False) -> None:
    """A run that ends `final` cannot be resumed."""
    ledger = run.ledger
    if not run.running:
        return
    if ledger.changes is not None and status != "complete":
        _finish(run, plan_mode=False)
        return
    safekeeping.at_the_end(run)
    trials.leave(run, for_good=final or status != "incomplete")
    changed = _changed(run)
    run.landing.restore_status()
    final = final or status != "incomplete"
    run.record({"event": "ended", "status": status, "why": why, "changed": changed, "final": final})
    remove_copy(ledger.opening)
    keep_journal(run)


def resume(run: Run, *, agents_live: bool, still_working: bool = False, host: Host | None = None) -> None:
    """Start the clock again. What was finished stays; what was in flight starts afresh, unless `still_working`.

    After a run has stopped, its missing seats are asked again, and so is every step that had to do without them.
    """
    ledger, tasks = run.ledger, run.flow.tasks
    if ledger.is_final:
        raise RefusalError(f"run {ledger.opening['run']} is {ledger.status} and cannot go on", "start a new run")
    refuse_if_overtaken(ledger)
    lay_out_copy(ledger.opening)
    if not still_working:
        safekeeping.after_seats_wrote(run, ending=True)
    lost = [] if agents_live else [task.progress.agent for task in tasks if task.progress.agent]
    again = {}
    if not run.running:
        again = {task.key: task.raised for task in tasks if task in run.flow.absent or task.scope["missing"]}
    run.record({"event": "resumed", "unreachable": lost, "host": host or ledger.host, "again": again})
    for task in run.flow.unfinished:
        if task.progress.in_flight and not still_working:
            run.record({"event": "interrupted", "task": task.key})
    run.landing.show_running()


def _finish(run: Run, plan_mode: bool) -> None:
    if why := shortfall(run.flow):
        end(run, "incomplete", why, final=not run.flow.absent)
        return
    if run.ledger.opening["authority"] != "read-only":
        make_edits(run, plan_mode=plan_mode)
    end(run, "complete", "")


def _changed(run: Run) -> list[str]:
    """Where the target is no longer what was frozen, other than by the referee or by a seat within its paths."""
    ours = run.landing.at_rest()
    ours.update({edit["path"]: edit["after"] for edit in run.ledger.edits()})
    writable = [path for task in run.flow.tasks for path in task.writable]
    try:
        changed = changed_since(run.project, run.ledger.target, ours)
    except RefusalError as refusal:
        return [f"the target, which can no longer be read ({refusal.message})"]
    return sorted({*(path for path in changed if not covers(writable, path)), *trials.changed_meanwhile(run)})
