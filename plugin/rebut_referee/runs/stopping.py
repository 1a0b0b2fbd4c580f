"""End a run that the referee cannot carry on, even when its log cannot be written."""

from __future__ import annotations

import contextlib
import errno
import time

from rebut_referee.core.events import Event
from rebut_referee.core.ledger import Ledger
from rebut_referee.errors import RefusalError
from rebut_referee.runs.run import Run, UnloggedError
from rebut_referee.store.log import read_ledger

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def cause_of(error: Exception) -> str:
    if isinstance(error, RefusalError):
        return error.message
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return "the disk is full"
    return f"{type(error).__name__}: {error}"


def stop(folder: str, error: Exception, why: str) -> Ledger:
    """The run as far as it came, with a report that did not reach the log. It can be resumed from what did."""
    last: list[Event] = []
    if isinstance(error, UnloggedError) and error.event["event"] == "finished":
        last.append(error.event)
    now = time.time()
    last.append({"event": "ended", "at": now, "status": "incomplete", "why": why, "changed": [], "final": False})
    ledger = read_ledger(folder)
    for event in last:
        ledger.add(event)
        with contextlib.suppress(OSError), Run(folder) as run:
            run.record(event)
    return ledger
