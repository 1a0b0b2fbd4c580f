"""Where a command was given, and by whom."""

from __future__ import annotations

import os
from typing import NamedTuple

from rebut_referee.errors import RefusalError
from rebut_referee.project.arguments import unquoted


class NoTargetError(RefusalError):
    """Nothing was named, so a host that can ask the user should."""


class Where(NamedTuple):
    project: str
    cwd: str
    typed: bool = True
    """Whether the user wrote the arguments. Only then may they name a file that git ignores."""
    plan: str | None = None
    stdin: str | None = None

    def file_named(self, raw: str) -> str | None:
        spelt = unquoted(raw)
        names = dict.fromkeys(
            [raw, spelt, unquoted(spelt.removeprefix("@")), spelt.removeprefix("@").replace("\\ ", " ")]
        )
        paths = (
            os.path.join(base, os.path.expanduser(name))
            for name in names
            if name and "\0" not in name
            for base in (self.cwd, self.project)
        )
        return next((path for path in paths if os.path.exists(path)), None)
