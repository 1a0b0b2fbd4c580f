"""Recognise a finding from another run. Titles vary between runs, so it is known by what it quotes."""

from __future__ import annotations

from rebut_referee.core.data import Json
from rebut_referee.core.evidence import squeezed

LEVELS = ("blocker", "major", "minor")
_SEVERITIES = {
    "blocker": "blocker",
    "blocking": "blocker",
    "critical": "blocker",
    "major": "major",
    "material": "major",
}


def level_of(severity: str) -> str:
    """Protocols have their own words for severity; reports and exit codes need one scale."""
    return _SEVERITIES.get(severity, "minor")


def trace_of(finding: Json) -> Json:
    """What is kept of a finding between runs."""
    first: Json = next(iter(finding["evidence"]), {})
    return {
        **{name: finding[name] for name in ("id", "title", "severity")},
        "path": first.get("path") or first.get("source"),
        "quote": first.get("quote", ""),
        "side": first.get("side", "new"),
    }


def same(one: Json, other: Json) -> bool:
    first, second = squeezed(one["quote"]), squeezed(other["quote"])
    if not (first and second):
        return bool(one["title"] == other["title"])
    return one["path"] == other["path"] and (first in second or second in first)


def dismissal_of(trace: Json, dismissals: list[Json]) -> Json | None:
    """Dismissing a small point does not dismiss a graver one about the same words."""
    gravity = LEVELS.index(level_of(trace["severity"]))
    covering = (each for each in dismissals if LEVELS.index(level_of(each["severity"])) <= gravity)
    return next((each for each in covering if same(each, trace)), None)
