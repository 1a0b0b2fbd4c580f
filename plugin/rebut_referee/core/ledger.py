"""What has happened in a run: its events, folded."""

from __future__ import annotations

from typing import cast

from rebut_referee.core.events import BuildEvent, Edited, Ended, Event, Opening, Resumed, RunEvent, TaskEvent
from rebut_referee.core.progress import Progress
from rebut_referee.core.protocol import is_follow_up
from rebut_referee.core.records import Edit, EditState, Status
from rebut_referee.core.writes import Writes

_OF_BUILDING = ("patching", "patched", "refrozen", "copied", "inspected")


class Ledger:
    def __init__(self, opening: Opening) -> None:
        self.opening = opening
        self.protocol = opening["protocol"]
        self.target = opening["target"]
        self.parent = opening["parent"]
        self.host = opening["host"]
        self.clock_started = opening["at"]
        self.ending: Ended | None = None
        self.paused = False
        self.reminders = 0
        self.told: set[str] = set()
        self.heard: set[str] = set()
        self.journalled: set[str] = set()
        self.unreachable: set[str] = set()
        self.refused_models: set[str] = set()
        self.reopened: dict[str, None] = {}
        """The tasks that a resume set back to their start, in order."""
        self.notes: list[str] = []
        self.dismissed: dict[str, str | None] = {}
        self.changes: list[Edit] | None = None
        self.writing: EditState | None = None
        """The state that edits are on their way to, from the first file's write until the last is logged."""
        self.writes = Writes()
        self.copies: list[str] = []
        self.copy_is_current = False
        self.inspected: set[str] = set()
        self.harm: list[str] = []
        """What writing seats did to the user's work."""
        self._progress: dict[str, Progress] = {}

    def progress(self, task: str) -> Progress:
        if task not in self._progress:
            self._progress[task] = Progress()
        return self._progress[task]

    @property
    def status(self) -> Status:
        return self.ending["status"] if self.ending else "running"

    @property
    def reason(self) -> str:
        return self.ending["why"] if self.ending else ""

    @property
    def is_final(self) -> bool:
        return self.ending is not None and (self.ending["final"] or self.writes.are_undone)

    @property
    def is_follow_up(self) -> bool:
        return self.parent is not None and is_follow_up(self.protocol)

    @property
    def expiry(self) -> float:
        return self.clock_started + self.opening["deadline"]

    def overdue(self, now: float) -> bool:
        return now > self.expiry

    def edits(self, *states: EditState) -> list[Edit]:
        """With no state named, all of them."""
        every = [*self.writes.edits, *(self.changes or [])]
        return [edit for edit in every if edit["state"] in states or not states]

    def add(self, event: Event) -> None:
        if event["event"] == "planned":
            self.changes = [edit.copy() for edit in event["changes"]]
        elif event["event"] == "writing":
            self.writing = event["state"]
            for edit in self.edits():
                if edit["path"] in event["paths"]:
                    edit["state"] = "planned"
        elif event["event"] == "edited":
            self._edited(event)
        elif event["event"] in _OF_BUILDING:
            self._add_to_building(cast(BuildEvent, event))
        elif "task" in event:
            self._add_to_task(event)  # type: ignore[arg-type]
        else:
            self._add_to_run(cast(RunEvent, event))

    def _add_to_task(self, event: TaskEvent) -> None:
        """An event about a task that has finished, or a run that has ended, changes nothing."""
        progress = self.progress(event["task"])
        if self.ending or progress.finished:
            return
        if event["event"] == "died" or event["event"] == "interrupted":
            self.unreachable.update(filter(None, [progress.agent, event.get("agent")]))
        if event["event"] == "interrupted" and "refused_model" in event:
            self.refused_models.add(event["refused_model"])
        if event["event"] in ("launched", "finished"):
            self.reminders = 0
        progress.add(event)

    def _add_to_run(self, event: RunEvent) -> None:
        if event["event"] == "told":
            self.told.update(event["what"])
        elif event["event"] == "heard":
            self.heard.update(event["what"])
        elif event["event"] == "journalled":
            self.journalled.update(event["what"])
        elif event["event"] == "measured":
            self.progress(event["of"]).calls[-1].measure(event["usage"])
        elif event["event"] == "noted":
            self.notes = list(dict.fromkeys([*self.notes, event["note"]]))
        elif event["event"] == "dismissed":
            self.dismissed[event["finding"]] = event["why"]
        elif event["event"] == "reminded":
            self.reminders += 1
        elif event["event"] == "paused":
            self.paused = True
        elif event["event"] == "resumed":
            self._resumed(event)
        elif event["event"] == "ended":
            self.ending = self.ending or event
        else:
            raise ValueError(f"unknown event {event['event']}")

    def _add_to_building(self, event: BuildEvent) -> None:
        if event["event"] == "patching":
            self.writes.pending = event
        elif event["event"] == "patched":
            self.writes.settle(written=not event["why"])
        elif event["event"] == "refrozen":
            self.target, self.parent = event["target"], event["parent"]
            self.opening = {**self.opening, "target": self.target, "parent": self.parent}
        elif event["event"] == "copied":
            self.copies.append(event["folder"])
            self.copy_is_current = True
        else:
            self.inspected.update(event["turns"])
            self.harm = list(dict.fromkeys([*self.harm, *event["harm"]]))

    def _resumed(self, event: Resumed) -> None:
        self.copy_is_current = False
        self.ending, self.paused, self.reminders, self.told = None, False, 0, set()
        self.clock_started, self.host = event["at"], event["host"]
        self.unreachable.update(event["unreachable"])
        self.refused_models.clear()
        for task, findings in event["again"].items():
            self.progress(task).reopen(findings)
            self.reopened[task] = None

    def _edited(self, event: Edited) -> None:
        self.writing = None
        for edit in self.edits():
            if fate := event["files"].get(edit["path"]):
                edit["state"], edit["why"] = fate["state"], fate["why"]
