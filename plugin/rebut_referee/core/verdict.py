"""Bring a run's findings, its outcome and the reasons against it together."""

from __future__ import annotations

from typing import Any, NamedTuple

from rebut_referee.core.clearance import fails, reasons_against
from rebut_referee.core.data import Scope
from rebut_referee.core.expressions import holds
from rebut_referee.core.findings import as_value, is_serious
from rebut_referee.core.flow import Flow
from rebut_referee.core.operations import field
from rebut_referee.core.protocol import Outcome
from rebut_referee.core.records import Finding, Reason
from rebut_referee.core.settling import final_findings

NOT_CLEAR = "not clear"


class Verdict(NamedTuple):
    outcome: str | None
    word: str
    """What the user reads first: the outcome, unless that would promise more than the run has shown."""
    meaning: str
    reasons: list[Reason]
    findings: list[Finding]
    notes: list[str]
    scope: Scope
    """For what a spec says after its steps: edits, sections of the result, journal entries."""


def shortfall(flow: Flow) -> str:
    """Why a run with nothing left to do is not complete, or "" if it is."""
    absences = [f"{task.seat} is missing ({task.progress.why})" for task in flow.absent]
    return "; ".join(filter(None, [*absences, flow.stopped]))


def final_verdict(flow: Flow) -> Verdict:
    patched = {name: place for edit in flow.ledger.edits("applied") for name, place in edit["patches"].items()}
    return verdict_of(flow, patched, complete=flow.ledger.status == "complete")


def verdict_of(flow: Flow, patched: dict[str, str], *, complete: bool) -> Verdict:
    findings, notes = final_findings(flow, patched)
    scope = {**flow.scope, "findings": [as_value(each) for each in findings], "patched": list(patched), "missing": []}
    if not complete:
        reasons = reasons_against(flow, findings, None)
        word: str = "paused" if flow.ledger.paused and not flow.ledger.ending else flow.ledger.status
        meaning = reasons[0]["text"] + (" This is not a pass." if flow.ledger.ending else "")
        return Verdict(None, word, meaning, reasons, findings, notes, scope)

    outcome = binding = _first_outcome(flow, scope)
    let_pass = {each["id"] for each in findings if is_serious(each) and not fails(each, flow.ledger.opening["fail_on"])}
    if let_pass and not outcome["clear"]:
        binding = _first_outcome(flow, _without(scope, let_pass))
    reasons = reasons_against(flow, findings, binding)
    word, meaning = outcome["name"], outcome["means"]
    if reasons and outcome["clear"]:
        word, meaning = NOT_CLEAR, " ".join(reason["text"] for reason in reasons)
    scope.update(outcome=outcome["name"], meaning=f"Not clear. {meaning}" if word == NOT_CLEAR else meaning)
    return Verdict(outcome["name"], word, meaning, reasons, findings, notes, scope)


def _first_outcome(flow: Flow, scope: Scope) -> Outcome:
    outcome = next(each for each in flow.ledger.protocol["outcomes"] if holds(each.get("when"), scope))
    return {**outcome, "clear": False} if "unless" in outcome and holds(outcome["unless"], scope) else outcome


def _without(value: Any, ids: set[str]) -> Any:
    """As if those findings had never been raised."""
    if isinstance(value, dict):
        return {name: _without(inner, ids) for name, inner in value.items()}
    if isinstance(value, list):
        return [_without(inner, ids) for inner in value if str(field(inner, "id")) not in ids]
    return value
