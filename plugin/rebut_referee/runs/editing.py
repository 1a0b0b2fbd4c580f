"""Make, apply and undo a run's edits."""

from __future__ import annotations

import contextlib

from rebut_referee.core.edits import plan_changes
from rebut_referee.core.records import Edit, EditState
from rebut_referee.errors import RefusalError
from rebut_referee.markdown.renewal import renewed
from rebut_referee.runs.journalling import keep_journal
from rebut_referee.runs.run import Run


def make_edits(run: Run, *, plan_mode: bool) -> None:
    ledger, landing = run.ledger, run.landing
    if ledger.changes is None:
        _plan(run)
    hold = ledger.opening["hold"] or ("a seat harmed your work" if ledger.harm else "")
    if not hold and plan_mode and ledger.target["kind"] != "plan":
        hold = "Claude Code is in plan mode"
    if held := [edit for edit in ledger.edits("planned") if hold or edit["held"]]:
        landing.mark(held, "kept", hold or "they are yours to accept")
    free = ledger.edits("planned")
    if free and (why := landing.write(free, "applied")):
        landing.mark(free, "kept", why)


def apply(run: Run) -> list[str]:
    """Write the edits that were kept or undone, and return their paths."""
    paths = _on_request(run, run.ledger.edits("kept", "undone"), "waiting", "applied")
    keep_journal(run)
    return paths


def undo(run: Run) -> list[str]:
    """A run that has written between its steps may still be open, as after a kill. It ends here."""
    if run.running and run.ledger.writes.edits:
        why = "the user took its edits back"
        run.record({"event": "ended", "status": "cancelled", "why": why, "changed": [], "final": True})
    return _on_request(run, run.ledger.edits("applied"), "applied", "undone")


def _plan(run: Run) -> None:
    edits, notes = plan_changes(run.flow)
    for edit in edits:
        if edit["created"]:
            with contextlib.suppress(RefusalError):  # A file that cannot be read is refused when it is to be written.
                edit["before"] = run.landing.writer.current(edit["path"])
            edit["after"] = renewed(edit["before"], edit["after"])
    for note in notes:
        run.note(note)
    run.record({"event": "planned", "changes": edits})


def _on_request(run: Run, edits: list[Edit], now: str, wanted: EditState) -> list[str]:
    if not edits or (run.ledger.status != "complete" and not run.ledger.writes.edits):
        raise RefusalError(f"run {run.ledger.opening['run']} has no edits {now}", "`rebut show` says what it did")
    if why := run.landing.write(edits, wanted):
        raise RefusalError(f"nothing was {wanted}: {why}", "`rebut show` has the diff")
    return [edit["path"] for edit in edits]
