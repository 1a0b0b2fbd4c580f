"""What the user dismissed. It is kept apart from the runs, so that it outlives their pruning."""

from __future__ import annotations

import contextlib
import json
import os
from typing import cast

from rebut_referee.core.data import Json
from rebut_referee.core.levels import LEVELS
from rebut_referee.core.memory import same
from rebut_referee.core.records import Dismissal
from rebut_referee.core.upgrades import upgraded_dismissal
from rebut_referee.store.folders import private_folder, project_folder
from rebut_referee.store.log import DAMAGE

SHARED = ".rebut/dismissals.jsonl"
"""The team's, in the project, in the same format."""
_VERSION = 2


def read_dismissals(project: str) -> list[Dismissal]:
    with contextlib.suppress(FileNotFoundError), open(_path(project), encoding="utf-8", errors="replace") as file:
        return dismissals_in(file.read(), shared=False)
    return []


def dismissals_in(text: str, *, shared: bool) -> list[Dismissal]:
    """The newest first. A damaged line dismisses nothing."""
    found: list[Dismissal] = []
    for line in text.removeprefix("\ufeff").split("\n"):
        with contextlib.suppress(*DAMAGE):
            entry = json.loads(line)
            if entry["version"] == 1:
                entry = upgraded_dismissal(entry)
            if entry["why"] is None:
                found = [each for each in found if not same(each, entry)]
            elif _is_dismissal(entry):
                found.insert(0, cast(Dismissal, {**entry, "shared": shared}))
    return found


def add_dismissal(project: str, dismissal: Dismissal) -> None:
    _append(project, as_line(dismissal))


def remove_dismissals(project: str, like: Dismissal) -> None:
    _append(project, json.dumps({"version": _VERSION, **like, "why": None}))


def as_line(dismissal: Dismissal) -> str:
    return json.dumps({"version": _VERSION, **{name: value for name, value in dismissal.items() if name != "shared"}})


def _append(project: str, line: str) -> None:
    private_folder("projects", os.path.basename(project_folder(project)))
    with open(_path(project), "a", encoding="ascii") as file:
        # The line end comes first, so that a line cut off by a crash cannot spoil this one.
        file.write("\n" + line)


def _path(project: str) -> str:
    return os.path.join(project_folder(project), "dismissals.jsonl")


def _is_dismissal(entry: Json) -> bool:
    texts = [entry["title"], entry["side"], entry["quote"], entry["why"], *entry["around"]]
    texts += [entry["path"] or "", entry["failure"] or ""]
    has_a_place = entry["lines"] is None or [type(number) for number in entry["lines"]] == [int, int]
    is_known = entry["version"] <= _VERSION and entry["level"] in LEVELS
    return is_known and has_a_place and bool(entry["why"]) and all(isinstance(text, str) for text in texts)
