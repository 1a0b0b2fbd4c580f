"""Say how a run is going: a line for each event and, on a terminal, a last line that is kept up to date."""

import os
import time
from contextlib import suppress
from typing import TextIO

from rebut.reports.logs import inert
from rebut_referee.core.tasks import Task
from rebut_referee.text import one_line

_ERASE_LINE = "\r\x1b[K"


class Progress:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._live = stream.isatty() and os.environ.get("TERM") != "dumb"
        self._started = time.monotonic()

    def say(self, line: str) -> None:
        self._write(f"{_ERASE_LINE * self._live}{inert(one_line(line))}\n")

    def event(self, task: Task, what: str) -> None:
        self.say(f"{self._clock()} {task.seat} ({task.step['id']}) {what}")

    def waiting(self, seats: list[str], spent: float) -> None:
        if self._live:
            line = f"{self._clock()} {f'${spent:.2f} spent, ' if spent else ''}waiting for {', '.join(seats)}"
            self._write(_ERASE_LINE + one_line(line, self._width() - 1))

    def clear(self) -> None:
        self._write(_ERASE_LINE * self._live)

    def _clock(self) -> str:
        minutes, seconds = divmod(int(time.monotonic() - self._started), 60)
        return f"[{minutes}:{seconds:02}]"

    def _width(self) -> int:
        with suppress(OSError):
            return os.get_terminal_size(self._stream.fileno()).columns or 80
        return 80

    def _write(self, text: str) -> None:
        # A terminal that has closed must not keep the run from ending in good order.
        with suppress(OSError):
            self._stream.write(text)
            self._stream.flush()
