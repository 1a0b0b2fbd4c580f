"""One run's log: a JSON event on each line, appended under a lock."""

from __future__ import annotations

import json
import os
from typing import BinaryIO, NamedTuple

from rebut_referee import limits
from rebut_referee.core.events import LOG_VERSION, Event, Opening
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.upgrades import upgraded_event, upgraded_opening
from rebut_referee.errors import RefusalError
from rebut_referee.locks import lock

DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
"""What reading a stored record raises when it is not as we wrote it."""
_SEPARATORS = (",", ":")
_WORTH_KEEPING_BYTES = 1_000_000


class _First(NamedTuple):
    opening: Opening
    end: int


_kept: dict[tuple[str, int], _First] = {}
"""The latest large first event, by its file. It never changes, and `rebut run` opens its log for every report."""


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
        with open(descriptor, "w", encoding="ascii") as file:
            json.dump(opening, file, separators=_SEPARATORS)  # Piece by piece, since a target may be large.
            file.write("\n")
        os.replace(self._path + ".new", self._path)
        self._keep(_First(opening, os.path.getsize(self._path)))

    def replay(self) -> Ledger:
        """A last line with no line end was cut off by a crash, and never happened. Other damage ends the run."""
        if os.fstat(self._file.fileno()).st_size > limits.LOG_BYTES:
            raise RefusalError(f"the run's log is larger than {limits.LOG_BYTES:,} bytes", "start a new run")
        with open(self._file.fileno(), "rb", closefd=False) as file:
            ledger = self._opened(file)
            start, content = file.tell(), file.read()
        self._intact = start + content.rfind(b"\n") + 1
        is_old = ledger.opening["version"] < LOG_VERSION
        for number, line in enumerate(content.split(b"\n")[:-1], start=2):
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

    def _opened(self, file: BinaryIO) -> Ledger:
        """Leaves the file at its second line."""
        if first := _kept.get((self._path, os.stat(self._path).st_ino)):
            file.seek(first.end)
            return Ledger(first.opening.copy())
        run = os.path.basename(self.folder)
        try:
            line = file.readline().decode("utf-8")
            opening = json.loads(line if line.endswith("\n") else "")
            if opening["version"] > LOG_VERSION:
                raise RefusalError(f"run {run} was recorded by a newer rebut", "upgrade rebut")
            ledger = Ledger(upgraded_opening(opening) if opening["version"] < LOG_VERSION else opening)
        except DAMAGE:
            raise RefusalError(f"the log of run {run} is damaged at line 1", "start a new run") from None
        self._keep(_First(ledger.opening.copy(), file.tell()))
        return ledger

    def _keep(self, first: _First) -> None:
        if first.end > _WORTH_KEEPING_BYTES:
            _kept.clear()
            _kept[self._path, os.stat(self._path).st_ino] = first

    def _give_up(self, ledger: Ledger, why: str) -> None:
        ledger.ending, ledger.writing, self._writing = None, None, False
        at = ledger.clock_started
        ledger.add({"event": "ended", "at": at, "status": "incomplete", "why": why, "changed": [], "final": True})


def read_ledger(folder: str) -> Ledger:
    with Log(folder, writing=False) as log:
        return log.replay()


def _line(event: Event) -> bytes:
    return json.dumps(event, separators=_SEPARATORS).encode("ascii") + b"\n"
