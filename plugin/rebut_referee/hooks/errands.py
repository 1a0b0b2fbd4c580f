"""Programs that a target needs, such as `gh`. The lead runs each as a Bash call, under the user's permissions."""

from __future__ import annotations

import json
import shlex
from typing import NamedTuple

from rebut_referee.core.data import Json
from rebut_referee.hooks.event import Event
from rebut_referee.hooks.orders import order

_TIMEOUT_MS = 600_000


class ErrandError(Exception):
    """A command has yet to run. Its text is the only argument."""


class Request(NamedTuple):
    """A command of ours, which is read again from the start after each errand."""

    name: str
    raw: str
    typed: bool
    printed: dict[str, str]
    """What each errand so far has printed."""

    def call(self, command: tuple[str, ...]) -> str:
        line = shlex.join(command)
        if line not in self.printed:
            raise ErrandError(line)
        return self.printed[line]


def send_on_errand(event: Event, request: Request, command: str) -> Json:
    event.session.mark(errand=command, request=json.dumps(request))
    call = order("Bash", {"command": command, "description": "Get the pull request", "timeout": _TIMEOUT_MS})
    return event.tell(f"[rebut] Orders:\n{call}\nRun exactly that, and nothing else. The review starts after it.")


def request_in(marker: Json) -> Request:
    return Request(*json.loads(marker["request"]))
