"""What has happened in a run: its events, folded. docs/architecture.md lists the events."""

from __future__ import annotations

from typing import Any

from rebut_referee import limits
from rebut_referee.core.data import Json

LOG_VERSION = 1
WAITING, CLAIMED, LAUNCHED, DONE, MISSING = "waiting", "claimed", "launched", "done", "missing"


class Progress:
    """How far one task has come."""

    def __init__(self) -> None:
        self.state = WAITING
        self.attempt = 0
        self.deaths = 0
        self.repairs = 0
        self.claim: Json = {}
        self.calls: list[Json] = []
        self.value: Any = None
        self.why = ""

    @property
    def in_flight(self) -> bool:
        return self.state in (CLAIMED, LAUNCHED)

    @property
    def finished(self) -> bool:
        return self.state in (DONE, MISSING)

    @property
    def agent(self) -> str | None:
        return self.calls[-1].get("agent") if self.calls and self.state in (LAUNCHED, DONE) else None

    def close_call(self, event: Json, state: str) -> None:
        if self.state == LAUNCHED:
            self.calls[-1].update(event.get("usage") or {}, ended=event["at"], state=state, repairs=self.repairs)

    def start_again(self) -> None:
        self.state, self.claim, self.repairs = WAITING, {}, 0
        self.attempt += 1


class Ledger:
    def __init__(self, events: list[Json]) -> None:
        self.opening = events[0]
        self.protocol: Json = self.opening["protocol"]
        self.target: Json = self.opening["target"]
        self.host: Json = self.opening["host"]
        self.status = "running"
        self.reason = ""
        self.clock_started: float = self.opening["at"]
        self.ending: Json = {}
        self.paused = False
        self.reminders = 0
        self.told: set[str] = set()
        self.heard: set[str] = set()
        self.journalled: set[str] = set()
        self.unreachable: set[str] = set()
        self.notes: list[str] = []
        self.changes: list[Json] | None = None
        self.writing = ""
        """The state that edits are on their way to, from the first file's write until the last is logged."""
        self._progress: dict[str, Progress] = {}
        for event in events[1:]:
            self.add(event)

    def progress(self, task: str) -> Progress:
        return self._progress.setdefault(task, Progress())

    @property
    def expiry(self) -> float:
        return float(self.clock_started + self.opening["deadline"])

    def overdue(self, now: float) -> bool:
        return now > self.expiry

    def add(self, event: Json) -> None:
        """An event about a task that has finished, or a run that has ended, changes nothing."""
        handle = getattr(self, "_on_" + event["event"])
        if "task" not in event:
            handle(event)
        elif self.status == "running" and not self.progress(event["task"]).finished:
            handle(event, self.progress(event["task"]))

    def _on_claimed(self, event: Json, progress: Progress) -> None:
        progress.state, progress.claim = CLAIMED, event

    def _on_released(self, event: Json, progress: Progress) -> None:
        progress.state, progress.why = WAITING, event["why"]

    def _on_launched(self, event: Json, progress: Progress) -> None:
        if progress.state != LAUNCHED:
            progress.calls.append({"started": event["at"], "state": "running"})
        progress.calls[-1].update({name: value for name, value in event["call"].items() if value})
        progress.state, progress.why, self.reminders = LAUNCHED, "", 0

    def _on_returned(self, _event: Json, progress: Progress) -> None:
        progress.repairs += 1

    def _on_finished(self, event: Json, progress: Progress) -> None:
        progress.close_call(event, "reported")
        progress.state, progress.value, self.reminders = DONE, event["value"], 0

    def _on_missed(self, event: Json, progress: Progress) -> None:
        progress.close_call(event, "missing")
        progress.state, progress.why = MISSING, event["why"]

    def _on_died(self, event: Json, progress: Progress) -> None:
        progress.deaths += 1
        if progress.deaths > limits.RESTARTS:
            self._on_missed(event, progress)
        else:
            self._on_interrupted(event, progress)

    def _on_interrupted(self, event: Json, progress: Progress) -> None:
        """Not the seat's fault, so it costs no restart."""
        self.unreachable.update(filter(None, [progress.agent, event.get("agent")]))
        progress.close_call(event, "died")
        progress.start_again()

    def _on_measured(self, event: Json) -> None:
        self.progress(event["of"]).calls[-1].update(event["usage"])

    def _on_told(self, event: Json) -> None:
        self.told.update(event["what"])

    def _on_heard(self, event: Json) -> None:
        self.heard.update(event["what"])

    def _on_journalled(self, event: Json) -> None:
        self.journalled.update(event["what"])

    def _on_noted(self, event: Json) -> None:
        if event["note"] not in self.notes:
            self.notes.append(event["note"])

    def _on_reminded(self, _event: Json) -> None:
        self.reminders += 1

    def _on_paused(self, _event: Json) -> None:
        self.paused = True

    def _on_resumed(self, event: Json) -> None:
        self.status, self.reason, self.ending, self.paused = "running", "", {}, False
        self.clock_started, self.reminders, self.told = event["at"], 0, set()
        self.unreachable.update(event["unreachable"])
        self.host = event["host"]

    def _on_planned(self, event: Json) -> None:
        self.changes = [{**change, "state": "planned", "why": ""} for change in event["changes"]]

    def _on_writing(self, event: Json) -> None:
        self._on_edited({"files": {path: {"state": "planned"} for path in event["paths"]}})
        self.writing = event["state"]

    def _on_edited(self, event: Json) -> None:
        self.writing = ""
        for change in self.changes or []:
            change.update(event["files"].get(change["path"], {}))

    def _on_ended(self, event: Json) -> None:
        if self.status == "running":
            self.status, self.reason, self.ending = event["status"], event["why"], event
