"""Make, apply and undo a run's edits. Each write is logged before it starts, so a crash can be mended."""

from __future__ import annotations

from rebut_referee.core.data import Json
from rebut_referee.errors import RefusalError
from rebut_referee.project.writer import Swaps, Writer
from rebut_referee.runs.advance import keep_journal
from rebut_referee.runs.run import Run


def make_edits(run: Run, *, plan_mode: bool) -> None:
    ledger = run.ledger
    if ledger.changes is None:
        from rebut_referee.core.edits import plan_changes

        run.record("planned", changes=[_against_disk(_writer(run), change) for change in plan_changes(run.flow)])
    hold = ledger.opening["hold"] or (
        "Claude Code is in plan mode" if plan_mode and ledger.target["kind"] != "plan" else ""
    )
    if held := [change for change in _changes(run, "planned") if hold or change["held"]]:
        _mark(run, held, "kept", hold or "they are yours to accept")
    landing = _changes(run, "planned")
    if landing and (why := _write(run, landing, "applied")):
        _mark(run, landing, "kept", why)


def apply(run: Run) -> list[str]:
    """Write the edits that were kept or undone, and return their paths."""
    paths = _on_request(run, _changes(run, "kept", "undone"), "waiting", "applied")
    keep_journal(run)
    return paths


def undo(run: Run) -> list[str]:
    return _on_request(run, _changes(run, "applied"), "applied", "undone")


def mend(run: Run, state: str) -> None:
    """Finish the writing that a crash cut off. If that cannot be done, take out what can be told to be ours."""
    changes, writer = _changes(run, "planned"), _writer(run)
    for change in changes:
        writer.tidy(change["path"])
    if why := writer.swap(_swaps(run, changes, state)):
        for change in changes:
            writer.swap(_swaps(run, [change], "undone"))
        _mark(run, changes, "kept", f"the writing was cut off, and {why}; check it against the diff")
    else:
        _mark(run, changes, state)


def _on_request(run: Run, changes: list[Json], now: str, wanted: str) -> list[str]:
    if run.ledger.status != "complete" or not changes:
        raise RefusalError(f"run {run.ledger.opening['run']} has no edits {now}", "`rebut show` says what it did")
    if why := _write(run, changes, wanted):
        raise RefusalError(f"nothing was {wanted}: {why}", "`rebut show` has the diff")
    return [change["path"] for change in changes]


def _write(run: Run, changes: list[Json], state: str) -> str:
    """Bring the changes to a state, or leave them as they are and say why."""
    writer, swaps = _writer(run), _swaps(run, changes, state)
    if why := writer.objection(swaps):
        return why
    as_they_were = {change["path"]: {"state": change["state"], "why": change["why"]} for change in changes}
    run.record("writing", paths=list(swaps), state=state)
    if why := writer.swap(swaps):
        run.record("edited", files=as_they_were)
    else:
        _mark(run, changes, state)
    return why


def _swaps(run: Run, changes: list[Json], state: str) -> Swaps:
    if state == "undone":
        return {change["path"]: (change["after"], _original(run, change)) for change in changes}
    return {change["path"]: (_starting_point(run, change), change["after"]) for change in changes}


def _mark(run: Run, changes: list[Json], state: str, why: str = "") -> None:
    run.record("edited", files={change["path"]: {"state": state, "why": why} for change in changes})


def _changes(run: Run, *states: str) -> list[Json]:
    return [change for change in run.ledger.changes or [] if change["state"] in states]


def _writer(run: Run) -> Writer:
    return Writer(run.project, run.ledger.target)


def _original(run: Run, change: Json) -> str | None:
    """The file before the run touched it, which is before its status was set."""
    before: str | None = change["before"]
    return run.ledger.opening.get("original", before) if change["path"] == run.ledger.target["path"] else before


def _starting_point(run: Run, change: Json) -> str | None:
    return _original(run, change) if _writer(run).differs(change["path"], change["before"]) else change["before"]


def _against_disk(writer: Writer, change: Json) -> Json:
    """A report replaces the one from an earlier run, and undo brings that back."""
    try:
        return {**change, "before": writer.current(change["path"])} if change.get("created") else change
    except RefusalError:
        return change
