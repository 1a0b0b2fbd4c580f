"""Put a run's changes on disk, or say why not."""

from __future__ import annotations

import contextlib
import os

from rebut_referee.core.data import Json
from rebut_referee.errors import RefusalError
from rebut_referee.markdown.front_matter import get_field, set_field
from rebut_referee.project import disk, files

Swaps = dict[str, "tuple[str | None, str | None]"]
"""For each path, the text that it should have now and the one that it is to get. None is no file."""


class Writer:
    def __init__(self, project: str, target: Json) -> None:
        self.project = project
        self._plan = target["path"] if target["kind"] == "plan" else None

    def current(self, path: str) -> str | None:
        """None if there is no such file. Raises RefusalError if it is not ours to touch, or no longer text."""
        if path != self._plan and files.inside(self.project, path) != path:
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
            if path == self._plan or files.inside(self.project, path) == path:
                disk.remove_leftovers(os.path.join(self.project, path))

    def set_status(self, path: str, wanted: str, only_from: str | None = None) -> None:
        self.tidy(path)  # Setting a status is not logged, so nothing else mends it.
        with contextlib.suppress(RefusalError):
            text = self.current(path)
            if text is not None and only_from in (None, get_field(text, "status")):
                self.swap({path: (text, set_field(text, "status", wanted))})

    def _put(self, path: str, text: str | None) -> None:
        if not self.differs(path, text):
            return
        if text is None:
            disk.remove(os.path.join(self.project, path))
        else:
            disk.write(os.path.join(self.project, path), text.encode("utf-8", "replace"))
