"""What the referee needs from a program that sits in a seat."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from rebut_referee.core.events import Launch, Usage
from rebut_referee.text import one_line


class SeatDiedError(Exception):
    """The seat gave no reply. `why` goes in the result; `detail` is only shown on the terminal."""

    def __init__(self, why: str, detail: str = "") -> None:
        super().__init__(why)
        self.why = why
        self.detail = detail


class SeatForgottenError(Exception):
    """The conversation to resume is gone, which is not the seat's fault."""


class Reply(NamedTuple):
    text: str
    compacted: bool = False
    """The conversation was cut down to a summary on the way to this reply."""
    out_of_turns: bool = False


class Speaker(Protocol):
    call: Launch
    """What the log says of the call."""
    usage: Usage
    """What the call has used so far, repairs included."""

    async def say(self, message: str) -> Reply:
        """The first message is the brief."""


class Exit(NamedTuple):
    stdout: str
    stderr: str
    """Only its end. It may hold secrets: for the terminal, never for the log."""
    failure: str
    """Empty if all went well."""

    @property
    def last_words(self) -> str:
        return one_line(self.stderr.strip().rpartition("\n")[2], 200)


RunProcess = Callable[[Sequence[str], str, str, Mapping[str, str]], Awaitable[Exit]]
"""Runs a program to its end, given its arguments, standard input, folder, and what to add to its environment."""


def failure_of(status: int | None) -> str:
    if not status:
        return ""
    return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"


def with_role(brief: str, role_prompt: str) -> str:
    """For a program that takes no system prompt of ours. The brief's heading stays first."""
    heading, _, rest = brief.partition("\n\n")
    return f"{heading}\n\n# Role\n{role_prompt}\n\n{rest}"
