"""Which run a Claude Code session has open.

The marker is named for the session and for the install that opened the run. So launch.sh can tell without Python
that there is nothing to do, and where rebut is installed twice only one copy hears each event.
"""

from __future__ import annotations

import contextlib
import json
import os
import re

from rebut_referee.core.data import Json
from rebut_referee.errors import RefusalError
from rebut_referee.locks import lock
from rebut_referee.store.folders import private_folder, state_folder

LAYOUTS = ("plugin", "project", "user")
_MARKER_VERSION = 1


class Session:
    def __init__(self, identity: str, layout: str) -> None:
        if not re.fullmatch(r"[\w-]{1,100}", identity, re.ASCII):
            raise RefusalError("the hook event has no usable session id")
        self.identity = identity
        self.layout = layout

    def marker(self) -> Json:
        """`run`, a run's folder; or `awaiting`, a command whose target the user has been asked for; or nothing."""
        return self.note(self.layout)

    def open_run(self) -> str | None:
        """Whichever install opened it."""
        return next(filter(None, (self.note(layout).get("run") for layout in LAYOUTS)), None)

    def last_run(self) -> str | None:
        return self.open_run() or self.note("last").get("run")

    def mark(self, **marker: str) -> None:
        self.close()
        self.keep_note(self.layout, marker)

    def note(self, name: str) -> Json:
        try:
            with open(self._path(name), encoding="ascii") as file:
                return dict(json.load(file))
        except (OSError, ValueError, TypeError):
            return {}

    def keep_note(self, name: str, note: Json) -> None:
        private_folder("sessions")
        path = self._path(name)
        with open(f"{path}.{os.getpid()}", "w", encoding="ascii") as file:
            json.dump({"version": _MARKER_VERSION, **note}, file)
        os.replace(file.name, path)

    def close(self) -> None:
        for layout in LAYOUTS:
            with contextlib.suppress(FileNotFoundError):
                os.replace(self._path(layout), self._path("last"))

    def is_first_to_hear(self, what: str, now: float) -> bool:
        """For the events that reach every install, run or no run."""
        private_folder("sessions")
        with open(self._path(what), "a+", encoding="ascii") as file:
            lock(file)
            file.seek(0)
            if file.read() not in ("", self.layout) and now - os.fstat(file.fileno()).st_mtime < 10:
                return False
            file.truncate(0)
            file.write(self.layout)
            return True

    def _path(self, suffix: str) -> str:
        return os.path.join(state_folder(), "sessions", f"{self.identity}.{suffix}")
