"""Where a command was given, and by whom."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import NamedTuple

from rebut_referee.errors import RefusalError
from rebut_referee.project.arguments import unquoted


class NoTargetError(RefusalError):
    """Nothing was named, so a host that can ask the user should."""


def _no_programs(command: tuple[str, ...]) -> str:
    raise RefusalError(f"{command[0]} cannot be run from here", "name a branch or a range instead")


class Where(NamedTuple):
    project: str
    cwd: str
    typed: bool = True
    """Whether the user wrote the arguments. Only then may they name a file that git ignores."""
    plan: str | None = None
    stdin: str | None = None
    plan_mode: bool = False
    can_ask: bool = False
    """Whether the user is there to be asked for a target."""
    call: Callable[[tuple[str, ...]], str] = _no_programs
    """What a program such as `gh` prints. The host has it run, once, with the user's own rights."""
    installed: Callable[[], dict[str, str]] = dict
    """The SHA-256 of each file that this rebut would install in the project."""

    @property
    def start(self) -> str:
        """The folder from which globs and missing files are read."""
        return self.cwd if f"{self.cwd}/".startswith(f"{self.project}/") else self.project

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
