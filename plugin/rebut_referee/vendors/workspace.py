"""The folder in which another vendor's program works: a copy of the project that cannot configure it."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rebut_referee.core.target import Target
from rebut_referee.project.copies import make_copy

_CONFIGURE_A_VENDOR = (".agents", ".codex", ".env", ".gemini", ".geminiignore", "gemini.md")


@contextmanager
def workspace(project: str, target: Target, folder: str) -> Iterator[str]:
    """Yields the project's place in `folder`, which lasts only as long as the block."""
    shutil.rmtree(folder, ignore_errors=True)  # A killed run may have left one.
    copies = os.path.join(folder, "project")
    os.makedirs(copies, mode=0o700)
    try:
        copy = make_copy(project, target, copies)
        _drop_settings(copies)
        if Path(folder).is_relative_to(project) and not Path.home().is_relative_to(project):
            # Gemini CLI loads the nearest .env above its folder, which would be the project's.
            Path(folder, ".env").touch()
        yield copy
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _drop_settings(root: str) -> None:
    for parent, folders, files in os.walk(root):
        for name in folders:
            if name.casefold() in _CONFIGURE_A_VENDOR:
                shutil.rmtree(os.path.join(parent, name))
        for name in files:
            if name.casefold() in _CONFIGURE_A_VENDOR:
                os.unlink(os.path.join(parent, name))
