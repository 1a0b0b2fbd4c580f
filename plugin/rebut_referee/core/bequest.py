"""What a run leaves to the next one on its target: its findings, what nobody has read, and what it could not settle."""

from __future__ import annotations

from rebut_referee.core.clearance import unseen_in
from rebut_referee.core.events import Parent, new_parent
from rebut_referee.core.findings import is_serious
from rebut_referee.core.flow import Flow
from rebut_referee.core.records import Finding, Reason
from rebut_referee.core.rulings import rows_of
from rebut_referee.core.texts import marks_of, texts_of
from rebut_referee.core.verdict import Verdict, final_verdict


def bequest_of(flow: Flow) -> Parent:
    """As of the run's own target. `takeover.taken_over` brings it up to a later one."""
    ledger, verdict = flow.ledger, final_verdict(flow)
    before = ledger.parent or new_parent("", [])
    run = ledger.opening["run"]
    left = new_parent(run, [_handed_on(finding, run) for finding in verdict.findings])
    left["resting"] = before["resting"]
    left["stood"] = _stood(flow, verdict.findings, before)
    left["owed"] = {path: before["owed"].get(path) if ledger.is_follow_up else None for path in _unread(flow)}
    left["reasons"] = before["reasons"] if ledger.is_follow_up else _lasting_reasons(flow, verdict)
    left["trail"] = before["trail"] if ledger.is_follow_up else []
    left["trail"] = [*left["trail"], {"run": run, "protocol": ledger.protocol["name"], "verdict": verdict.word}]
    return left


def _handed_on(finding: Finding, run: str) -> Finding:
    handed = finding.copy()
    handed["raised_in"] = finding["raised_in"] or run
    if finding["open"]:
        # A patch that was not applied was written for a text that may be gone.
        handed["patch"] = handed["patch_holds"] = handed["patched_at"] = None
    return handed


def _stood(flow: Flow, findings: list[Finding], before: Parent) -> dict[str, list[str]]:
    """A finding is known to stand in the text that it was raised on, and in any where a seat ruled it unfixed."""
    ledger = flow.ledger
    seen_standing = {finding["id"] for finding in findings if finding["since"] in (None, "unchanged")}
    for task in flow.tasks:
        rulings = [row for row in rows_of(task) if "fixed" in row.verdicts.values()]
        seen_standing.update(row.finding for row in rulings if row.disposition != "fixed")
    frozen = marks_of(ledger.target)
    edited = marks_of(ledger.target, {edit["path"]: edit["after"] for edit in ledger.edits("applied")})
    stood = {}
    for finding in findings:
        marks = list(before["stood"].get(finding["id"], []))
        if finding["id"] in seen_standing:
            # A review's own notes in a document mend nothing.
            marks += frozen + (edited if finding["open"] and not finding["patched_at"] else [])
        stood[finding["id"]] = list(dict.fromkeys(marks))
    return stood


def _unread(flow: Flow) -> list[str]:
    unseen = set(unseen_in(flow))
    unseen.update([name.rpartition(":")[0] for name in unseen])
    return [path for path in texts_of(flow.ledger.target) if path in unseen]


def _lasting_reasons(flow: Flow, verdict: Verdict) -> list[Reason]:
    """What is against a review apart from its findings and its text. Only another review can lift it."""
    ledger = flow.ledger
    review = f"The {ledger.protocol['name']} that this follows up"
    if ledger.status != "complete":
        return [{"kind": "unfinished", "text": f"{review} never finished, so run that again."}]
    if any(map(is_serious, verdict.findings)):
        return []
    outcomes = [reason["text"] for reason in verdict.reasons if reason["kind"] == "outcome"]
    return [{"kind": "outcome", "text": f"{review} ended so: {text}"} for text in outcomes]
