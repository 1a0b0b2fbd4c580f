"""The entries that a run owes to its change's journal so far."""

from __future__ import annotations

import posixpath

from rebut_referee.core.data import Json
from rebut_referee.core.expressions import scopes
from rebut_referee.core.flow import Flow
from rebut_referee.core.result import final_verdict
from rebut_referee.core.templates import fill


def journal_entries(flow: Flow) -> dict[str, tuple[str, Json]]:
    """Event and fields, in order, each under a key that stays the same as the run goes on."""
    ledger = flow.ledger
    name, ending = ledger.protocol["name"], f"end {ledger.ending.get('at')}"
    # A run that is taken up after its end starts another turn; one that was only paused does not.
    turn = sum(key.startswith("end ") for key in ledger.journalled - {ending})
    entries = {f"start {turn}": ("turn.start", {"input": f"{name}: {ledger.target['label']}"})}
    entries.update(_declared(flow, "start", flow.scope))
    for task in flow.tasks:
        for number, call in enumerate(task.progress.calls):
            if not call.get("resumed"):
                entries[f"{task.key} {number}"] = (
                    "agent.spawned",
                    {"count": "1", "kind": task.casting.get("role", task.seat)},
                )
    if ledger.status == "running":
        return entries
    verdict = final_verdict(flow)
    if ledger.status == "complete":
        entries.update(_declared(flow, "end", verdict.scope))
    for change in ledger.changes or []:
        if change["state"] == "applied":
            fields = {
                "ref": posixpath.relpath(change["path"], ledger.opening["journal"]),
                "input": name,
                "output": verdict.meaning,
            }
            entries[f"edit {change['path']}"] = (
                "artifact.added" if change["before"] is None else "artifact.revised",
                fields,
            )
    entries[ending] = (
        "turn.end",
        {"output": f"{name}: {verdict.outcome or f'{ledger.status}, {ledger.reason}'}"},
    )
    return entries


def _declared(flow: Flow, moment: str, scope: Json) -> dict[str, tuple[str, Json]]:
    return {
        f"declared {index} {number}": (
            entry["event"],
            {name: fill(text, inner) for name, text in entry["fields"].items()},
        )
        for index, entry in enumerate(flow.ledger.protocol["journal"])
        if entry["at"] == moment
        for number, inner in enumerate(scopes(entry, scope))
    }
