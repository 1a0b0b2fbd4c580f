"""Read the line numbers of a unified diff."""

from __future__ import annotations

import re
from typing import NamedTuple

_HUNK = r"@@ -(\d{1,18})(?:,(\d{1,18}))? \+(\d{1,18})(?:,(\d{1,18}))? @@"


class Hunk(NamedTuple):
    old_start: int
    old_count: int
    new_start: int
    new_count: int


class Place(NamedTuple):
    """Where a line of a diff stands in each side of its file. 0 is nowhere."""

    old: int
    new: int


def hunk_of(line: str) -> Hunk | None:
    header = re.match(_HUNK, line) if line.startswith("@@") else None
    return Hunk(*map(int, header.groups("1"))) if header else None


def places_of(lines: list[str]) -> list[Place]:
    """One for each line. Goes by the hunks' counts, since a removed line may look like a file's header."""
    places = []
    old = new = old_end = new_end = 0
    for line in lines:
        mark = line.rstrip("\r")[:1] or " "  # editors strip the space of an empty line
        if hunk := hunk_of(line):
            old, new = hunk.old_start, hunk.new_start
            old_end, new_end = old + hunk.old_count, new + hunk.new_count
        elif mark not in " +-\\":
            old_end = new_end = 0
        inside = old < old_end or new < new_end
        in_old, in_new = inside and mark in " -", inside and mark in " +"
        places.append(Place(old if in_old else 0, new if in_new else 0))
        old, new = old + in_old, new + in_new
    return places


def within_lines(patch: str, ranges: list[list[int]]) -> str:
    """Only the hunks that touch these lines of the new file, or "" if none does."""
    header, *hunks = re.split(r"(?<=\n)(?=@@ )", patch)
    kept = []
    for text in hunks:
        hunk = hunk_of(text)
        if hunk and any(
            first < hunk.new_start + max(1, hunk.new_count) and hunk.new_start <= last for first, last in ranges
        ):
            kept.append(text)
    return header + "".join(kept) if kept else ""
