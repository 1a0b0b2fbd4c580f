"""Put a run's changes on disk, or say why not."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable

from rebut_referee.core.target import Target
from rebut_referee.errors import RefusalError
from rebut_referee.project import disk, files

Swaps = dict[str, "tuple[str | None, str | None]"]
"""For each path, the text that it should have now and the one that it is to get. None is no file."""


class Writer:
    def __init__(self, project: str, target: Target) -> None:
        self.project = project
        self._plan = target["path"] if target["kind"] == "plan" else None
        self._folder = target["folder"] if target["change"] else ""

    def current(self, path: str) -> str | None:
        """None if there is no such file. Raises RefusalError if it is not ours to touch, or no longer text."""
        if not self._is_as_named(path):
            raise RefusalError(f"{path} is now a link")
        absolute = os.path.join(self.project, path)
        return files.read_text(absolute) if os.path.lexists(absolute) else None

    def differs(self, path: str, *texts: str | None) -> bool:
        try:
            return self.current(path) not in texts
        except RefusalError:
            return True

    def objection(self, swaps: Swaps) -> str:
        for path, (old, new) in swaps.items():
            if path != self._plan and files.is_protected(path):
                return f"the referee never edits {path}"
            if self.differs(path, old, new):
                return f"{path} has changed meanwhile"
        return ""

    def swap(self, swaps: Swaps) -> str:
        """Take each file from its first text to its second: all of them, or none and the reason.

        A file that already has its second text is left alone, so doing this again mends a crash half-way.
        """
        if why := self.objection(swaps):
            return why
        try:
            for path, (_, new) in swaps.items():
                self._put(path, new)
        except OSError as error:
            for written, (old, _) in swaps.items():
                with contextlib.suppress(OSError):
                    self._put(written, old)
            return f"{path} cannot be written ({error.strerror})"
        return ""

    def tidy(self, path: str) -> None:
        with contextlib.suppress(OSError):
            if self._is_as_named(path):
                disk.remove_leftovers(os.path.join(self.project, path))

    def remove_empty(self, folders: list[str]) -> None:
        for folder in sorted(folders, reverse=True):
            with contextlib.suppress(OSError):
                if self._is_as_named(folder):
                    os.rmdir(os.path.join(self.project, folder))

    def revise(self, path: str, change: Callable[[str], str]) -> None:
        """For a small change that is not logged, and that may be left undone."""
        self.tidy(path)
        with contextlib.suppress(RefusalError):
            if (text := self.current(path)) is not None:
                self.swap({path: (text, change(text))})

    def _is_as_named(self, path: str) -> bool:
        """Whether no link leads it elsewhere. Only a plan, and a change in a store, may lie outside the project."""
        if path == self._plan:
            return True
        if os.path.isabs(self._folder) and path.startswith(os.path.join(self._folder, "")):
            return os.path.realpath(path) == path
        return files.inside(self.project, path) == path

    def _put(self, path: str, text: str | None) -> None:
        if not self.differs(path, text):
            return
        absolute = os.path.join(self.project, path)
        if text is None:
            disk.remove(absolute)
            return
        second = int(os.path.getmtime(absolute)) if os.path.exists(absolute) else 0
        disk.write(absolute, text.encode("utf-8", "replace"))
        # Python would go on running its byte code of a file that has kept its size and the second of its last change.
        if int(os.path.getmtime(absolute)) <= second:
            with contextlib.suppress(OSError):
                os.utime(absolute, (second + 1, second + 1))
