"""The last word on each finding: patches that landed, a spec's own dispositions, and the user's dismissals."""

from __future__ import annotations

from rebut_referee.core.expressions import evaluate, scopes
from rebut_referee.core.findings import as_value, with_fates
from rebut_referee.core.flow import Flow, told_dismissals
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.memory import dismissal_of
from rebut_referee.core.operations import field
from rebut_referee.core.records import Finding
from rebut_referee.core.rulings import SETTLED, quotes_the_present


def final_findings(flow: Flow, patched: dict[str, str]) -> tuple[list[Finding], list[str]]:
    """With notes on what was not settled. `patched` maps the id of each patch that has landed to its place."""
    findings, ledger = flow.docket.standing(), flow.ledger
    for finding in findings:
        finding["patched_at"] = patched.get(finding["id"], finding["patched_at"])
        if finding["id"] in patched and finding["patch_holds"]:
            finding["disposition"] = "patched"
    if ledger.writes.are_undone:
        _reopen(findings, ledger)
    notes = list(flow.docket.notes)
    wishes = _own_dispositions(flow, with_fates(findings), patched)
    for finding in findings:
        # A review's own dispositions are about what its own steps saw.
        is_its_own = ledger.is_follow_up or not finding["raised_in"]
        if finding["open"] and not finding["merged_into"] and is_its_own:
            notes += _dispose(finding, wishes.get(finding["id"], []))
    notes += _dismiss(with_fates(findings), ledger)
    return with_fates(findings), notes


def _reopen(findings: list[Finding], ledger: Ledger) -> None:
    """What the run wrote has been taken back, so it fixed and proved nothing."""
    before = {finding["id"]: finding for finding in ledger.parent["findings"]} if ledger.parent else {}
    for finding in (each for each in findings if each["id"] in before):
        then = before[finding["id"]]
        finding["proof"], finding["trial"] = then["proof"], then["trial"]
        if finding["disposition"] == "fixed":
            finding["disposition"] = then["disposition"]


def _dismiss(findings: list[Finding], ledger: Ledger) -> list[str]:
    """Returns a note for each dismissal that the run relies on, unless a finding shows it as the user's own."""
    unshown = told_dismissals(ledger.opening)
    merged = [each for each in findings if each["merged_into"]]
    notes = []
    for finding in (each for each in findings if not each["merged_into"]):
        twins = [each for each in merged if each["merged_into"] == finding["id"]]
        stored = dismissal_of(finding, twins, ledger.opening["memory"]["dismissals"])
        if stored in unshown and (finding["open"] or finding["dismissed"]):
            unshown.remove(stored)
        why = ledger.dismissed.get(finding["id"], finding["dismissed"] or (stored["why"] if stored else None))
        if why and (finding["open"] or finding["dismissed"]):
            finding["disposition"], finding["dismissed"] = "dismissed", why
            if stored and stored["shared"] and finding["id"] not in ledger.dismissed:
                notes.append(f"The dismissal of {finding['id']} is one of the project's shared ones.")
        elif finding["dismissed"]:
            finding["disposition"], finding["dismissed"] = "open", None
    for each in unshown:
        kind = "shared dismissal" if each["shared"] else "dismissal"
        notes.append(f"Seats were told of the {kind} of “{each['title']}” in {each['path']}: {each['why']}")
    return notes


def _own_dispositions(flow: Flow, findings: list[Finding], patched: dict[str, str]) -> dict[str, list[str]]:
    """For each finding, all the dispositions whose conditions hold. An override's entry is the later, and leads."""
    entries = flow.ledger.protocol["findings"]
    if not entries:
        return {}
    known = {**flow.scope, "findings": [as_value(finding) for finding in findings], "patched": list(patched)}
    wishes: dict[str, list[str]] = {}
    for entry in entries:
        for scope in scopes(entry, known):
            names = [name for name, condition in entry["disposition"].items() if evaluate(condition, scope)]
            wishes.setdefault(field(scope[entry["each"]["name"]], "id"), [])[:0] = names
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
    # A checked quote stays true, unless it was given to keep the finding open. Other grounds need the last word.
    last_step = history[-1]["step"]
    for ruling in history:
        is_last = ruling["step"] == last_step
        if ruling["ground"] == "quote":
            if quotes_the_present(ruling["evidence"]) and (is_last or not ruling["decided"]):
                return True
        elif ruling["ground"] and is_last:
            return True
    return False
