"""What a task is shown besides the target."""

from __future__ import annotations

from typing import Any

from rebut_referee.core.chance import shuffled
from rebut_referee.core.data import Json
from rebut_referee.core.expressions import SEED, evaluate
from rebut_referee.core.records import Finding
from rebut_referee.core.tasks import Task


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
    return seen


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
    }


def _without(value: Any, name: str) -> Any:
    if isinstance(value, dict):
        return {key: inner for key, inner in value.items() if key != name}
    return value
