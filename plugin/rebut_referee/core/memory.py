"""Recognise a finding from another run. Titles vary between runs, so it is known by what it quotes."""

from __future__ import annotations

from rebut_referee.core.levels import is_graver
from rebut_referee.core.pages import Page, squeezed
from rebut_referee.core.records import Dismissal, Finding, Trace


def trace_of(finding: Finding) -> Trace:
    trace: Trace = {
        "id": finding["id"],
        "title": finding["title"],
        "severity": finding["severity"],
        "path": None,
        "quote": "",
        "side": "new",
    }
    if finding["evidence"]:
        first = finding["evidence"][0]
        trace["path"] = first.get("path") or first.get("source")
        trace["quote"], trace["side"] = first["quote"], first.get("side", "new")
    return trace


def same(one: Trace, other: Trace) -> bool:
    first, second = squeezed(one["quote"]), squeezed(other["quote"])
    if not (first and second):
        return one["title"] == other["title"]
    return one["path"] == other["path"] and (first in second or second in first)


def as_dismissed(finding: Finding, why: str) -> Dismissal:
    lines, around = _lines(finding), []
    if lines:
        excerpt = finding["evidence"][0]["context"]
        numbered = enumerate(excerpt["lines"], start=excerpt["first_line"])
        around = [squeezed(text) for number, text in numbered if not lines[0] <= number <= lines[1]]
    return {**trace_of(finding), "why": why, "level": finding["level"], "lines": lines, "around": around}


def relocated(dismissal: Dismissal, page: Page) -> Dismissal | None:
    """At the place that it has in the present text, or None if its words no longer stand there."""
    places = page.places(dismissal["quote"])
    if len(places) > 1 and dismissal["lines"] is None:
        return dismissal  # It was stored without a place, so only its title can tell.
    around = set(filter(None, dismissal["around"]))
    first_seen = dismissal["lines"][0] if dismissal["lines"] else 0

    def likeness(place: tuple[int, int]) -> tuple[int, int]:
        beside = {squeezed(text) for text in page.excerpt(*place)["lines"]}
        return len(around & beside), -abs(place[0] - first_seen)

    if not places:
        return None
    best = max(places, key=likeness)
    if around and not likeness(best)[0]:
        return {**dismissal, "lines": None}  # The same words among other lines: they moved, or they are not the same.
    return {**dismissal, "lines": list(best)}


def is_about(dismissal: Dismissal, finding: Finding) -> bool:
    """The same words elsewhere in the file are another matter."""
    if not same(dismissal, trace_of(finding)):
        return False
    there, here = dismissal["lines"], _lines(finding)
    if not here:
        return all(quote["check"] != "failed" for quote in finding["evidence"][:1])
    if not there:
        return dismissal["title"] == finding["title"]
    return there[0] <= here[1] and here[0] <= there[1]


def dismissal_of(finding: Finding, twins: list[Finding], dismissals: list[Dismissal]) -> Dismissal | None:
    """Dismissing a small point does not dismiss a graver one about the same words."""
    for dismissal in dismissals:
        if is_graver(finding["level"], dismissal["level"]):
            continue
        if any(is_about(dismissal, each) for each in (finding, *twins)):
            return dismissal
    return None


def _lines(finding: Finding) -> list[int] | None:
    if not finding["evidence"] or "context" not in finding["evidence"][0]:
        return None
    first = finding["evidence"][0]
    return [first["line"], first["context"]["last_quoted"]]
