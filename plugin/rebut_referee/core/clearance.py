"""What "clear" means: all of the target, as it is now, was read, and nothing serious stands.

This is the only place that decides it. A spec's outcome can add a reason, and never remove one.
"""

from __future__ import annotations

from rebut_referee.core import views
from rebut_referee.core.flow import Flow
from rebut_referee.core.levels import is_graver
from rebut_referee.core.protocol import Outcome
from rebut_referee.core.records import Coverage, Finding, Level, Reason
from rebut_referee.core.rulings import raises_findings
from rebut_referee.text import counted, listed, one_line

CLEAR, NEEDS_ATTENTION, UNFINISHED = 0, 1, 3


def reasons_against(flow: Flow, findings: list[Finding], outcome: Outcome | None) -> list[Reason]:
    """Why the run is not clear. It is clear if there are none. `outcome` is None unless the run is complete."""
    ledger = flow.ledger
    reasons: list[Reason] = []
    if outcome is None:
        reasons.append({"kind": "unfinished", "text": _why_unfinished(flow)})
    elif ledger.parent:
        reasons += ledger.parent["reasons"]

    unread = [f"{each['path']} ({each['why']})" for each in ledger.target["left_out"] if each["unreviewed"]]
    if outcome is not None:
        unread = unseen_in(flow) + unread
    if unread:
        reasons.append({"kind": "unreviewed", "text": f"No seat read {listed(unread)}."})

    if ledger.ending and ledger.ending["changed"]:
        reasons.append({"kind": "stale", "text": f"Changed during the run: {listed(ledger.ending['changed'])}."})

    reasons += [{"kind": "stale", "text": text} for text in ledger.harm]

    failing = [each["id"] for each in findings if fails(each, ledger.opening["fail_on"]) and not each["merged_into"]]
    if failing:
        verb = "is" if len(failing) == 1 else "are"
        text = f"{counted(len(failing), 'serious finding')} {verb} open: {listed(failing)}."
        reasons.append({"kind": "finding", "text": text})

    if outcome is not None and not outcome["clear"]:
        reasons.append({"kind": "outcome", "text": outcome["means"]})
    return reasons


def fails(finding: Finding, fail_on: Level) -> bool:
    return finding["open"] and not is_graver(fail_on, finding["level"])


def exit_status(reasons: list[Reason]) -> int:
    if any(reason["kind"] == "unfinished" for reason in reasons):
        return UNFINISHED
    return NEEDS_ATTENTION if reasons else CLEAR


def coverage_of(flow: Flow) -> Coverage:
    dealt = [task.step["id"] for task in flow.tasks if "parts" in task.step and task.round <= 1]
    return {"parts": dealt.count(dealt[0]) if dealt else 1, "unseen": unseen_in(flow)}


def unseen_in(flow: Flow) -> list[str]:
    """A seat that only rules on an earlier run's findings has not reviewed what it was shown."""
    ledger, parent = flow.ledger, flow.ledger.parent
    readers = [task for task in flow.tasks if task.has_read_its_view]
    if parent and ledger.is_follow_up:
        read = [task.view for task in readers if raises_findings(task.step)]
        read.append(tuple(span for span in views.whole(ledger.target) if span.path not in parent["owed"]))
    else:
        read = [task.view for task in readers if not parent or task.step["id"] != parent["step"]]
    return views.unseen(ledger.target, read)


def owing(flow: Flow) -> list[str]:
    """The seats that owe a report to a run that has stopped, or that went missing from one that goes on."""
    tasks = flow.absent + flow.unfinished if flow.ledger.ending else flow.absent
    return list(dict.fromkeys(task.seat for task in tasks if task.kind in ("seat", "lead", "user", "check")))


def _why_unfinished(flow: Flow) -> str:
    ledger = flow.ledger
    if not ledger.ending:
        return "/rebut resume goes on." if ledger.paused else "there is no verdict yet."
    unnamed = [seat for seat in owing(flow) if f"{seat} is missing" not in ledger.reason]
    owed = f" No report from: {', '.join(unnamed)}." if unnamed else ""
    return one_line(f"{ledger.reason.rstrip('.')}.{owed}")
