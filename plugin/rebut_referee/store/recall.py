"""What a new run is told of earlier ones: the last findings on its target, and what the user dismissed."""

from __future__ import annotations

import contextlib
import json
import os

from rebut_referee.core.data import Json
from rebut_referee.core.evidence import UNNAMED, squeezed
from rebut_referee.core.flow import Flow
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.memory import same, trace_of
from rebut_referee.core.result import final_verdict
from rebut_referee.errors import RefusalError
from rebut_referee.project.files import read_cited
from rebut_referee.store.folders import project_folder, run_folders
from rebut_referee.store.log import read_ledger

DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
"""What reading a record raises when it is JSON, but not ours."""
_DISMISSALS_VERSION = 1
_RUNS_SEARCHED = 20
_LONGEST_REASON = 1000


def recall(project: str, protocol: str, target: Json) -> Json:
    dismissals = [each for each in _dismissals(project) if _still_stands(project, target, each)]
    return {"previous": _previous(project, protocol, target), "dismissals": dismissals}


def dismiss(ledger: Ledger, finding_id: str, why: str) -> Json:
    """Kept apart from the run, so that it outlives the pruning of old runs. Returns the finding's trace."""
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
    _append(ledger.opening["project"], {**trace_of(finding), "why": why.strip()})
    return trace_of(finding)


def reinstate(ledger: Ledger, finding_id: str) -> Json:
    """Take back every dismissal of the words that this finding quotes. Returns the finding's trace."""
    trace, project = trace_of(_finding(ledger, finding_id)), ledger.opening["project"]
    if not any(same(each, trace) for each in _dismissals(project)):
        raise RefusalError(f"{trace['id']} is not dismissed")
    _append(project, {**trace, "why": None})
    return trace


def _finding(ledger: Ledger, finding_id: str) -> Json:
    findings = {each["id"].casefold(): each for each in final_verdict(Flow(ledger)).findings}
    if finding_id.casefold() not in findings:
        known = ", ".join(each["id"] for each in findings.values()) or "none"
        raise RefusalError(f"run {ledger.opening['run']} has no finding {finding_id!r}", f"its findings: {known}")
    return findings[finding_id.casefold()]


def _dismissals_path(project: str) -> str:
    return os.path.join(project_folder(project), "dismissals.jsonl")


def _append(project: str, entry: Json) -> None:
    with open(_dismissals_path(project), "a", encoding="ascii") as file:
        # The line end comes first, so that a line cut off by a crash cannot spoil this one.
        file.write("\n" + json.dumps({"version": _DISMISSALS_VERSION, **entry}))


def _dismissals(project: str) -> list[Json]:
    """The newest first. A damaged line dismisses nothing."""
    found: list[Json] = []
    with contextlib.suppress(FileNotFoundError), open(_dismissals_path(project), "rb") as file:
        for line in file:
            with contextlib.suppress(*DAMAGE):
                entry = json.loads(line)
                if entry["why"] is None:
                    found = [each for each in found if not same(each, entry)]
                elif _is_dismissal(entry):
                    found.insert(0, entry)
    return found


def _is_dismissal(entry: Json) -> bool:
    texts = [entry["title"], entry["severity"], entry["quote"], entry["why"], entry["path"] or ""]
    return entry["version"] == _DISMISSALS_VERSION and all(isinstance(text, str) for text in texts)


def _still_stands(project: str, target: Json, dismissal: Json) -> bool:
    frozen = {UNNAMED: target, **{file["path"]: file for file in target["files"]}}
    if dismissal["path"] in frozen:
        text = frozen[dismissal["path"]].get("old" if dismissal.get("side") == "old" else "text")
    else:
        try:
            text = read_cited(project, dismissal["path"] or "")[1]
        except RefusalError:
            return True  # It quotes no file, so there is no text to watch.
    return squeezed(dismissal["quote"]) in squeezed(text or "")


def _previous(project: str, protocol: str, target: Json) -> Json | None:
    wanted = ("complete", protocol, target["identity"])
    for folder in run_folders(project)[:_RUNS_SEARCHED]:
        with contextlib.suppress(RefusalError, OSError, *DAMAGE):
            ledger = read_ledger(folder)
            if (ledger.status, ledger.protocol["name"], ledger.target["identity"]) == wanted:
                findings = final_verdict(Flow(ledger)).findings
                return {"run": ledger.opening["run"], "findings": [trace_of(each) for each in findings if each["open"]]}
    return None
