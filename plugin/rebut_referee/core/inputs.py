"""What a task is shown besides the target."""

from __future__ import annotations

from typing import Any

from rebut_referee.core.chance import shuffled
from rebut_referee.core.data import Json
from rebut_referee.core.expressions import SEED, evaluate
from rebut_referee.core.records import Finding
from rebut_referee.core.rulings import raises_findings
from rebut_referee.core.target import UNNAMED
from rebut_referee.core.tasks import Task

DISMISSALS = "$dismissals"
"""In every scope, under a name that no spec can spell."""
_DISMISSED = "Points that the user has dismissed. Leave them out, but not any other fault in the same lines"
_SINCE = {"unchanged": "nothing has changed", "gone": "the words that it first quotes are no longer there"}


def inputs(task: Task) -> list[tuple[str, Any]]:
    """Each label with its value, apart from whatever is empty."""
    seen = []
    for entry in task.step["sees"]:
        value = evaluate(entry["value"], task.scope)
        if entry["peers"] and isinstance(value, list):
            value = shuffled([_without(each, "item") for each in value], task.scope[SEED], task.key, entry["label"])
        if value or value in (0, False):
            seen.append((entry["label"], value))
    if "examines" in task.step and task.scope["examined"]:
        files = [_file_on(finding, task.scope["findings"]) for finding in task.scope["examined"]]
        seen.append(("Findings", shuffled(files, task.scope[SEED], task.key) if task.step["judge"] else files))
    if task.step["sees_target"] and raises_findings(task.step) and (dismissed := _dismissed_in_view(task)):
        seen.append((_DISMISSED, dismissed))
    return seen


def _dismissed_in_view(task: Task) -> list[Json]:
    paths = {UNNAMED, *(span.path for span in task.view)}
    return [
        {"title": each["title"], "path": each["path"], "line": each["lines"][0], "why": each["why"]}
        for each in task.scope[DISMISSALS]
        if each["path"] in paths
    ]


def _file_on(finding: Finding, findings: list[Finding]) -> Json:
    """All that has been said of a finding, and not by whom."""
    said = [
        {"verdict": each["verdict"], "text": each["text"], "evidence": each["evidence"] or None, "patch": each["patch"]}
        for each in finding["history"]
    ]
    twins = [
        {"id": each["id"], "title": each["title"], "failure": each["failure"]}
        for each in findings
        if each["merged_into"] == finding["id"]
    ]
    return {
        "id": finding["id"],
        "title": finding["title"],
        "severity": finding["severity"],
        "failure": finding["failure"] or None,
        **finding["details"],
        "fix": finding["fix"] or None,
        "evidence": finding["evidence"],
        "merged_with": twins or None,
        "said_since": said or None,
        "since_it_last_stood": _SINCE.get(finding["since"] or ""),
    }


def _without(value: Any, name: str) -> Any:
    if isinstance(value, dict):
        return {key: inner for key, inner in value.items() if key != name}
    return value
