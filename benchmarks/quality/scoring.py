"""Hold a run's result against a case's known defects."""

from typing import NamedTuple

from benchmarks.quality.loading import Case, Defect
from rebut_referee.core.data import Json

_CONCEDED = ("patched", "fixed")


class Score(NamedTuple):
    found: list[str]
    missed: list[str]
    unfounded: list[str]
    """The titles of serious findings that are no known defect."""
    tokens: int | None
    complete: bool


def score(case: Case, result: Json) -> Score:
    upheld = [finding for finding in result["findings"] if _is_upheld(finding)]
    found = [defect for defect in case.defects if any(_describes(finding, defect) for finding in upheld)]
    strays = [finding for finding in upheld if not any(_describes(finding, defect) for defect in case.defects)]
    tokens = [call["tokens"] for call in result["calls"]]
    return Score(
        [defect.about for defect in found],
        [defect.about for defect in case.defects if defect not in found],
        [each["title"] for each in strays if each["level"] != "minor" and each["disposition"] != "merged"],
        None if None in tokens else sum(tokens),
        result["status"] == "complete",
    )


def _is_upheld(finding: Json) -> bool:
    return bool(finding["open"]) or finding["disposition"] in _CONCEDED


def _describes(finding: Json, defect: Defect) -> bool:
    """The right line alone is too little: a wrong complaint can quote it too."""
    said = f"{finding['title']} {finding['failure']}".casefold()
    return any(word.casefold() in said for word in defect.mentions) and any(
        quote["path"] == place.path and quote["line"] <= place.last and _last_line(quote) >= place.first
        for quote in finding["evidence"]
        if quote["check"] == "verified"
        for place in defect.places
    )


def _last_line(quote: Json) -> int:
    return int(quote["line"] + quote["quote"].strip().count("\n"))
