"""What every vendor's program is asked for: one turn of a conversation, in a copy of the project."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from rebut_referee.speakers import RunProcess


class Bench(NamedTuple):
    """Where a vendor's program works, and on what."""

    binary: str
    model: str
    """Empty for the one that the user's own settings choose."""
    copy: str
    project: str
    run_process: RunProcess


class Turn(NamedTuple):
    reply: str
    session: str | None
    model: str | None
    tokens: int
    compacted: bool
    error: str
    """Why there is no reply, or ""."""


class Program(Protocol):
    async def turn(self, message: str, session: str | None) -> Turn:
        """With no session it begins a conversation."""
