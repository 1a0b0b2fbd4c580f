"""A run's result: the one view of a log that every report is made from."""

from __future__ import annotations

import time

from rebut_referee.core.clearance import coverage_of, owing
from rebut_referee.core.differences import unified_diff
from rebut_referee.core.flow import Flow
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.memory import same, trace_of
from rebut_referee.core.next_steps import next_steps
from rebut_referee.core.operations import items
from rebut_referee.core.records import Finding, Gap, Gone, Result, ShownTarget
from rebut_referee.core.removals import with_present_spot
from rebut_referee.core.sections import fill_blocks
from rebut_referee.core.usage import calls_of, fidelity_notes, seats_of
from rebut_referee.core.verdict import Verdict, final_verdict

RESULT_VERSION = 1


def result_of(ledger: Ledger) -> Result:
    result = result_without_diffs(Flow(ledger))
    for shown, edit in zip(result["edits"], ledger.edits()):
        shown["diff"] = unified_diff(edit["path"], edit["before"], edit["after"])
    for finding in result["findings"]:
        finding["evidence"] = [with_present_spot(quote, ledger.target) for quote in finding["evidence"]]
    return result


def result_without_diffs(flow: Flow, verdict: Verdict | None = None) -> Result:
    """All that a hook says of a run. Working out the diffs would take longer than the rest."""
    ledger, opening = flow.ledger, flow.ledger.opening
    verdict = verdict or final_verdict(flow)
    calls, previous, parent = calls_of(flow), opening["memory"]["previous"], ledger.parent
    findings = [_shown(finding, verdict.findings, ledger) for finding in flow.docket.ranked(verdict.findings)]
    return {
        "reasons": verdict.reasons,
        "clear": not verdict.reasons,
        "version": RESULT_VERSION,
        "run": opening["run"],
        "parent": parent["run"] if parent and (ledger.is_follow_up or parent["findings"]) else None,
        "follows": parent["trail"] if parent else [],
        "protocol": ledger.protocol["name"],
        "status": ledger.status,
        "outcome": verdict.outcome,
        "verdict": verdict.word,
        "meaning": verdict.meaning,
        "headline": f"{verdict.word}: {verdict.meaning}",
        "fail_on": opening["fail_on"],
        "missing": owing(flow),
        "started": timestamp(opening["at"]),
        "ended": timestamp(ledger.ending["at"]) if ledger.ending else None,
        "target": _target(ledger),
        "coverage": coverage_of(flow),
        "findings": findings,
        "previous": previous["run"] if previous else None,
        "gone": _gone(ledger, verdict),
        "sections": fill_blocks(ledger.protocol["show"], verdict.scope),
        "calls": calls,
        "seats": seats_of(calls),
        "edits": [{"path": edit["path"], "state": edit["state"], "why": edit["why"]} for edit in ledger.edits()],
        "gaps": _gaps(flow),
        "notes": [*opening["warnings"], *ledger.notes, *verdict.notes, *fidelity_notes(flow)],
        "next": next_steps(ledger, findings),
    }


def timestamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def _target(ledger: Ledger) -> ShownTarget:
    target = ledger.target
    return {
        "kind": target["kind"],
        "label": target["label"],
        "paths": target["paths"],
        "base": target["base"],
        "head": target["head"],
        "branch": target["branch"],
        "dirty": target["dirty"],
        "left_out": target["left_out"],
        "changed": ledger.ending["changed"] if ledger.ending else [],
    }


def _shown(finding: Finding, findings: list[Finding], ledger: Ledger) -> Finding:
    shown, previous = finding.copy(), ledger.opening["memory"]["previous"]
    shown["details"] = {name: value for name, value in finding["details"].items() if isinstance(value, str)}
    if finding["open"] and not finding["verified"] and not finding["merged_into"]:
        shown["disposition"] = "unverified"
    if previous and finding["open"]:
        if ledger.parent:
            names = {finding["id"], *(each["id"] for each in findings if each["merged_into"] == finding["id"])}
            was_open = any(old["id"] in names for old in ledger.parent["findings"])
        else:
            was_open = any(same(trace_of(finding), old) for old in previous["findings"])
        shown["memory"] = "still-open" if was_open else "new"
    return shown


def _gaps(flow: Flow) -> list[Gap]:
    gaps: list[Gap] = []
    for task in flow.tasks:
        gaps += [{"seat": task.seat, "gap": gap} for gap in items(task.progress.value.get("coverage_gaps"))]
    return gaps


def _gone(ledger: Ledger, verdict: Verdict) -> list[Gone]:
    """Those that this run ruled fixed. A log of version 1 took nothing over, and lists what was not raised again."""
    previous = ledger.opening["memory"]["previous"]
    if not previous or ledger.status != "complete":
        return []
    if ledger.parent:
        fixed = {finding["id"] for finding in verdict.findings if finding["disposition"] == "fixed"}
        return [{**old, "run": previous["run"]} for old in previous["findings"] if old["id"] in fixed]
    traces = [trace_of(finding) for finding in verdict.findings]
    unraised = [old for old in previous["findings"] if not any(same(old, new) for new in traces)]
    return [{**old, "run": previous["run"]} for old in unraised]
