"""Make, apply and undo a run's edits. They are logged before they are written, so a crash can be mended."""

from __future__ import annotations

from rebut_referee.core.data import Json
from rebut_referee.errors import RefusalError
from rebut_referee.project.writer import Writer
from rebut_referee.runs.run import Run


def make_edits(run: Run, *, plan_mode: bool) -> None:
    ledger, writer = run.ledger, Writer(run.project, run.ledger.target)
    if ledger.changes is None:
        from rebut_referee.core.edits import plan_changes

        run.record("planned", changes=[_against_disk(writer, change) for change in plan_changes(run.flow)])
    planned = [change for change in ledger.changes or [] if change["state"] == "planned"]
    hold = ledger.opening["hold"] or (
        "Claude Code is in plan mode" if plan_mode and ledger.target["kind"] != "plan" else ""
    )
    landing = [change for change in planned if not change["held"]]
    why = hold or writer.swap({change["path"]: (change["before"], change["after"]) for change in landing})
    kept = {change["path"]: why or "they are yours to accept" for change in planned if why or change["held"]}
    states = {change["path"]: {"state": "kept" if change["path"] in kept else "applied"} for change in planned}
    if planned:
        run.record("edited", files={path: {**state, "why": kept.get(path, "")} for path, state in states.items()})


def apply(run: Run) -> list[str]:
    """Write the edits that were kept or undone, and return their paths."""
    changes = _changes(run, ("kept", "undone"), "waiting")
    writer = Writer(run.project, run.ledger.target)
    swaps = {change["path"]: (_starting_point(run, writer, change), change["after"]) for change in changes}
    return _swap(run, writer, swaps, "applied")


def undo(run: Run) -> list[str]:
    changes = _changes(run, ("applied",), "applied")
    swaps = {change["path"]: (change["after"], _original(run, change)) for change in changes}
    return _swap(run, Writer(run.project, run.ledger.target), swaps, "undone")


def _changes(run: Run, states: tuple[str, ...], word: str) -> list[Json]:
    changes = [change for change in run.ledger.changes or [] if change["state"] in states]
    if run.ledger.status != "complete" or not changes:
        raise RefusalError(f"run {run.ledger.opening['run']} has no edits {word}", "`rebut show` says what it did")
    return changes


def _swap(run: Run, writer: Writer, swaps: dict[str, tuple[str | None, str | None]], state: str) -> list[str]:
    if why := writer.swap(swaps):
        raise RefusalError(f"nothing was {state}: {why}", "`rebut show` has the diff")
    run.record("edited", files={path: {"state": state, "why": ""} for path in swaps})
    return list(swaps)


def _original(run: Run, change: Json) -> str | None:
    """The file before the run touched it, which is before its status was set."""
    before: str | None = change["before"]
    return run.ledger.opening.get("original", before) if change["path"] == run.ledger.target["path"] else before


def _starting_point(run: Run, writer: Writer, change: Json) -> str | None:
    return _original(run, change) if writer.differs(change["path"], change["before"]) else change["before"]


def _against_disk(writer: Writer, change: Json) -> Json:
    """A report replaces the one from an earlier run, and undo brings that back."""
    try:
        return {**change, "before": writer.current(change["path"])} if change.get("created") else change
    except RefusalError:
        return change
