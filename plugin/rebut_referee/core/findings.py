"""Give each finding its disposition. A finding is any numbered item that has a title."""

from __future__ import annotations

from rebut_referee.core.data import Json
from rebut_referee.core.expressions import evaluate, scopes
from rebut_referee.core.flow import Flow, Raised
from rebut_referee.core.memory import dismissal_of, level_of, trace_of
from rebut_referee.core.operations import field

SETTLED = ("withdrawn", "defended", "rejected", "refuted", "patched", "fixed", "dismissed")


def findings_of(flow: Flow, patched: dict[str, str]) -> list[Json]:
    """`patched` maps the id of each patch that has landed to its place."""
    dispositions = _dispositions(flow, patched)
    last_rounds = {task.step["id"]: task.round for task in flow.tasks}
    found = []
    for raised in flow.raised:
        if "title" not in raised.item:
            continue
        finding = _finding(raised, dispositions, flow.ledger.opening["memory"]["dismissals"])
        superseded = raised.task.round < last_rounds[raised.task.step["id"]] and finding["id"] not in dispositions
        # A later round replaces an earlier one's findings, but a blocker never just disappears.
        if finding["blocking"] or not superseded:
            found.append({**finding, "patched_at": patched.get(finding["id"])})
    return found


def _dispositions(flow: Flow, patched: dict[str, str]) -> dict[str, str]:
    chosen = {}
    for entry in flow.ledger.protocol["findings"]:
        for scope in scopes(entry, {**flow.scope, "patched": list(patched)}):
            matches = (name for name, condition in entry["disposition"].items() if evaluate(condition, scope))
            chosen[field(scope[entry["for"]["name"]], "id")] = next(matches, "open")
    return chosen


def _finding(raised: Raised, dispositions: dict[str, str], dismissals: list[Json]) -> Json:
    finding = {"severity": "advisory", "evidence": [], **raised.item, "seat": raised.task.seat}
    disposition = dispositions.get(finding["id"], "open") if finding.get("verified", True) else "unverified"
    trace = trace_of(finding)
    dismissal = None if disposition in SETTLED else dismissal_of(trace, dismissals)
    disposition = "dismissed" if dismissal else disposition
    still_open = disposition not in SETTLED
    return {
        **finding,
        "quote": trace["quote"],
        "disposition": disposition,
        "dismissed": dismissal and dismissal["why"],
        "open": still_open,
        "blocking": still_open and level_of(finding["severity"]) == "blocker",
    }
