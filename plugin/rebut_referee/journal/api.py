"""The journal as the hooks use it. Whatever cannot be done raises RefusalError."""

from __future__ import annotations

import os
from collections.abc import Mapping

from rebut_referee.errors import RefusalError
from rebut_referee.journal.digest import digest_text
from rebut_referee.journal.progress import Progress
from rebut_referee.journal.reading import parse_line, seconds_of
from rebut_referee.journal.storage import has_journal, lines_backwards, lines_forwards
from rebut_referee.journal.vocabulary import Vocabulary
from rebut_referee.journal.workspace import active_changes, change_of, find_change
from rebut_referee.journal.writing import append_entry, make_entry

__all__ = ["active_changes", "change_of", "digest", "find_change", "latest_change", "record"]

RECENT_SECONDS = 6 * 60 * 60
CLOCK_SKEW_SECONDS = 5 * 60


def record(vocabulary: Vocabulary, change_folder: str, event: str, fields: Mapping[str, object]) -> None:
    append_entry(change_folder, make_entry(vocabulary, event, fields, truncate=True))


def digest(change_folder: str) -> str:
    if not has_journal(change_folder):
        return ""
    return digest_text(os.path.basename(change_folder), Progress(lines_forwards(change_folder)))


def latest_change(start: str, now: float) -> str | None:
    """The folder of the active change that was worked on last, if that was in the past six hours."""
    recent = []
    for name in active_changes(start):
        folder = find_change(start, name)
        worked = _last_worked(folder)
        # An entry dated in the future would otherwise win every time.
        if worked is not None and -CLOCK_SKEW_SECONDS < now - worked < RECENT_SECONDS:
            recent.append((worked, folder))
    return max(recent)[1] if recent else None


def _last_worked(change_folder: str) -> float | None:
    """Compactions do not count, or each one would keep its change recent for the next."""
    entries = (entry for entry, _ in map(parse_line, lines_backwards(change_folder)) if entry)
    try:
        return next(
            (seconds_of(entry.get("ts")) for entry in entries if entry.get("event") != "context.compacted"), None
        )
    except RefusalError:
        return None
