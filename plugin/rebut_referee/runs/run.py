"""An open, locked run. Hosts tell it what happened and ask it what is due."""

from __future__ import annotations

import os
import time
from typing import Any

from rebut_referee.core.data import Json
from rebut_referee.core.flow import Flow
from rebut_referee.core.ledger import WAITING, Ledger
from rebut_referee.core.tasks import Task
from rebut_referee.store.log import Log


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
                from rebut_referee.runs.editing import mend

                mend(self, self.ledger.writing)
        except BaseException:
            self._log.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._log.__exit__()

    @property
    def project(self) -> str:
        return str(self.ledger.opening["project"])

    @property
    def running(self) -> bool:
        return self.ledger.status == "running"

    @property
    def flow(self) -> Flow:
        self._flow = self._flow or Flow(self.ledger)
        return self._flow

    def record(self, event: str, task: Task | None = None, **facts: Any) -> None:
        entry = {"event": event, "at": time.time(), **({"task": task.key} if task else {}), **facts}
        self._log.append(entry)
        self.ledger.add(entry)
        if event in ("finished", "missed", "died"):
            self._flow = None

    def due(self) -> list[Task]:
        """The tasks that someone should start now."""
        return [task for task in self.flow.unfinished if task.progress.state == WAITING] if self.running else []

    def model_for(self, task: Task) -> str | None:
        model: str | None = self.ledger.opening["models"].get(task.casting.get("role")) or task.casting.get("model")
        return model

    def weigh(self, task: Task, reply: str) -> Json:
        """The event that a reply amounts to, not yet recorded."""
        from rebut_referee.core.evidence import Sources
        from rebut_referee.core.exhibits import inputs
        from rebut_referee.core.reports import weigh_reply
        from rebut_referee.core.templates import spoken
        from rebut_referee.project.files import read_cited

        target = self.ledger.target
        shown = [] if task.step["sees_target"] else [spoken(value) for _, value in inputs(task)]
        unnamed = "\n".join(filter(None, [target["text"], *shown]))
        return weigh_reply(
            task, reply, Sources(target, self.project, lambda path: read_cited(self.project, path), unnamed)
        )

    def submit(self, task: Task, reply: str, usage: Json | None = None) -> list[str]:
        """Record a reply. Returns the faults to send back, if it gets another try."""
        event = self.weigh(task, reply)
        self.record(task=task, usage=usage, **event)
        return list(event.get("faults", []))

    @property
    def scratch(self) -> str:
        folder = os.path.join(self.folder, "scratch")
        os.makedirs(folder, mode=0o700, exist_ok=True)
        return folder
