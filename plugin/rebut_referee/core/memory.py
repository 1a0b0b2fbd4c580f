"""Recognise a finding from another run, by the words that it quotes, their place, and the point that it makes."""

from __future__ import annotations

from rebut_referee.core.levels import is_graver
from rebut_referee.core.likeness import is_same_point, is_same_wording
from rebut_referee.core.pages import Page, squeezed
from rebut_referee.core.records import Dismissal, Evidence, Finding, Trace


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


def is_raised_again(earlier: Finding, later: Finding) -> bool:
    """Beyond doubt, since the later one then takes the earlier's place."""
    titles = [earlier["title"], *(ruling["was"]["title"] for ruling in earlier["history"] if ruling["was"])]
    return any(is_same_wording(title, later["title"]) for title in titles) and _is_at_its_place(earlier, later)


def is_retitled(earlier: Finding, later: Finding) -> bool:
    has_its_failure = bool(later["failure"]) and is_same_wording(earlier["failure"], later["failure"])
    return has_its_failure and earlier["since"] != "gone" and _is_at_its_place(earlier, later)


def _is_at_its_place(earlier: Finding, later: Finding) -> bool:
    then, now = trace_of(earlier), trace_of(later)
    if earlier["since"] == "gone":
        return then["path"] == now["path"]
    there, here = _lines(earlier), _lines(later)
    return same(then, now) and (not there or not here or _overlap(there, here))


def has_a_place(finding: Finding) -> bool:
    return any(quote["check"] == "verified" and not quote.get("hearsay") for quote in finding["evidence"][:1])


def as_dismissed(finding: Finding, why: str) -> Dismissal:
    return {
        **trace_of(finding),
        "why": why,
        "failure": finding["failure"],
        "level": finding["level"],
        "lines": _lines(finding),
        "around": lines_beside(finding["evidence"][0]) if finding["evidence"] else [],
        "shared": False,
    }


def lines_beside(quote: Evidence) -> list[str]:
    if "context" not in quote:
        return []
    excerpt = quote["context"]
    numbered = enumerate(excerpt["lines"], start=excerpt["first_line"])
    return [squeezed(text) for number, text in numbered if not quote["line"] <= number <= excerpt["last_quoted"]]


def likeliest_place(page: Page, words: str, beside: list[str], line: int) -> tuple[int, int] | None:
    """Of the places where the words stand, the one among most of the same lines, and then the nearest."""
    places = page.places(words)
    return max(places, key=lambda place: (_in_common(page, place, beside), -abs(place[0] - line)), default=None)


def relocated(dismissal: Dismissal, page: Page) -> Dismissal | None:
    """At the place that it has in the present text, or None if its words no longer stand there."""
    if dismissal["lines"] is None and len(page.places(dismissal["quote"])) > 1:
        return dismissal  # It was stored without a place, so only its title can tell.
    first_seen = dismissal["lines"][0] if dismissal["lines"] else 0
    best = likeliest_place(page, dismissal["quote"], dismissal["around"], first_seen)
    if best is None:
        return None
    if any(dismissal["around"]) and not _in_common(page, best, dismissal["around"]):
        return {**dismissal, "lines": None}  # The same words among other lines: they moved, or they are not the same.
    return {**dismissal, "lines": list(best)}


def is_about(dismissal: Dismissal, finding: Finding) -> bool:
    """The same words elsewhere in the file are another matter, and so is another point about them."""
    if not same(dismissal, trace_of(finding)) or not _makes_its_point(dismissal, finding):
        return False
    there, here = dismissal["lines"], _lines(finding)
    if not here:
        return all(quote["check"] != "failed" for quote in finding["evidence"][:1])
    if not there:
        return dismissal["title"] == finding["title"]
    return _overlap(there, here)


def dismissal_of(finding: Finding, twins: list[Finding], dismissals: list[Dismissal]) -> Dismissal | None:
    """Dismissing a small point does not dismiss a graver one about the same words, nor a twin elsewhere."""
    here = [twin for twin in twins if _is_at_its_place(twin, finding)]
    for dismissal in dismissals:
        if is_graver(finding["level"], dismissal["level"]):
            continue
        if any(is_about(dismissal, each) for each in (finding, *here)):
            return dismissal
    return None


def _makes_its_point(dismissal: Dismissal, finding: Finding) -> bool:
    if dismissal["failure"] is None or is_same_wording(dismissal["title"], finding["title"]):
        return True
    dismissed, raised = f"{dismissal['title']} {dismissal['failure']}", f"{finding['title']} {finding['failure']}"
    return is_same_point(dismissed, raised, dismissal["quote"])


def _in_common(page: Page, place: tuple[int, int], beside: list[str]) -> int:
    return len(set(filter(None, beside)) & {squeezed(text) for text in page.excerpt(*place)["lines"]})


def _overlap(one: list[int], other: list[int]) -> bool:
    return one[0] <= other[1] and other[0] <= one[1]


def _lines(finding: Finding) -> list[int] | None:
    if not finding["evidence"] or "context" not in finding["evidence"][0]:
        return None
    first = finding["evidence"][0]
    return [first["line"], first["context"]["last_quoted"]]
