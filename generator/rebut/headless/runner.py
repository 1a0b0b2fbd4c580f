"""Drive an open run to its end: start each seat as soon as it is due, and log what comes of it."""

import asyncio
import signal

from rebut.headless.budget import Budget
from rebut.headless.progress import Progress
from rebut.headless.seating import Seating
from rebut.headless.speakers import HaltError, SeatDiedError, SeatForgottenError, Speaker
from rebut_referee.core.events import Event
from rebut_referee.core.progress import DONE
from rebut_referee.core.reports import repair_request
from rebut_referee.core.tasks import Task
from rebut_referee.runs.advance import advance, end
from rebut_referee.runs.run import Run
from rebut_referee.runs.submitting import submit

_TICK_SECONDS = 0.5


def drive(folder: str, seating: Seating, budget: Budget, progress: Progress) -> None:
    asyncio.run(_Runner(folder, seating, budget, progress).to_the_end())


class _Runner:
    """The log is locked only between awaits, so `rebut show` can read it meanwhile."""

    def __init__(self, folder: str, seating: Seating, budget: Budget, progress: Progress) -> None:
        self._folder, self._seating, self._budget, self._progress = folder, seating, budget, progress
        self._working: dict[asyncio.Task[None], tuple[Task, Speaker]] = {}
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
                speaker = self._seating.speaker(run, task, self._budget)
                run.record({"event": "launched", "task": task.key, "call": speaker.call})
                self._progress.event(task, "resumed" if speaker.call.get("resumed") else "started")
                self._working[asyncio.create_task(self._attend(task, speaker))] = task, speaker
            return run.running

    async def _wait(self) -> None:
        """Until a seat is done, or it is time to look again at the signals, the deadline and the log."""
        self._progress.waiting([task.seat for task, _ in self._working.values()], self._budget.spent)
        done, _ = await asyncio.wait(self._working, timeout=_TICK_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        for job in done:
            job.result()
            del self._working[job]

    async def _attend(self, task: Task, speaker: Speaker) -> None:
        try:
            reply = await speaker.report()
            while faults := self._submit(task, speaker, reply):
                reply = await speaker.mend(repair_request(faults))
        except SeatDiedError as death:
            self._record({"event": "died", "task": task.key, "usage": speaker.usage, "why": death.why})
            self._progress.event(task, ": ".join(filter(None, ["failed", death.why, death.detail])))
        except SeatForgottenError:
            self._record({"event": "interrupted", "task": task.key, "usage": speaker.usage})
            self._progress.event(task, "could not be resumed")
        except HaltError as halt:
            self._record({"event": "interrupted", "task": task.key, "usage": speaker.usage})
            self._halt = str(halt)

    def _submit(self, task: Task, speaker: Speaker, reply: str) -> list[str]:
        with Run(self._folder) as run:
            now = task._replace(progress=run.ledger.progress(task.key))
            faults = submit(run, now, reply, speaker.usage)
        if faults:
            self._progress.event(task, f"was sent back: {faults[0]}")
        elif now.progress.finished:
            self._progress.event(task, "reported" if now.progress.state == DONE else f"is missing: {now.progress.why}")
        return faults

    def _record(self, event: Event) -> None:
        with Run(self._folder) as run:
            run.record(event)

    async def _stop_seats(self) -> None:
        for job in self._working:
            job.cancel()
        await asyncio.gather(*self._working, return_exceptions=True)
        with Run(self._folder) as run:
            for task, speaker in self._working.values():
                run.record({"event": "measured", "of": task.key, "usage": speaker.usage})
