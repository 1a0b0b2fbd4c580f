"""Protocols have their own words for severity. Verdicts and exit codes need one scale."""

from __future__ import annotations

from rebut_referee.core.records import Level

LEVELS: tuple[Level, ...] = ("blocker", "major", "minor")
KNOWN_WORDS: dict[str, Level] = {
    "blocker": "blocker",
    "blocking": "blocker",
    "critical": "blocker",
    "major": "major",
    "material": "major",
    "high": "major",
    "medium": "major",
    "minor": "minor",
    "low": "minor",
    "watch": "minor",
    "advisory": "minor",
}


def level_of(severity: str, own_words: dict[str, Level]) -> Level:
    """A word that nobody has placed may mean anything, so it is taken seriously."""
    return KNOWN_WORDS.get(severity.casefold()) or own_words.get(severity, "major")


def is_graver(one: Level, other: Level) -> bool:
    return LEVELS.index(one) < LEVELS.index(other)
