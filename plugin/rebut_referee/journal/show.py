"""The last entries of a journal."""

from __future__ import annotations

from itertools import islice

from rebut_referee.journal.reading import parse_line
from rebut_referee.journal.storage import lines_backwards
from rebut_referee.journal.text import as_text, clip
from rebut_referee.journal.vocabulary import Entry

_PLACED = ("ts", "phase", "event", "input", "output")


def last_entries(change_folder: str, limit: int) -> list[Entry]:
    """Oldest first. A line that cannot be read keeps its place, as its fault and the start of its text."""
    lines = list(islice(lines_backwards(change_folder), limit))
    return [_entry_or_stand_in(line) for line in reversed(lines)]


def entry_lines(entry: Entry) -> list[str]:
    head = [as_text(entry.get(key)) or "?" for key in ("ts", "event")]
    head += [f"{key}={as_text(value)}" for key, value in entry.items() if key not in _PLACED]
    texts = {"in ": as_text(entry.get("input")), "out": as_text(entry.get("output"))}
    return ["  ".join(head), *(f"  {label}: {text}" for label, text in texts.items() if text)]


def _entry_or_stand_in(line: bytes) -> Entry:
    entry, fault = parse_line(line)
    if entry is None:
        return {"unreadable": fault, "text": clip(line.decode("utf-8", "replace").strip(), 120)}
    return {**entry, "unreadable": fault} if fault else entry
