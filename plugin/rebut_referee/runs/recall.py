"""What a new run is told of earlier ones: the last findings on its target, and what the user dismissed."""

from __future__ import annotations

import contextlib

from rebut_referee.core.events import EarlierRun, Memory
from rebut_referee.core.flow import Flow
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.memory import as_dismissed, relocated, same, trace_of
from rebut_referee.core.pages import Page
from rebut_referee.core.records import Dismissal, Finding
from rebut_referee.core.target import UNNAMED, Target
from rebut_referee.core.verdict import final_verdict
from rebut_referee.errors import RefusalError
from rebut_referee.project.files import read_cited
from rebut_referee.store.dismissals import add_dismissal, read_dismissals, remove_dismissals
from rebut_referee.store.folders import run_folders
from rebut_referee.store.log import DAMAGE, read_ledger

_RUNS_SEARCHED = 20
_LONGEST_REASON = 1000


def recall(project: str, protocol: str, target: Target) -> Memory:
    placed = (_in_the_present_text(project, target, dismissal) for dismissal in read_dismissals(project))
    return {"previous": _previous(project, protocol, target), "dismissals": list(filter(None, placed))}


def dismiss(ledger: Ledger, finding_id: str, why: str) -> Dismissal:
    finding = _finding(ledger, finding_id)
    if not 0 < len(why.strip()) <= _LONGEST_REASON:
        raise RefusalError(
            f"a dismissal needs a reason, of at most {_LONGEST_REASON:,} characters",
            "later results show it beside the finding",
        )
    if any(quote["check"] == "failed" for quote in finding["evidence"][:1]):
        raise RefusalError(
            f"{finding['id']} quotes words that were not found, so a later run cannot recognise it",
            "run the review again",
        )
    dismissal = as_dismissed(finding, why.strip())
    add_dismissal(ledger.opening["project"], dismissal)
    return dismissal


def reinstate(ledger: Ledger, finding_id: str) -> Dismissal:
    """Take back every dismissal of the words that this finding quotes."""
    like, project = as_dismissed(_finding(ledger, finding_id), ""), ledger.opening["project"]
    if not any(same(each, like) for each in read_dismissals(project)):
        raise RefusalError(f"{like['id']} is not dismissed")
    remove_dismissals(project, like)
    return like


def _finding(ledger: Ledger, finding_id: str) -> Finding:
    findings = {each["id"].casefold(): each for each in final_verdict(Flow(ledger)).findings}
    if finding_id.casefold() not in findings:
        known = ", ".join(each["id"] for each in findings.values()) or "none"
        raise RefusalError(f"run {ledger.opening['run']} has no finding {finding_id!r}", f"its findings: {known}")
    return findings[finding_id.casefold()]


def _in_the_present_text(project: str, target: Target, dismissal: Dismissal) -> Dismissal | None:
    frozen = {file["path"]: file for file in target["files"]}
    path = dismissal["path"] or ""
    if path in frozen:
        text = frozen[path].get("old") if dismissal["side"] == "old" else frozen[path]["text"]
    elif path == UNNAMED:
        text = target["text"]
    else:
        try:
            text = read_cited(project, path)[1]
        except RefusalError:
            return dismissal  # It quotes no file, so there is no text to watch.
    return relocated(dismissal, Page(text or "")) or relocated(dismissal, Page(text or "", as_read=True))


def _previous(project: str, protocol: str, target: Target) -> EarlierRun | None:
    wanted = ("complete", protocol, target["identity"])
    for folder in run_folders(project)[:_RUNS_SEARCHED]:
        with contextlib.suppress(RefusalError, OSError, *DAMAGE):
            ledger = read_ledger(folder)
            if (ledger.status, ledger.protocol["name"], ledger.target["identity"]) == wanted:
                findings = final_verdict(Flow(ledger)).findings
                return {"run": ledger.opening["run"], "findings": [trace_of(each) for each in findings if each["open"]]}
    return None
