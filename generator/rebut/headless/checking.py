"""Run a check. The user typed it on this very command line, so nobody is asked."""

import asyncio
import os
import shutil
import tempfile

from rebut.headless.processes import run_process
from rebut_referee import limits
from rebut_referee.core.checks import Check, check_result, strict

_OUTPUT_READ = 30_000


async def run_check(command: str, project: str) -> Check:
    with tempfile.NamedTemporaryFile(prefix="rebut-check-") as log:
        script = '"$0" -c "$1" </dev/null >>"$2" 2>&1; echo $?'
        bash = shutil.which("bash") or "/bin/bash"
        process = run_process([bash, "-c", script, bash, strict(command), log.name], "", project, {})
        try:
            printed = (await asyncio.wait_for(process, limits.CHECK_SECONDS)).stdout.strip()
        except asyncio.TimeoutError:
            printed = None
        log.seek(max(0, os.fstat(log.fileno()).st_size - _OUTPUT_READ))
        output = log.read(_OUTPUT_READ).decode("utf-8", "replace")
    status = int(printed) if printed and printed.isdigit() else None
    return check_result(command, output, status, finished=printed is not None)
