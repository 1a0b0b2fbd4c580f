"""What the benchmarks share. Times are compared within one run, so a figure means the same on any machine."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

PYTHON = sys.executable
"""The interpreter itself: a `python3` on PATH may be a shim that takes longer to start than Python does."""


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    limit: float

    @property
    def holds(self) -> bool:
        return self.value <= self.limit

    def __str__(self) -> str:
        return f"{'ok  ' if self.holds else 'OVER'} {self.name}: {self.value:.2f} {self.unit} (at most {self.limit:g})"


class Command(NamedTuple):
    arguments: Sequence[str | Path]
    cwd: Path | None = None
    stdin: bytes = b""
    env: Mapping[str, str] | None = None
    status: int = 0
    before: Callable[[], None] = lambda: None
    """Puts back what the command changes. It is not timed."""

    def run(self) -> bytes:
        """Its output. Any other exit status is an error, since a command that fails is often fast."""
        done = subprocess.run(
            self.arguments, cwd=self.cwd, input=self.stdin, env=self.env, capture_output=True, check=False
        )
        if done.returncode != self.status:
            raise RuntimeError(f"{self.arguments} exited with {done.returncode}: {done.stderr!r}")
        return done.stdout


BARE_PYTHON = Command([PYTHON, "-c", "pass"])

# A child's peak starts from its parent's size, so a small go-between starts the command and reports on it.
_REPORT_PEAK = """
import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
sys.exit(os.waitstatus_to_exitcode(status))
"""


def median_seconds(commands: Sequence[Command], rounds: int = 41) -> list[float]:
    """The commands take turns, so that a busy moment slows them all. A first round warms the caches."""
    times = [[_seconds(command) for command in commands] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*times[1:], strict=True)]


def time_ratio(command: Command, baseline: Command = BARE_PYTHON, rounds: int = 41) -> float:
    measured, base = median_seconds([command, baseline], rounds)
    return measured / base


def peak_megabytes(command: Command) -> float:
    watched = command._replace(arguments=[PYTHON, "-S", "-c", _REPORT_PEAK, *command.arguments])
    command.before()
    return int(watched.run()) / 1e6


def _seconds(command: Command) -> float:
    command.before()
    start = time.perf_counter()
    command.run()
    return time.perf_counter() - start
