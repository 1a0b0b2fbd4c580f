"""Put a run's edits on disk, or take them back. Each write is logged before it starts, so a crash can be mended."""

from __future__ import annotations

from collections.abc import Callable

from rebut_referee.core import statuses
from rebut_referee.core.events import Event, Fate
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.records import Edit, EditState
from rebut_referee.project.writer import Swaps, Writer


class Landing:
    def __init__(self, ledger: Ledger, record: Callable[[Event], None]) -> None:
        self.writer = Writer(ledger.opening["project"], ledger.target)
        self._ledger = ledger
        self._record = record

    def write(self, edits: list[Edit], state: EditState) -> str:
        """Bring the edits to a state, or leave them as they are and say why."""
        swaps = self._swaps(edits, state)
        if why := self.writer.objection(swaps):
            return why
        as_they_were: dict[str, Fate] = {edit["path"]: {"state": edit["state"], "why": edit["why"]} for edit in edits}
        self._record({"event": "writing", "paths": list(swaps), "state": state})
        if why := self.writer.swap(swaps):
            self._record({"event": "edited", "files": as_they_were})
        else:
            self.mark(edits, state)
        return why

    def mend(self, state: EditState) -> None:
        """Finish the writing that a crash cut off. If that cannot be done, take out what can be told to be ours."""
        edits = self._ledger.edits("planned")
        for edit in edits:
            self.writer.tidy(edit["path"])
        if why := self.writer.swap(self._swaps(edits, state)):
            for edit in edits:
                self.writer.swap(self._swaps([edit], "undone"))
            self.mark(edits, "kept", f"the writing was cut off, and {why}; check it against the diff")
        else:
            self.mark(edits, state)

    def patch(self) -> str:
        """Make the write that was logged last, or finish it after a crash. If it cannot be made whole, says why."""
        write = self._ledger.writes.pending
        assert write
        swaps: Swaps = {path: (swap["before"], swap["after"]) for path, swap in write["files"].items()}
        for path in swaps:
            self.writer.tidy(path)
        if why := self.writer.swap(swaps):
            for path, (before, after) in swaps.items():
                self.writer.swap({path: (after, before)})
        made = [write, *self._ledger.writes.of(write["finding"])]
        self.writer.remove_empty([folder for each in made for folder in each["folders"]])
        self._record({"event": "patched", "why": why})
        return why

    def mark(self, edits: list[Edit], state: EditState, why: str = "") -> None:
        if state == "undone":
            self.writer.remove_empty([folder for each in self._ledger.writes.standing for folder in each["folders"]])
        self._record({"event": "edited", "files": {edit["path"]: {"state": state, "why": why} for edit in edits}})

    def show_running(self) -> None:
        """Set the target's status, if it is still as the run found it."""
        for path, resting in self.at_rest().items():
            if self._ledger.changes is None:
                self.writer.tidy(path)
                self.writer.swap({path: (resting, self._ledger.target["text"])})

    def at_rest(self) -> dict[str, str | None]:
        """The target's text while the run is paused or stopped, if the run keeps a status in it."""
        original, target = self._ledger.opening["original"], self._ledger.target
        return {target["path"]: original} if original is not None and target["path"] else {}

    def restore_status(self) -> None:
        original, target = self._ledger.opening["original"], self._ledger.target
        if original is not None and target["path"]:
            protocol = self._ledger.protocol
            self.writer.revise(target["path"], lambda text: statuses.restored(protocol, text, original, target["text"]))

    def _swaps(self, edits: list[Edit], state: EditState) -> Swaps:
        if state == "undone":
            return {edit["path"]: (edit["after"], self._original(edit)) for edit in edits}
        return {edit["path"]: (self._starting_point(edit), edit["after"]) for edit in edits}

    def _original(self, edit: Edit) -> str | None:
        """The file before the run touched it, which is before its status was set."""
        original = self._ledger.opening["original"]
        if original is not None and edit["path"] == self._ledger.target["path"]:
            return original
        return edit["before"]

    def _starting_point(self, edit: Edit) -> str | None:
        """It has the running status only while the run is open."""
        target = self._ledger.target
        if edit["path"] == target["path"] and not self.writer.differs(edit["path"], target["text"]):
            return target["text"]
        return self._original(edit)
