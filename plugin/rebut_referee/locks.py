"""Locks between processes. A lock lasts until its file is closed, so it never outlives a process that was killed."""

from __future__ import annotations

import fcntl
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _typeshed import HasFileno

_RETRY_SECONDS = 0.005


def lock(file: HasFileno, *, shared: bool = False) -> None:
    """Waits for as long as it takes. Any number of readers may hold a shared lock at once."""
    fcntl.flock(file, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)


def try_lock(file: HasFileno, *, seconds: float = 0) -> bool:
    """False if another process still holds the lock after `seconds`."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                return False
            time.sleep(_RETRY_SECONDS)
        else:
            return True
