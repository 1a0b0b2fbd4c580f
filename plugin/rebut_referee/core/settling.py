"""The last word on each finding: patches that landed, a spec's own dispositions, and the user's dismissals."""

from __future__ import annotations

from rebut_referee.core.expressions import evaluate, scopes
from rebut_referee.core.findings import SETTLED, as_value, with_fates
from rebut_referee.core.flow import Flow
from rebut_referee.core.memory import dismissal_of
from rebut_referee.core.operations import field
from rebut_referee.core.records import Finding


def final_findings(flow: Flow, patched: dict[str, str]) -> tuple[list[Finding], list[str]]:
    """With notes on what was not settled. `patched` maps the id of each patch that has landed to its place."""
    findings = flow.docket.standing()
    for finding in findings:
        finding["patched_at"] = patched.get(finding["id"], finding["patched_at"])
        if finding["id"] in patched and finding["patch_holds"]:
            finding["disposition"] = "patched"
    notes = list(flow.docket.notes)
    wishes = _own_dispositions(flow, with_fates(findings), patched)
    dismissals = flow.ledger.opening["memory"]["dismissals"]
    for finding in findings:
        if not finding["open"] or finding["merged_into"]:
            continue
        notes += _dispose(finding, wishes.get(finding["id"], []))
        if finding["disposition"] in SETTLED:
            continue
        twins = [each for each in findings if each["merged_into"] == finding["id"]]
        if dismissal := dismissal_of(finding, twins, dismissals):
            finding["disposition"], finding["dismissed"] = "dismissed", dismissal["why"]
    return with_fates(findings), notes


def _own_dispositions(flow: Flow, findings: list[Finding], patched: dict[str, str]) -> dict[str, list[str]]:
    """For each finding, all the dispositions whose conditions hold."""
    entries = flow.ledger.protocol["findings"]
    if not entries:
        return {}
    known = {**flow.scope, "findings": [as_value(finding) for finding in findings], "patched": list(patched)}
    wishes = {}
    for entry in entries:
        for scope in scopes(entry, known):
            names = [name for name, condition in entry["disposition"].items() if evaluate(condition, scope)]
            wishes[field(scope[entry["each"]["name"]], "id")] = names
    return wishes


def _dispose(finding: Finding, wishes: list[str]) -> list[str]:
    """Gives it the first disposition that it may have, and says which were refused."""
    unruled = finding["disposition"] == "open"
    refused = []
    for name in wishes:
        if name not in SETTLED or _has_ground(finding, name):
            finding["disposition"] = name
            break
        refused.append(f"{finding['id']} is not {name}: no withdrawal, judge, checked quote or patch settles it.")
    if unruled and not finding["verified"] and finding["disposition"] not in SETTLED:
        finding["disposition"] = "unverified"
    return refused


def _has_ground(finding: Finding, disposition: str) -> bool:
    if disposition in ("patched", "fixed"):
        return finding["patched_at"] is not None and finding["patch_holds"] is not False
    history = finding["history"]
    if disposition == "dismissed" or not history:
        return False
    # A checked quote stays true. An author or a judge counts only if theirs was the last word.
    last_step = history[-1]["step"]
    return any(each["ground"] == "quote" or (each["ground"] and each["step"] == last_step) for each in history)
