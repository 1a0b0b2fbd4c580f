"""The command: `openspec-journal.py` and `rebut journal` are both this."""

from __future__ import annotations

import io
import os
import sys

from rebut_referee import __version__
from rebut_referee.errors import RefusalError
from rebut_referee.journal import doctor, progress, usage
from rebut_referee.journal.arguments import SEE_HELP, Flags, given_fields, given_limit, split_arguments
from rebut_referee.journal.digest import digest_json, digest_text
from rebut_referee.journal.show import entry_lines, last_entries
from rebut_referee.journal.storage import has_journal, journal_path, lines_forwards
from rebut_referee.journal.text import compact, printable, quoted
from rebut_referee.journal.vocabulary import Vocabulary
from rebut_referee.journal.workspace import find_change
from rebut_referee.journal.writing import BadEntryError, append_entry, make_entry

DONE, WRONG_USE, INVALID = 0, 1, 2


class Reply:
    def __init__(self, status: int, lines: list[str]) -> None:
        self.status, self.lines = status, lines


def main(vocabulary: Vocabulary, program: str, arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        reply = _reply(vocabulary, program, arguments or ["--help"])
    except (RefusalError, OSError) as refusal:
        print(f"error: {refusal}", file=sys.stderr)
        return INVALID if isinstance(refusal, BadEntryError) else WRONG_USE
    try:
        print("".join(printable(line) + "\n" for line in reply.lines), end="", flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python complains as it exits.
    return reply.status


def _reply(vocabulary: Vocabulary, program: str, arguments: list[str]) -> Reply:
    words, flags = split_arguments(arguments)
    if "--help" in flags or "-h" in flags:
        return Reply(DONE, usage.USAGE.format(program=program).splitlines())
    if "--version" in flags:
        return Reply(DONE, [__version__])
    if "--schema" in flags:
        return Reply(DONE, [compact(vocabulary)] if "--json" in flags else usage.schema_lines(vocabulary))
    if len(words) < 2:
        raise RefusalError("name a change, then an event or show, digest or doctor", SEE_HELP)
    change, verb, *pairs = words
    if verb not in _READERS:
        return _append(vocabulary, change, verb, given_fields(pairs, flags), flags)
    if pairs:
        raise RefusalError(f"{verb} does not take {quoted(pairs[0])}", SEE_HELP)
    folder = find_change(os.getcwd(), change)
    if not has_journal(folder) and "--json" not in flags:
        return Reply(DONE, [f"No journal yet at {_shown_path(folder)}."])
    return _READERS[verb](vocabulary, folder, flags)


def _append(vocabulary: Vocabulary, change: str, event: str, fields: dict[str, str], flags: Flags) -> Reply:
    entry = make_entry(vocabulary, event, fields, truncate="--allow-truncate" in flags)
    folder = find_change(os.getcwd(), change)
    line = append_entry(folder, entry)
    return Reply(DONE, [line if "--json" in flags else f"appended {event} -> {_shown_path(folder)}"])


def _show(vocabulary: Vocabulary, folder: str, flags: Flags) -> Reply:
    entries = last_entries(folder, given_limit(flags)) if has_journal(folder) else []
    return Reply(
        DONE, [compact(entries)] if "--json" in flags else [line for entry in entries for line in entry_lines(entry)]
    )


def _doctor(vocabulary: Vocabulary, folder: str, flags: Flags) -> Reply:
    checkup = doctor.Checkup(vocabulary, lines_forwards(folder) if has_journal(folder) else [])
    lines = [compact(checkup.as_json())] if "--json" in flags else checkup.as_lines(_shown_path(folder))
    return Reply(INVALID if checkup.counts["error"] else DONE, lines)


def _digest(vocabulary: Vocabulary, folder: str, flags: Flags) -> Reply:
    standing = progress.Progress(lines_forwards(folder) if has_journal(folder) else [])
    render = digest_json if "--json" in flags else digest_text
    return Reply(DONE, render(os.path.basename(folder), standing).split("\n"))


def _shown_path(folder: str) -> str:
    return os.path.relpath(journal_path(folder))


_READERS = {"show": _show, "doctor": _doctor, "digest": _digest}
