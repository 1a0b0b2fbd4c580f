"""What a seat may not do. A guard only ever denies: all else is left to the user's permissions."""

from __future__ import annotations

import os
import re

from rebut_referee.core.tasks import Task
from rebut_referee.hooks.event import Event
from rebut_referee.hooks.reading import READING
from rebut_referee.project.bounds import WRITING_TOOLS, bounds_of
from rebut_referee.runs.run import Run
from rebut_referee.store.folders import state_folder

_HARMLESS = ("WebFetch", "WebSearch", "ToolSearch")
_BLIND = "Run logs and transcripts are closed to seats while a run is open. Name a folder that holds none."


def objection(event: Event, run: Run, task: Task) -> str:
    """Why the seat may not make this call, or ""."""
    try:
        return _objection(event, run, task)
    except ValueError:  # A NUL, or half a surrogate pair.
        return "That is not a usable path."


def _objection(event: Event, run: Run, task: Task) -> str:
    if event.tool in READING:
        return _BLIND if _reaches_records(event) else ""
    if event.tool == "SendMessage":
        return "Seats reach each other only through the referee. End your turn with your report as the final message."
    if event.tool in _HARMLESS:
        return ""
    if "writes" not in task.step or task.progress.finished or event.tool not in (*WRITING_TOOLS, "Bash"):
        return f"This seat may not use {event.tool} now."
    if event.tool == "Bash":
        command = str(event.input.get("command"))
        return _BLIND if any(_names(command, folder) for folder in _record_folders(event)) else ""
    return bounds_of(run.project, run.ledger.target, task.writable).objection(event.cwd, event.input)


def _record_folders(event: Event) -> list[str]:
    transcripts = os.path.dirname(event.text("transcript_path"))
    state = os.path.realpath(state_folder())
    logs = os.path.join(state, "projects") if _holds(state, event.project) else state
    return [os.path.realpath(folder) for folder in (logs, transcripts) if folder]


def _names(command: str, folder: str) -> bool:
    return bool(re.search(rf"{re.escape(folder)}(?![\w.-])", command))


def _holds(folder: str, path: str) -> bool:
    return os.path.commonpath([folder, path]) == folder


def _reaches_records(event: Event) -> bool:
    """A search reaches all that lies below its folder, and a pattern can lead out of that folder."""
    given = os.path.join(
        event.cwd, os.path.expanduser(str(event.input.get("file_path") or event.input.get("path") or ""))
    )
    pattern = os.path.expanduser(str(event.input.get("pattern", ""))) if event.tool == "Glob" else ""
    spelt = os.path.join(given, os.path.dirname(re.split(r"[*?\[{]", pattern)[0]))
    start = os.path.realpath(spelt)
    if any(_holds(start, folder) or _holds(folder, start) for folder in _record_folders(event)):
        return True
    # Background agents' output files lie under the temporary folder, in one named for the session.
    outputs = os.path.join(os.path.realpath(os.environ.get("TMPDIR") or "/tmp"), f"claude-{os.getuid()}")
    among_outputs = _holds(outputs, start) and not (_holds(outputs, event.project) and _holds(event.project, start))
    return event.session.identity in spelt or _holds(start, outputs) or among_outputs
