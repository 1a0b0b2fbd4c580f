"""In Claude Code, see one task through on another vendor's program. The report goes to the log, not to the lead."""

from __future__ import annotations

import asyncio
import contextlib
import os
import signal
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from subprocess import PIPE

from rebut_referee.core.progress import CLAIMED
from rebut_referee.core.tasks import Executor, Task
from rebut_referee.runs.attending import Attendant
from rebut_referee.runs.run import Run
from rebut_referee.speakers import Exit, failure_of
from rebut_referee.store.log import read_ledger
from rebut_referee.text import one_line
from rebut_referee.vendors import ROLE_FILE
from rebut_referee.vendors.seat import VendorSeat

_LOOK_EVERY_SECONDS = 1
_GRACE_SECONDS = 2


def main(folder: str, ticket: str) -> int | str:
    with Run(folder) as run:
        task = next((task for task in run.flow.unfinished if task.ticket == ticket), None)
        if not (run.running and task and task.executor is Executor.VENDOR and task.progress.state == CLAIMED):
            return "[rebut] That is not an open ticket."
        role_prompt = Path(run.scratch, ROLE_FILE.format(ticket)).read_text(encoding="utf-8")
        attendant = Attendant(run, task, VendorSeat(run, task, role_prompt, _run_process), _tell)
    with contextlib.suppress(asyncio.CancelledError):
        asyncio.run(_attend_while_wanted(folder, task, attendant))
    return 0


async def _attend_while_wanted(folder: str, task: Task, attendant: Attendant) -> None:
    job = asyncio.ensure_future(attendant.attend())
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, job.cancel)
    while not job.done():
        await asyncio.wait([job], timeout=_LOOK_EVERY_SECONDS)
        ledger = read_ledger(folder)
        if ledger.ending or ledger.overdue(time.time()) or ledger.progress(task.key).attempt != task.progress.attempt:
            job.cancel()
            break
    await job


async def _run_process(arguments: Sequence[str], stdin: str, cwd: str, env: Mapping[str, str]) -> Exit:
    """The program stays in our process group, so whatever Claude Code does to stop this call reaches it too."""
    process = await asyncio.create_subprocess_exec(
        *arguments, stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=cwd, env={**os.environ, **env}
    )
    try:
        stdout, stderr = await process.communicate(stdin.encode("utf-8", "replace"))
    except asyncio.CancelledError:
        await _stop(process)
        raise
    return Exit(stdout.decode("utf-8", "replace"), stderr.decode("utf-8", "replace"), failure_of(process.returncode))


async def _stop(process: asyncio.subprocess.Process) -> None:
    with contextlib.suppress(ProcessLookupError):
        process.terminate()
        try:
            await asyncio.wait_for(process.wait(), _GRACE_SECONDS)
        except asyncio.TimeoutError:
            process.kill()


def _tell(task: Task, what: str) -> None:
    print(one_line(f"[rebut] {task.seat} {what}"), flush=True)
