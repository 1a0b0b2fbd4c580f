"""What the referee has written into the project between a run's steps: its events, folded."""

from __future__ import annotations

from rebut_referee.core.events import Patching, Swap
from rebut_referee.core.records import Edit


class Writes:
    def __init__(self) -> None:
        self.pending: Patching | None = None
        """Logged, and not known to be on disk."""
        self.done: dict[str, Patching] = {}
        """By their tasks."""
        self.standing: list[Patching] = []
        self.edits: list[Edit] = []
        """What the standing ones amount to."""

    @property
    def are_undone(self) -> bool:
        return any(edit["state"] != "applied" for edit in self.edits)

    def of(self, finding: str, purpose: str | None = None) -> list[Patching]:
        return [each for each in self.standing if each["finding"] == finding and purpose in (None, each["purpose"])]

    def settle(self, *, written: bool) -> None:
        write, self.pending = self.pending, None
        if write is None or not written:
            return
        self.done[write["by"]] = write
        self.standing = after(self.standing, write)
        self.edits = [
            _edit(path, swap) for path, swap in joined(self.standing).items() if swap["before"] != swap["after"]
        ]


def after(standing: list[Patching], write: Patching) -> list[Patching]:
    if write["purpose"] == "removal":
        return [each for each in standing if each["finding"] != write["finding"]]
    return [*standing, write]


def joined(writes: list[Patching]) -> dict[str, Swap]:
    """Each file, from before the first of them to after the last."""
    swaps: dict[str, Swap] = {}
    for write in writes:
        for path, swap in write["files"].items():
            swaps[path] = {"before": swaps.get(path, swap)["before"], "after": swap["after"]}
    return swaps


def _edit(path: str, swap: Swap) -> Edit:
    return {
        "path": path,
        "before": swap["before"],
        "after": swap["after"] or "",
        "patches": {},
        "held": False,
        "created": swap["before"] is None,
        "state": "applied",
        "why": "",
    }
