"""Do all that the referee can do by itself: its own steps, the deadline, and the end of the run."""

from __future__ import annotations

import os
import time

from rebut_referee import limits
from rebut_referee.core.data import Json
from rebut_referee.core.expressions import evaluate
from rebut_referee.core.operations import field, items
from rebut_referee.core.tasks import Task
from rebut_referee.errors import RefusalError
from rebut_referee.runs.run import Run
from rebut_referee.text import duration


def advance(run: Run, *, plan_mode: bool = False) -> None:
    """Afterwards the run has ended, or waits for a seat, the lead or the user."""
    enforce_deadline(run)
    while own := [task for task in run.due() if task.kind in _OWN_STEPS]:
        try:
            run.record("finished", own[0], value=_OWN_STEPS[own[0].kind](run, own[0]))
        except RefusalError as refusal:
            end(run, "incomplete", refusal.message)
    if run.running and not run.flow.unfinished:
        _finish(run, plan_mode)
    keep_journal(run)


def enforce_deadline(run: Run) -> None:
    # Once edits are planned the review is over, and only their writing is left.
    if run.running and run.ledger.changes is None and run.ledger.overdue(time.time()):
        end(run, "incomplete", f"the deadline of {duration(run.ledger.opening['deadline'])} passed")


def end(run: Run, status: str, why: str, *, final: bool = False) -> None:
    """A run that ends `final` cannot be resumed."""
    if not run.running:
        return
    if run.ledger.changes is not None and status != "complete":
        _finish(run, plan_mode=False)
        return
    from rebut_referee.project.writer import Writer

    ledger, writer = run.ledger, Writer(run.project, run.ledger.target)
    ours = {change["path"]: change["after"] for change in ledger.changes or []}
    live = [file for file in ledger.target["files"] if not file.get("context") and file["text"] is not None]
    changed = [
        file["path"]
        for file in live
        if writer.differs(file["path"], file["text"], ours.get(file["path"], file["text"]))
    ]
    if "original" in ledger.opening:
        statuses = ledger.protocol["status"]
        writer.set_status(ledger.target["path"], statuses["failed"], only_from=statuses["running"])
    run.record("ended", status=status, why=why, changed=changed, final=final or status != "incomplete")
    keep_journal(run)


def resume(run: Run, *, agents_live: bool, still_working: bool = False, host: Json | None = None) -> None:
    """Start the clock again. What was finished stays; what was in flight starts afresh, unless `still_working`."""
    ledger = run.ledger
    if ledger.ending.get("final"):
        raise RefusalError(f"run {ledger.opening['run']} is {ledger.status} and cannot go on", "start a new run")
    agents = [task.progress.agent for task in run.flow.tasks if task.progress.agent]
    run.record("resumed", unreachable=[] if agents_live else agents, host=host or ledger.host)
    for task in run.flow.unfinished:
        if task.progress.in_flight and not still_working:
            run.record("interrupted", task)
    if "original" in ledger.opening and ledger.changes is None:
        from rebut_referee.project.writer import Writer

        Writer(run.project, ledger.target).set_status(ledger.target["path"], ledger.protocol["status"]["running"])


def keep_journal(run: Run) -> None:
    if not run.ledger.opening["journal"]:
        return
    from rebut_referee.core.entries import journal_entries
    from rebut_referee.journal.api import record

    folder = os.path.join(run.project, run.ledger.opening["journal"])
    owed = {key: entry for key, entry in journal_entries(run.flow).items() if key not in run.ledger.journalled}
    if not owed:
        return
    run.record("journalled", what=list(owed))
    try:
        for event, fields in owed.values():
            record(run.ledger.opening["vocabulary"], folder, event, fields)
    except (RefusalError, OSError) as error:
        run.record("noted", note=f"The change's journal could not be written: {error}")


def _finish(run: Run, plan_mode: bool) -> None:
    from rebut_referee.core.verdict import shortfall

    if why := shortfall(run.flow):
        end(run, "incomplete", why, final=True)
        return
    if run.ledger.opening["authority"] != "read-only":
        from rebut_referee.runs.editing import make_edits

        make_edits(run, plan_mode=plan_mode)
    end(run, "complete", "")


def _snapshot(run: Run, task: Task) -> Json:
    from rebut_referee.project import tree

    settings = task.step["snapshot"]
    watched = [str(path) for path in items(evaluate(settings["watch"], task.scope))] if "watch" in settings else []
    watched = [path for path in watched[: limits.LIST_ITEMS] if not os.path.isabs(path) and ".." not in path.split("/")]
    present = [path for path in watched if os.path.lexists(os.path.join(run.project, path))]
    taken = tree.snapshot(run.project, run.scratch, watched)
    earlier = field(task.scope.get(settings.get("since")), "tree")
    seen = tree.compare(run.project, run.scratch, earlier, taken) if earlier else {"changed": [], "diff": ""}
    own_journal = f"{run.ledger.opening['journal']}/journal.jsonl"
    return {
        "tree": taken,
        "present": present,
        "absent": [path for path in watched if path not in present],
        "changed": [path for path in seen["changed"] if path != own_journal],
        "diff": seen["diff"],
    }


def _skills(run: Run, task: Task) -> Json:
    from rebut_referee.project.skills import look_up

    return look_up(run.project, items(task.value_of("skills")))


_OWN_STEPS = {"snapshot": _snapshot, "skills": _skills}
