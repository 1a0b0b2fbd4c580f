"""What later steps said about each numbered item."""

from __future__ import annotations

from rebut_referee.core.data import Json
from rebut_referee.core.flow import Flow
from rebut_referee.core.ledger import DONE
from rebut_referee.core.operations import field, items
from rebut_referee.core.tasks import Task
from rebut_referee.core.templates import spoken


def histories_of(flow: Flow) -> dict[str, list[Json]]:
    """By the item's id, in the order of the steps."""
    histories: dict[str, list[Json]] = {}
    for task in (task for task in flow.tasks if task.progress.state == DONE):
        for name, shape in task.step.get("returns", {}).get("fields", {}).items():
            for row in items(task.progress.value.get(name)):
                if isinstance(field(row, "id"), str):
                    histories.setdefault(row["id"], []).append(_answer(task, shape["of"]["fields"], row))
    return histories


def published(value: Json) -> Json:
    """With the fields that a leading underscore keeps out of briefs."""
    return {name.lstrip("_"): inner for name, inner in value.items()}


def _answer(task: Task, fields: Json, row: Json) -> Json:
    def of_type(kind: str) -> list[object]:
        given = (name for name, shape in fields.items() if shape["type"] == kind and name != "id")
        return [row[name] for name in given if row.get(name) is not None]

    return {
        "step": task.step["id"],
        "seat": task.seat,
        "verdict": " ".join(map(spoken, of_type("one_of"))),
        "text": " ".join(map(spoken, of_type("text"))),
        "evidence": [published(quote) for quotes in of_type("evidence") for quote in items(quotes)],
        "patch": next(iter(of_type("patch")), None),
    }
