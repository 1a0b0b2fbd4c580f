"""A PATH built from nothing, the oldest Python that the hooks support, and clean copies of this repository."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from rebut_referee.store.folders import state_folder
from tests.support.shared import ROOT

OLDEST_PYTHON = os.environ.get("OLDEST_PYTHON") or next(Path.home().glob(".pyenv/versions/3.9*/bin/python"), None)
needs_oldest_python = pytest.mark.skipif(not OLDEST_PYTHON, reason="set OLDEST_PYTHON to a Python 3.9")
AWKWARD = "Zoë's café 計画"


def path_with(folder, **programs):
    """A folder for PATH. A Path is linked to, and a str is the body of a shell script."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, program in programs.items():
        (folder / name).unlink(missing_ok=True)
        if isinstance(program, Path):
            (folder / name).symlink_to(program)
        else:
            (folder / name).write_text(f"#!/bin/sh\n{program}\n", encoding="utf-8")
            (folder / name).chmod(0o755)
    return str(folder)


def share_byte_code(home, state=None):
    """Each test has a new state folder, where the first hook would compile the referee all over again."""
    shared, link = home.parent / "bytecode", Path(state or state_folder(), "bytecode")
    if not link.exists():
        shared.mkdir(exist_ok=True)
        link.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        link.symlink_to(shared)


def clean_copy(folder, *paths):
    """The files that git does not ignore, as they are now: all of them, or those under `paths`."""
    command = ["git", "-c", f"safe.directory={ROOT}", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in os.fsdecode(subprocess.check_output([*command, "--", *paths], cwd=ROOT)).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder
