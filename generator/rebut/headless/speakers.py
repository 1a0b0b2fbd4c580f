"""What the runner needs from whatever sits in a seat."""

from typing import Protocol

from rebut_referee.core.data import Json


class SeatDiedError(Exception):
    """The seat gave no reply. `why` goes in the result; `detail` is only shown on the terminal."""

    def __init__(self, why: str, detail: str = "") -> None:
        super().__init__(why)
        self.why, self.detail = why, detail


class SeatForgottenError(Exception):
    """The conversation to resume is gone, which is not the seat's fault."""


class HaltError(Exception):
    """No seat can go on until the user acts. The run ends incomplete, and can be resumed."""


class Speaker(Protocol):
    call: Json
    """What the log says of the call when it starts."""
    usage: Json
    """What the call has used so far, repairs included."""

    async def report(self) -> str: ...

    async def mend(self, request: str) -> str: ...
