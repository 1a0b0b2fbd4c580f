"""A seat's processes. Run as a program, it kills those of the seat whose runner has died."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

# The pipe closes however the runner dies, and until then the guard costs only a shell.
_AWAIT_THE_RUNNER = 'read -r _; exec "$@"'


def family_of(leader: int) -> set[psutil.Process]:
    """A process group is too little: `timeout`, for one, starts another."""
    family = set()
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if os.getsid(pid) == leader:
                member = psutil.Process(pid)
                family.update([member, *member.children(recursive=True)])
    return family


def kill(family: set[psutil.Process]) -> None:
    for process in family:
        with suppress(psutil.Error):
            process.kill()


@contextmanager
def guarded(leader: int) -> Iterator[None]:
    """If this process is killed within the block, the leader's family is too."""
    with subprocess.Popen(
        ["/bin/sh", "-c", _AWAIT_THE_RUNNER, "sh", sys.executable, "-m", __name__, str(leader)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",  # Python would import from the project.
        start_new_session=True,
    ) as guard:
        try:
            yield
        finally:
            guard.kill()


if __name__ == "__main__":
    kill(family_of(int(sys.argv[1])))
