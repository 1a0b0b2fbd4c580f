"""Lay out what a step sees. No line of it starts at the margin as text, so none can pass for ours."""

from __future__ import annotations

import json
import re
from typing import Any

from rebut_referee.core.chance import shuffled
from rebut_referee.core.data import Json
from rebut_referee.core.evidence import UNNAMED, lines_of
from rebut_referee.core.expressions import SEED, evaluate
from rebut_referee.core.tasks import Task
from rebut_referee.text import one_line, printable

_HUNK = r"@@ -(\d{1,9})(?:,\d+)? \+(\d{1,9})"


def inputs(task: Task) -> list[tuple[str, Any]]:
    """Each label with its value, apart from the target and whatever is empty."""
    seen = []
    for entry in task.step["sees"]:
        value = evaluate(entry["value"], task.scope)
        if entry.get("peers") and isinstance(value, list):
            value = shuffled([_without(each, "item") for each in value], task.scope[SEED], task.key, entry["label"])
        if value or value in (0, False):
            seen.append((entry["label"], value))
    return seen


def exhibit(label: str, value: Any) -> str:
    value = public(value)
    if isinstance(value, str):
        return f"## {label}\n" + "\n".join(f"> {line}" for line in lines_of(printable(value)))
    entries = value if isinstance(value, list) else [value]
    return f"## {label}\n" + "\n".join(f"> {printable(json.dumps(each, ensure_ascii=False))}" for each in entries)


def target_exhibit(target: Json) -> str:
    if target["kind"] == "diff":
        note = "Numbers are those of the new file, or of the old one for removed lines. Cite either side by its path."
        parts = [f"## Target: a diff\n{note}\n{_numbered_diff(target['text'])}"]
    else:
        parts = [
            _numbered("Context" if file.get("context") else "Target", file["path"], file["text"])
            for file in target["files"]
        ]
        if target["text"] and not target["path"]:
            parts.insert(0, _numbered("Target", UNNAMED, target["text"]))
    if target["left_out"]:
        parts.append(exhibit("Left out of the target", target["left_out"]))
    return "\n\n".join(parts)


def public(value: Any) -> Any:
    """Without what is absent, and what the referee keeps for its own use."""
    if isinstance(value, dict):
        return {name: public(inner) for name, inner in value.items() if inner is not None and not name.startswith("_")}
    return [public(inner) for inner in value] if isinstance(value, list) else value


def _without(value: Any, name: str) -> Any:
    return {key: inner for key, inner in value.items() if key != name} if isinstance(value, dict) else value


def _numbered(role: str, path: str, text: str) -> str:
    lines = (f"{number}| {line}" for number, line in enumerate(lines_of(printable(text)), start=1))
    return f"## {role}: {one_line(path)}\n" + "\n".join(lines)


def _numbered_diff(diff: str) -> str:
    old = new = 0
    lines = []
    for line in lines_of(printable(diff)):
        number = ""
        if line.startswith("@@") and (hunk := re.match(_HUNK, line)):
            old, new = int(hunk[1]), int(hunk[2])
        elif line.startswith("diff "):
            old = new = 0
        elif (old or new) and line[:1] in " +-":
            number = str(old if line[:1] == "-" else new)
            old, new = old + (line[:1] != "+"), new + (line[:1] != "-")
        lines.append(f"{number}| {line}")
    return "\n".join(lines)
