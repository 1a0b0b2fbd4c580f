"""A run's result: the one view of a log that every report is made from. Its fields are public."""

from __future__ import annotations

import time

from rebut_referee.core.data import Json
from rebut_referee.core.flow import Flow
from rebut_referee.core.histories import histories_of, published
from rebut_referee.core.ledger import MISSING, Ledger
from rebut_referee.core.memory import LEVELS, level_of, same, trace_of
from rebut_referee.core.operations import field, items
from rebut_referee.core.templates import fill_blocks
from rebut_referee.core.usage import calls_of, fidelity_notes, seats_of
from rebut_referee.core.verdict import Verdict, verdict_of
from rebut_referee.text import one_line

RESULT_VERSION = 1
_OWN_FIELDS = {"id", "title", "severity", "failure", "seat", "quote", "disposition", "dismissed", "patched_at"}


def final_verdict(flow: Flow) -> Verdict:
    applied = (change for change in flow.ledger.changes or [] if change["state"] == "applied")
    patched = {name: place for change in applied for name, place in change["patches"].items()}
    return verdict_of(flow, patched, complete=flow.ledger.status == "complete")


def result_of(ledger: Ledger) -> Json:
    from rebut_referee.core.differences import unified_diff

    result = result_without_diffs(Flow(ledger))
    for edit, change in zip(result["edits"], ledger.changes or []):
        edit["diff"] = unified_diff(change["path"], change["before"], change["after"])
    return result


def result_without_diffs(flow: Flow, verdict: Verdict | None = None) -> Json:
    """All that a hook says of a run. Working out the diffs would take longer than the rest."""
    ledger = flow.ledger
    opening, target = ledger.opening, ledger.target
    verdict = verdict or final_verdict(flow)
    histories, calls, previous = histories_of(flow), calls_of(flow), opening["memory"]["previous"]
    findings = [_finding(each, histories.get(each["id"], []), previous) for each in verdict.findings]
    absent = [task for task in flow.tasks if task.progress.state == MISSING]
    absent += [task for task in flow.unfinished if ledger.status != "running"]
    missing = list(dict.fromkeys(task.seat for task in absent if task.kind in ("seat", "lead", "user", "check")))
    return {
        "version": RESULT_VERSION,
        "run": opening["run"],
        "protocol": ledger.protocol["name"],
        "status": ledger.status,
        "outcome": verdict.outcome,
        "clear": verdict.clear,
        "headline": _headline(ledger, verdict, missing),
        "missing": missing,
        "started": timestamp(opening["at"]),
        "ended": timestamp(ledger.ending["at"]) if ledger.ending else None,
        "target": {
            **{name: target[name] for name in ("kind", "label", "paths", "base", "head", "left_out")},
            **{name: target.get(name) for name in ("branch", "dirty")},
            "changed": ledger.ending.get("changed", []),
        },
        "findings": sorted(findings, key=lambda each: (not each["open"], LEVELS.index(each["level"]))),
        "previous": previous and previous["run"],
        "gone": _gone(ledger, verdict),
        "sections": fill_blocks(ledger.protocol["show"], verdict.scope),
        "calls": calls,
        "seats": seats_of(calls),
        "edits": [{name: change[name] for name in ("path", "state", "why")} for change in ledger.changes or []],
        "gaps": [
            {"seat": task.seat, "gap": gap}
            for task in flow.tasks
            for gap in items(field(task.progress.value, "coverage_gaps"))
        ],
        "notes": [*opening["warnings"], *ledger.notes, *fidelity_notes(flow)],
    }


def timestamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def _headline(ledger: Ledger, verdict: Verdict, missing: list[str]) -> str:
    if ledger.status == "complete":
        return f"{verdict.outcome}: {verdict.meaning}"
    if ledger.status == "running":
        return "paused: /rebut resume goes on." if ledger.paused else "running: there is no verdict yet."
    unnamed = [seat for seat in missing if f"{seat} is missing" not in ledger.reason]
    owed = f" No report from: {', '.join(unnamed)}." if unnamed else ""
    return one_line(f"{ledger.status}: {ledger.reason.rstrip('.')}.{owed} This is not a pass.")


def _finding(finding: Json, history: list[Json], previous: Json | None) -> Json:
    seen_before = previous and any(same(trace_of(finding), old) for old in previous["findings"])
    return {
        **{name: finding[name] for name in ("id", "title", "severity", "disposition", "open", "seat", "dismissed")},
        "blocking": finding["blocking"],
        "level": level_of(finding["severity"]),
        "failure": finding.get("failure", ""),
        "details": {
            name: value for name, value in finding.items() if isinstance(value, str) and name not in _OWN_FIELDS
        },
        "evidence": [published(quote) for quote in finding["evidence"]],
        "history": history,
        "patched_at": finding["patched_at"],
        "memory": None if not previous or not finding["open"] else "still-open" if seen_before else "new",
    }


def _gone(ledger: Ledger, verdict: Verdict) -> list[Json]:
    """An unfinished run cannot tell that anything is gone."""
    previous = ledger.opening["memory"]["previous"]
    if not previous or ledger.status != "complete":
        return []
    traces = [trace_of(finding) for finding in verdict.findings]
    return [
        {**old, "run": previous["run"]} for old in previous["findings"] if not any(same(old, new) for new in traces)
    ]
