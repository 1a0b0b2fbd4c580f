"""Where state lives: a folder for each project, and in it one for each run."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import time

from rebut_referee import limits
from rebut_referee.core.chance import token
from rebut_referee.errors import RefusalError

_PROJECT_NAME = r"[0-9a-f]{16}"
_RUN_NAME = r"[0-9]{8}-[0-9]{6}-[0-9a-f]{4}"
# What sessions.py writes. A marker is empty if the disk was full.
_MARKER_NAME = r"[\w-]+\.(plugin|project|user|last|start|compaction|gate)(\.[0-9]+)?"
_MARKER_TEXT = rb'\{"version": ?[0-9]+, ?"|(plugin|project|user|)\Z'


def state_folder() -> str:
    """launch.sh works this out the same way."""
    shared = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    return os.environ.get("REBUT_STATE_DIR") or os.path.join(shared, "rebut")


def private_folder(*parts: str) -> str:
    os.makedirs(state_folder(), mode=0o700, exist_ok=True)
    folder = state_folder()
    for part in parts:
        folder = os.path.join(folder, part)
        os.makedirs(folder, mode=0o700, exist_ok=True)
    return folder


def project_folder(project: str) -> str:
    return os.path.join(state_folder(), "projects", token(os.fsencode(project), size=8))


def new_run_folder(project: str, now: float) -> str:
    """Its name is the run's id, and ids sort by time."""
    parent = private_folder("projects", os.path.basename(project_folder(project)))
    tick = int(now % 1 * 0xF000)
    while True:
        folder = os.path.join(parent, f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime(now))}-{tick:04x}")
        with contextlib.suppress(FileExistsError):
            os.mkdir(folder, mode=0o700)
            return folder
        tick += 1


def run_folders(project: str) -> list[str]:
    """The newest first."""
    folders = _entries(project_folder(project))
    return sorted((folder for folder in folders if os.path.exists(os.path.join(folder, "log.jsonl"))), reverse=True)


def find_run(project: str, run: str | None = None) -> str:
    """The latest run's folder, or that of the one whose id starts or ends with `run`."""
    folders = run_folders(project)
    if not folders:
        raise RefusalError("this project has no runs yet", "type /rebut in Claude Code to see the protocols")
    if not run or run == "latest":
        return folders[0]
    matches = [folder for folder in folders if os.path.basename(folder).startswith(run) or folder.endswith(run)]
    if len(matches) != 1:
        raise RefusalError(
            f"{'several runs match' if matches else 'no run matches'} {run!r}", "`rebut runs` lists them"
        )
    return matches[0]


def prune(now: float) -> None:
    """The state folder may be one that the user keeps files in, so only what is plainly ours goes."""
    oldest = now - limits.KEEP_DAYS * 86400
    for project in _named(os.path.join(state_folder(), "projects"), _PROJECT_NAME):
        for run in _named(project, _RUN_NAME):
            log = os.path.join(run, "log.jsonl")
            with contextlib.suppress(OSError):
                if os.path.getmtime(log if os.path.exists(log) else run) < oldest:
                    shutil.rmtree(run)
    for marker in _named(os.path.join(state_folder(), "sessions"), _MARKER_NAME):
        with contextlib.suppress(OSError):
            if os.path.getmtime(marker) < oldest and _holds_a_marker(marker):
                os.unlink(marker)


def _named(folder: str, pattern: str) -> list[str]:
    return [
        path for path in _entries(folder) if re.fullmatch(pattern, os.path.basename(path)) and not os.path.islink(path)
    ]


def _holds_a_marker(path: str) -> bool:
    with open(path, "rb") as file:
        return bool(re.match(_MARKER_TEXT, file.read(100)))


def _entries(folder: str) -> list[str]:
    return [os.path.join(folder, name) for name in os.listdir(folder)] if os.path.isdir(folder) else []
