"""Run a seat's program: its output is bounded, and nothing that it started outlives it."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from subprocess import PIPE
from typing import cast

import psutil

from rebut.headless.families import family_of, guarded, kill
from rebut_referee.speakers import Exit, failure_of

STDOUT_BYTES = 4_000_000
STDERR_BYTES = 50_000_000
_STDERR_KEPT = 2000
_GRACE_SECONDS = 1


async def run_process(
    arguments: Sequence[str], stdin: str, cwd: str, env: Mapping[str, str], stdout_bytes: int = STDOUT_BYTES
) -> Exit:
    """`env` is added to our own environment."""
    env = {**os.environ, **env}
    # In a session of its own, Ctrl-C reaches only us, and its orphans can still be found.
    transport, output = await asyncio.get_running_loop().subprocess_exec(
        lambda: _Output(stdout_bytes),
        *arguments,
        stdin=PIPE,
        stdout=PIPE,
        stderr=PIPE,
        cwd=cwd,
        env=env,
        start_new_session=True,
    )
    try:
        with guarded(transport.get_pid()):
            feed = cast("asyncio.WriteTransport", transport.get_pipe_transport(0))
            feed.write(stdin.encode("utf-8", "replace"))
            feed.write_eof()
            await output.over.wait()
    finally:
        await _stop_all(transport, output)
    failure = output.flood or failure_of(transport.get_returncode())
    return Exit(output.stdout.decode("utf-8", "replace"), output.stderr.decode("utf-8", "replace"), failure)


class _Output(asyncio.SubprocessProtocol):
    def __init__(self, stdout_bytes: int) -> None:
        self.stdout, self.stderr = bytearray(), b""
        self.flood = ""
        self.over, self.closed = asyncio.Event(), asyncio.Event()
        self._sizes = {1: 0, 2: 0}
        self._limits = {1: stdout_bytes, 2: STDERR_BYTES}

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._sizes[fd] += len(data)
        if self._sizes[fd] > (limit := self._limits[fd]):
            self.flood = f"printed more than {limit:,} bytes"
            self.over.set()
        elif fd == 1:
            self.stdout += data
        else:
            self.stderr = (self.stderr + data)[-_STDERR_KEPT:]

    def process_exited(self) -> None:
        self.over.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()


async def _stop_all(transport: asyncio.SubprocessTransport, output: _Output) -> None:
    """Ask first, so that a program can tidy up. The kill comes even if this wait is cancelled."""
    family = family_of(transport.get_pid())
    try:
        for process in family:
            with suppress(psutil.Error):
                process.terminate()
        await _closing(output)
    finally:
        kill(family | family_of(transport.get_pid()))
        await _closing(output)
        transport.close()


async def _closing(output: _Output) -> None:
    with suppress(asyncio.TimeoutError):
        await asyncio.wait_for(output.closed.wait(), _GRACE_SECONDS)
