"""Read what a report says about findings, and on what ground it may settle them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from rebut_referee.core.data import Json
from rebut_referee.core.operations import field, items
from rebut_referee.core.protocol import Shape, Step, lists_findings, report_fields
from rebut_referee.core.records import Evidence, Finding, Ground, Ruling
from rebut_referee.core.tasks import Task
from rebut_referee.core.templates import spoken

SETTLED = ("withdrawn", "defended", "rejected", "refuted", "patched", "fixed", "dismissed")
CORRECTABLE = ("title", "severity", "failure", "fix")


class Row(NamedTuple):
    """One part of a report, about one finding."""

    finding: str
    values: Json
    fields: dict[str, Shape]

    @property
    def verdicts(self) -> dict[str, str | None]:
        return next((shape["verdicts"] for shape in self.fields.values() if "verdicts" in shape), {})

    @property
    def disposition(self) -> str | None:
        for name, shape in self.fields.items():
            if "verdicts" in shape:
                return shape["verdicts"].get(self.values.get(name, ""))
        return None

    def of_type(self, kind: str, *, apart_from: tuple[str, ...] = ()) -> list[Any]:
        names = [name for name, shape in self.fields.items() if shape["type"] == kind and name not in apart_from]
        return [self.values[name] for name in names if self.values.get(name) is not None]


def rows_of(task: Task) -> Iterator[Row]:
    """A report that examines findings and has no rows for them speaks of them all."""
    report, fields = task.progress.value, report_fields(task.step)
    tables = {name: shape["of"]["fields"] for name, shape in fields.items() if _has_rows(shape)}
    for name, row_fields in tables.items():
        for row in items(report.get(name)):
            if isinstance(field(row, "id"), str):
                yield Row(row["id"], row, row_fields)
    if "examines" in task.step and not tables:
        for finding in task.scope["examined"]:
            yield Row(finding["id"], report, fields)


def ruling_of(row: Row, task: Task, finding: Finding) -> Ruling:
    evidence = [quote for quotes in row.of_type("evidence") for quote in items(quotes)]
    verdict = row.of_type("one_of", apart_from=("id", "into", "severity"))
    if isinstance(row.values.get("holds"), bool):
        verdict.append("holds" if row.values["holds"] else "does not hold")
    return {
        "step": task.step["id"],
        "seat": task.seat,
        "verdict": " ".join(map(spoken, verdict)),
        "text": " ".join(map(spoken, row.of_type("text", apart_from=CORRECTABLE))),
        "evidence": evidence,
        "patch": next(iter(row.of_type("patch")), None),
        "ground": _ground(row, task, finding, evidence),
        "decided": False,
        "was": None,
    }


def raises_findings(step: Step) -> bool:
    return any(map(lists_findings, report_fields(step).values()))


def is_proof(evidence: list[Evidence]) -> bool:
    """A URL or a calculation can support a finding, and cannot refute one."""
    found = any(quote["check"] == "verified" and not quote.get("hearsay") for quote in evidence)
    return found and all(quote["check"] != "failed" for quote in evidence)


def quotes_the_present(evidence: list[Evidence]) -> bool:
    found = [quote for quote in evidence if quote["check"] == "verified" and not quote.get("hearsay")]
    return any(quote.get("side") != "old" for quote in found)


def _ground(row: Row, task: Task, finding: Finding, evidence: list[Evidence]) -> Ground | None:
    # Lines that a change removed can show that a fault is old, and not that it is absent.
    if is_proof(evidence) and (row.disposition not in SETTLED or quotes_the_present(evidence)):
        return "quote"
    if finding["raised_in"]:
        # Its author sat in another run, whatever the seats are called here.
        if finding["since"] == "gone" and not evidence and row.disposition == "fixed":
            return "deletion"
    elif task.seat == finding["seat"]:
        return "author"
    # A judge needs no quote, but one who rests on words that cannot be found has shown no reason.
    return "judge" if task.step["judge"] and (not evidence or is_proof(evidence)) else None


def _has_rows(shape: Shape) -> bool:
    if shape["type"] == "one_per":
        return shape["key"] == "id"
    return shape["type"] == "list" and "id" in shape["of"].get("fields", {})
