"""An open, locked run. Hosts tell it what happened and ask it what is due."""

from __future__ import annotations

import errno
import os
import time

from rebut_referee import limits
from rebut_referee.core.events import Event
from rebut_referee.core.flow import Flow
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.progress import WAITING, Call
from rebut_referee.core.tasks import Task
from rebut_referee.runs.landing import Landing
from rebut_referee.store.log import Log

_CHANGE_THE_FLOW = ("finished", "returned", "missed", "died", "resumed", "refrozen")


class UnloggedError(OSError):
    def __init__(self, error: OSError, event: Event) -> None:
        # A write that was only cut short has no number.
        super().__init__(error.errno or errno.ENOSPC, error.strerror or str(error))
        self.event = event


class Run:
    """Use it in a `with`, and briefly: other hooks wait for its lock."""

    ledger: Ledger

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self._log = Log(folder)
        self._flow: Flow | None = None

    def __enter__(self) -> Run:
        self._log.__enter__()
        try:
            self.ledger = self._log.replay()
            if self.ledger.writing:
                self.landing.mend(self.ledger.writing)
            if self.ledger.writes.pending:
                self.landing.patch()
        except BaseException:
            self._log.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._log.__exit__()

    @property
    def project(self) -> str:
        return self.ledger.opening["project"]

    @property
    def running(self) -> bool:
        return self.ledger.ending is None

    @property
    def flow(self) -> Flow:
        self._flow = self._flow or Flow(self.ledger)
        return self._flow

    @property
    def landing(self) -> Landing:
        return Landing(self.ledger, self.record)

    @property
    def scratch(self) -> str:
        folder = os.path.join(self.folder, "scratch")
        os.makedirs(folder, mode=0o700, exist_ok=True)
        return folder

    def record(self, event: Event) -> None:
        event["at"] = time.time()
        try:
            self._log.append(event)
        except OSError as error:
            raise UnloggedError(error, event) from error
        self.ledger.add(event)
        if event["event"] in _CHANGE_THE_FLOW:
            self._flow = None

    def note(self, note: str) -> None:
        self.record({"event": "noted", "note": note})

    def tell(self, *what: str) -> None:
        """Remember that something has been said, so that it is said once."""
        self.record({"event": "told", "what": list(what)})

    def due(self) -> list[Task]:
        """The tasks that someone should start now."""
        if not self.running:
            return []
        unfinished = self.flow.unfinished
        free = limits.SEATS_AT_ONCE - sum(task.progress.in_flight for task in unfinished)
        return [task for task in unfinished if task.progress.state == WAITING][: max(0, free)]

    def model_for(self, task: Task, default: str | None = None) -> str | None:
        """None leaves the choice to the host."""
        model = default
        if task.casting:
            model = self.ledger.opening["models"].get(task.casting["role"]) or task.casting["model"] or default
        return None if model in self.ledger.refused_models else model

    def conversation(self, task: Task) -> list[Call]:
        """The calls that a task's seat is to go on from.

        Only this run's count: an agent's id can come from a report, and so could name any of the user's conversations.
        """
        agent = task.agent_to_resume(self.ledger.unreachable)
        return [call for each in self.flow.tasks for call in each.progress.calls if agent and call.agent == agent]
