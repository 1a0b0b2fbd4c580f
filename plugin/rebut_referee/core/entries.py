"""The entries that a run owes to its change's journal so far."""

from __future__ import annotations

import posixpath
from typing import NamedTuple

from rebut_referee.core.data import Scope
from rebut_referee.core.expressions import scopes
from rebut_referee.core.flow import Flow
from rebut_referee.core.templates import fill
from rebut_referee.core.verdict import final_verdict


class Owed(NamedTuple):
    event: str
    fields: dict[str, str]


def journal_entries(flow: Flow) -> dict[str, Owed]:
    """In order, each under a key that stays the same as the run goes on."""
    ledger = flow.ledger
    name, ending = ledger.protocol["name"], f"end {ledger.ending and ledger.ending['at']}"
    # A run that is taken up after its end starts another turn; one that was only paused does not.
    turn = sum(key.startswith("end ") for key in ledger.journalled - {ending})
    entries = {f"start {turn}": Owed("turn.start", {"input": f"{name}: {ledger.target['label']}"})}
    entries.update(_declared(flow, "start", flow.scope))
    for task in flow.tasks:
        for number, call in enumerate(task.progress.calls):
            if not call.resumed:
                entries[f"{task.key} {number}"] = Owed("agent.spawned", {"count": "1", "kind": task.role or task.seat})
    if not ledger.ending:
        return entries

    verdict = final_verdict(flow)
    if ledger.status == "complete":
        entries.update(_declared(flow, "end", verdict.scope))
    for edit in ledger.edits("applied"):
        event = "artifact.added" if edit["before"] is None else "artifact.revised"
        fields = {
            "ref": posixpath.relpath(edit["path"], ledger.opening["journal"]),
            "input": name,
            "output": verdict.meaning,
        }
        entries[f"edit {edit['path']}"] = Owed(event, fields)
    how = verdict.word if verdict.outcome else f"{ledger.status}, {ledger.reason}"
    entries[ending] = Owed("turn.end", {"output": f"{name}: {how}"})
    return entries


def _declared(flow: Flow, moment: str, scope: Scope) -> dict[str, Owed]:
    entries = {}
    for index, entry in enumerate(flow.ledger.protocol["journal"]):
        if entry["at"] != moment:
            continue
        for number, inner in enumerate(scopes(entry, scope)):
            fields = {name: fill(text, inner) for name, text in entry["fields"].items()}
            entries[f"declared {index} {number}"] = Owed(entry["event"], fields)
    return entries
