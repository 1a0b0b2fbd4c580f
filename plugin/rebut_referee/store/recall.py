"""What a new run is told of earlier ones: the last findings on its target, and what the user dismissed."""

from __future__ import annotations

import contextlib
import json
import os

from rebut_referee.core.data import Json
from rebut_referee.core.evidence import squeezed
from rebut_referee.core.flow import Flow
from rebut_referee.core.memory import trace_of
from rebut_referee.core.result import final_verdict
from rebut_referee.errors import RefusalError
from rebut_referee.project.files import read_cited
from rebut_referee.store.folders import project_folder, run_folders
from rebut_referee.store.log import read_ledger

_DISMISSALS_VERSION = 1
_RUNS_SEARCHED = 20


def recall(project: str, protocol: str, target: Json) -> Json:
    dismissals = [each for each in _dismissals(project) if _still_stands(project, target, each)]
    return {"previous": _previous(project, protocol, target), "dismissals": dismissals}


def dismiss(folder: str, finding_id: str, why: str) -> Json:
    """Kept apart from the run, so that it outlives the pruning of old runs. Returns what was dismissed."""
    ledger = read_ledger(folder)
    findings = {each["id"].casefold(): each for each in final_verdict(Flow(ledger)).findings}
    if finding_id.casefold() not in findings:
        known = ", ".join(each["id"] for each in findings.values()) or "none"
        raise RefusalError(f"run {ledger.opening['run']} has no finding {finding_id!r}", f"its findings: {known}")
    if not why.strip():
        raise RefusalError("a dismissal needs a reason", "later results show it beside the finding")
    dismissal = {"version": _DISMISSALS_VERSION, **trace_of(findings[finding_id.casefold()]), "why": why}
    with open(_dismissals_path(ledger.opening["project"]), "a", encoding="ascii") as file:
        file.write("\n" + json.dumps(dismissal))
    return dismissal


def _dismissals_path(project: str) -> str:
    return os.path.join(project_folder(project), "dismissals.jsonl")


def _dismissals(project: str) -> list[Json]:
    found = []
    with contextlib.suppress(FileNotFoundError), open(_dismissals_path(project), "rb") as file:
        for line in file:
            with contextlib.suppress(ValueError):
                found.append(json.loads(line))
    return found


def _still_stands(project: str, target: Json, dismissal: Json) -> bool:
    frozen = [file for file in target["files"] if file["path"] == dismissal["path"]]
    texts = [text for file in frozen for text in (file["text"], file.get("old")) if text]
    if not frozen:
        try:
            texts = [read_cited(project, dismissal["path"] or "")[1]]
        except RefusalError:
            return True  # It quotes no file, so only a finding with the same words can match it.
    return any(squeezed(dismissal["quote"]) in squeezed(text) for text in texts)


def _previous(project: str, protocol: str, target: Json) -> Json | None:
    for folder in run_folders(project)[:_RUNS_SEARCHED]:
        with contextlib.suppress(RefusalError, OSError):
            ledger = read_ledger(folder)
            if (ledger.status, ledger.protocol["name"], ledger.target["identity"]) == (
                "complete",
                protocol,
                target["identity"],
            ):
                findings = final_verdict(Flow(ledger)).findings
                return {"run": ledger.opening["run"], "findings": [trace_of(each) for each in findings if each["open"]]}
    return None
