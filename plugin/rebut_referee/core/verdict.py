"""Compute the outcome. Whatever a spec says, an unfinished run or an open blocker is never clear."""

from __future__ import annotations

from typing import NamedTuple

from rebut_referee.core.data import Json
from rebut_referee.core.expressions import holds
from rebut_referee.core.findings import findings_of
from rebut_referee.core.flow import Flow
from rebut_referee.core.ledger import MISSING


class Verdict(NamedTuple):
    outcome: str | None
    clear: bool
    meaning: str
    findings: list[Json]
    scope: Json
    """For what a spec says after its steps: edits, sections of the result, journal entries."""


def shortfall(flow: Flow) -> str:
    """Why a run with nothing left to do is not complete, or "" if it is."""
    absences = [
        f"{task.seat} is missing ({task.progress.why})" for task in flow.tasks if task.progress.state == MISSING
    ]
    return "; ".join(filter(None, [*absences, flow.stopped]))


def verdict_of(flow: Flow, patched: dict[str, str], *, complete: bool) -> Verdict:
    findings = findings_of(flow, patched)
    scope = {**flow.scope, "findings": findings, "patched": list(patched), "missing": []}
    if not complete:
        return Verdict(None, False, "", findings, scope)
    outcome = next(each for each in flow.ledger.protocol["outcomes"] if holds(each.get("when"), scope))
    blockers = [finding["id"] for finding in findings if finding["blocking"]]
    meaning = f"Not clear: {', '.join(blockers)} still blocks." if outcome["clear"] and blockers else outcome["means"]
    scope.update(outcome=outcome["name"], meaning=meaning)
    return Verdict(outcome["name"], outcome["clear"] and not blockers, meaning, findings, scope)
