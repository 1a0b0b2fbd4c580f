"""Put one task to a program, and log what comes of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rebut_referee.api_errors import ApiError
from rebut_referee.core.progress import DONE, LAUNCHED
from rebut_referee.core.tasks import Task
from rebut_referee.runs import setbacks
from rebut_referee.runs.run import Run
from rebut_referee.runs.submitting import submit
from rebut_referee.speakers import Reply, SeatDiedError, SeatForgottenError, Speaker


class _UnwantedError(Exception):
    """The run has ended, or has started the task afresh."""


class Attendant:
    """Making one logs the launch. Afterwards the log is locked only between awaits, so others can use it meanwhile."""

    def __init__(self, run: Run, task: Task, speaker: Speaker, tell: Callable[[Task, str], None]) -> None:
        self.task = task
        self.speaker = speaker
        self._folder = run.folder
        self._ticket = task.ticket
        self._tell = tell
        resumed = speaker.call.get("resumed", False)
        self._first_message = setbacks.first_message(run, task, resumed=resumed)
        run.record({"event": "launched", "task": task.key, "call": speaker.call})
        tell(task, "resumed" if resumed else "started")

    async def attend(self) -> None:
        message = self._first_message
        try:
            while message:
                message = await self._exchange(message)
        except _UnwantedError:
            return

    async def _exchange(self, message: str) -> str:
        """Returns what to say next, if anything."""
        speaker = self.speaker
        try:
            return self._take(await speaker.say(message))
        except ApiError as error:
            with self._current() as (run, task):
                setbacks.record_api_error(run, task, error, speaker.usage)
            self._tell(task, f"failed: {error}")
        except SeatDiedError as death:
            with self._current() as (run, task):
                run.record({"event": "died", "task": task.key, "usage": speaker.usage, "why": death.why})
            self._tell(task, ": ".join(filter(None, ["failed", death.why, death.detail])))
        except SeatForgottenError:
            with self._current() as (run, task):
                run.record({"event": "interrupted", "task": task.key, "usage": speaker.usage})
            self._tell(task, "could not be resumed")
        return ""

    def _take(self, reply: Reply) -> str:
        with self._current() as (run, task):
            if self.speaker.call.get("agent") != task.progress.agent:  # Some programs name their own conversation.
                run.record({"event": "launched", "task": task.key, "call": self.speaker.call})
            if reply.compacted:
                setbacks.record_compaction(run, task)
            if reply.out_of_turns:
                setbacks.record_exhaustion(run, task, self.speaker.usage)
                self._tell(task, "ran out of turns")
                return ""
            request = submit(run, task, reply.text, self.speaker.usage)
        if request:
            self._tell(task, f"was sent back: {task.progress.faults[0]}")
        else:
            self._tell(task, "reported" if task.progress.state == DONE else f"is missing: {task.progress.why}")
        return request

    @contextmanager
    def _current(self) -> Iterator[tuple[Run, Task]]:
        with Run(self._folder) as run:
            task = self.task._replace(progress=run.ledger.progress(self.task.key))
            if not run.running or task.ticket != self._ticket or task.progress.state != LAUNCHED:
                raise _UnwantedError
            yield run, task
