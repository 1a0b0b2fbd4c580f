"""Drive an open run to its end: start each seat as soon as it is due, and log what comes of it."""

import asyncio
import signal
from contextlib import suppress

from rebut.headless.budget import Budget, HaltError
from rebut.headless.checking import run_check
from rebut.headless.progress import Progress
from rebut.headless.seating import Seating, with_memory
from rebut_referee.core.expressions import evaluate
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.tasks import Task
from rebut_referee.runs.advance import advance, end
from rebut_referee.runs.attending import Attendant
from rebut_referee.runs.run import Run
from rebut_referee.runs.stopping import cause_of, stop
from rebut_referee.store.log import read_ledger

_TICK_SECONDS = 0.5


def drive(folder: str, seating: Seating, budget: Budget, progress: Progress) -> Ledger:
    try:
        asyncio.run(_Runner(folder, seating, budget, progress).to_the_end())
    except OSError as error:
        return stop(folder, error, cause_of(error))
    return read_ledger(folder)


class _Runner:
    """The log is locked only between awaits, so `rebut show` can read it meanwhile."""

    def __init__(self, folder: str, seating: Seating, budget: Budget, progress: Progress) -> None:
        self._folder, self._seating, self._budget, self._progress = folder, seating, budget, progress
        self._working: dict[asyncio.Task[None], Attendant] = {}
        self._checks: set[asyncio.Task[None]] = set()
        self._halt = ""

    async def to_the_end(self) -> None:
        self._halt_on_signals()
        try:
            while self._start_what_is_due():
                await self._wait()
        finally:
            await self._stop_seats()
            self._progress.clear()
        with Run(self._folder) as run:
            if run.ledger.status == "complete":
                for name in self._seating.unused(run.flow):
                    run.note(f"--seat {name} was not used: no such seat was called.")

    def _halt_on_signals(self) -> None:
        under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        for number in (signal.SIGINT, signal.SIGTERM, *[signal.SIGHUP] * (not under_nohup)):
            asyncio.get_running_loop().add_signal_handler(number, setattr, self, "_halt", "it was interrupted")

    def _start_what_is_due(self) -> bool:
        """Says whether the run goes on."""
        with Run(self._folder) as run:
            advance(run)
            if why := self._halt or (run.due() and self._budget.objection):
                end(run, "incomplete", why)
            for task in run.due():
                self._start(run, with_memory(task, run.flow))
            return run.running

    def _start(self, run: Run, task: Task) -> None:
        if task.kind == "check":
            run.record({"event": "claimed", "task": task.key, "call": "check"})
            self._checks.add(asyncio.create_task(self._check(task, run.project)))
            return
        attendant = Attendant(run, task, self._seating.speaker(run, task, self._budget), self._progress.event)
        self._working[asyncio.create_task(self._attend(attendant))] = attendant

    async def _wait(self) -> None:
        """Until a seat is done, or it is time to look again at the signals, the deadline and the log."""
        seats = [each.task.seat for each in self._working.values()]
        self._progress.waiting(seats + ["the check"] * len(self._checks), self._budget.spent)
        done, _ = await asyncio.wait(self._jobs(), timeout=_TICK_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        for job in done:
            job.result()
            self._working.pop(job, None)
            self._checks.discard(job)

    def _jobs(self) -> list[asyncio.Task[None]]:
        return [*self._working, *self._checks]

    async def _check(self, task: Task, project: str) -> None:
        result = await run_check(str(evaluate(task.step["check"], task.scope)), project)
        with Run(self._folder) as run:
            run.record({"event": "finished", "task": task.key, "value": dict(result)})
        self._progress.event(task._replace(seat="the check"), result["summary"])

    async def _attend(self, attendant: Attendant) -> None:
        try:
            await attendant.attend()
        except HaltError as halt:
            with Run(self._folder) as run:
                run.record({"event": "interrupted", "task": attendant.task.key, "usage": attendant.speaker.usage})
            self._halt = str(halt)

    async def _stop_seats(self) -> None:
        for job in self._jobs():
            job.cancel()
        await asyncio.gather(*self._jobs(), return_exceptions=True)
        with suppress(OSError), Run(self._folder) as run:  # A full disk may be why they were stopped.
            for attendant in self._working.values():
                run.record({"event": "measured", "of": attendant.task.key, "usage": attendant.speaker.usage})
