"""Which project a command in the shell is about, and what its runs came to."""

import os
import time
from pathlib import Path

from rebut.install.site import project_around
from rebut_referee.core.records import Result
from rebut_referee.core.result import result_of
from rebut_referee.errors import RefusalError
from rebut_referee.project.worktrees import nearest_checkout
from rebut_referee.store.folders import run_folders
from rebut_referee.store.log import DAMAGE, read_ledger


def current_project() -> str:
    """Runs are filed under the folder where Claude Code was started, which need not be the repository's root."""
    here = Path.cwd().resolve()
    return next(
        (str(folder) for folder in _up_to_the_root(here) if run_folders(str(folder))), str(project_around(here))
    )


def folder_in_repository(project: str) -> str:
    """A result's paths start at the project, and GitHub's at the repository. This leads from one to the other."""
    return os.path.relpath(project, nearest_checkout(project) or project)


def own_follow_ups() -> list[str]:
    return [path.stem for path in Path(current_project(), ".rebut", "follow-ups").glob("*.y*ml")]


def _up_to_the_root(start: Path) -> list[Path]:
    """Outside a repository, the root is the project that `rebut install` would choose."""
    folders = [start, *start.parents]
    if (home := Path.home().resolve()) in start.parents:
        folders = folders[: folders.index(home)]
    root = next((folder for folder in folders if os.path.lexists(folder / ".git")), project_around(start))
    return folders[: folders.index(root) + 1]


def read_result(folder: str) -> Result:
    try:
        ledger = read_ledger(folder)
        if ledger.status == "running" and ledger.overdue(time.time()):
            # Its conversation has gone, so no hook will come to say so.
            why, at = "its deadline passed", ledger.expiry
            ledger.add({"event": "ended", "at": at, "status": "incomplete", "why": why, "changed": [], "final": False})
        return result_of(ledger)
    except DAMAGE as error:
        raise RefusalError(
            f"the log of run {os.path.basename(folder)} is damaged ({type(error).__name__})", "start a new run"
        ) from None
