"""One run's log: a JSON event on each line, appended under a lock."""

from __future__ import annotations

import json
import os

from rebut_referee import limits
from rebut_referee.core.events import LOG_VERSION, Event, Opening
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.upgrades import upgraded_event, upgraded_opening
from rebut_referee.errors import RefusalError
from rebut_referee.locks import lock

DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
"""What reading a stored record raises when it is not as we wrote it."""


class Log:
    """Open and locked from `with` to its end."""

    def __init__(self, folder: str, *, writing: bool = True) -> None:
        self.folder = folder
        self._path = os.path.join(folder, "log.jsonl")
        self._writing = writing
        self._intact = 0

    def __enter__(self) -> Log:
        self._file = open(self._path, "r+b" if self._writing else "rb", buffering=0)
        lock(self._file, shared=not self._writing)
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def begin(self, opening: Opening) -> None:
        """A log exists only with its first event whole."""
        descriptor = os.open(self._path + ".new", os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        with open(descriptor, "wb") as file:
            file.write(_line(opening))
        os.replace(self._path + ".new", self._path)

    def replay(self) -> Ledger:
        """A last line with no line end was cut off by a crash, and never happened. Other damage ends the run."""
        if os.fstat(self._file.fileno()).st_size > limits.LOG_BYTES:
            raise RefusalError(f"the run's log is larger than {limits.LOG_BYTES:,} bytes", "start a new run")
        content = self._file.read()
        self._intact = content.rfind(b"\n") + 1
        lines = content.split(b"\n")[:-1]
        ledger = self._opened(lines)
        is_old = ledger.opening["version"] < LOG_VERSION
        for number, line in enumerate(lines[1:], start=2):
            try:
                event = json.loads(line)
                ledger.add(upgraded_event(event) if is_old else event)
            except DAMAGE:
                self._give_up(ledger, f"its log is damaged at line {number}")
                break
        return ledger

    def append(self, event: Event) -> None:
        if not self._writing:
            return  # A damaged log is left as it is.
        line = _line(event)
        self._file.truncate(self._intact)
        if os.pwrite(self._file.fileno(), line, self._intact) < len(line):
            raise OSError("the disk is full")
        self._intact += len(line)

    def _opened(self, lines: list[bytes]) -> Ledger:
        run = os.path.basename(self.folder)
        try:
            opening = json.loads(lines[0])
            if opening["version"] > LOG_VERSION:
                raise RefusalError(f"run {run} was recorded by a newer rebut", "upgrade rebut")
            return Ledger(upgraded_opening(opening) if opening["version"] < LOG_VERSION else opening)
        except DAMAGE:
            raise RefusalError(f"the log of run {run} is damaged at line 1", "start a new run") from None

    def _give_up(self, ledger: Ledger, why: str) -> None:
        ledger.ending, ledger.writing, self._writing = None, None, False
        at = ledger.clock_started
        ledger.add({"event": "ended", "at": at, "status": "incomplete", "why": why, "changed": [], "final": True})


def read_ledger(folder: str) -> Ledger:
    with Log(folder, writing=False) as log:
        return log.replay()


def _line(event: Opening | Event) -> bytes:
    return json.dumps(event, separators=(",", ":")).encode("ascii") + b"\n"
