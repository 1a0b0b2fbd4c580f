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
from rebut_referee.store.folders import project_folder
from rebut_referee.store.log import DAMAGE

_VERSION = 2


def read_dismissals(project: str) -> list[Dismissal]:
    """The newest first. A damaged line dismisses nothing."""
    found: list[Dismissal] = []
    with contextlib.suppress(FileNotFoundError), open(_path(project), "rb") as file:
        for line in file:
            with contextlib.suppress(*DAMAGE):
                entry = json.loads(line)
                if entry["version"] == 1:
                    entry = upgraded_dismissal(entry)
                if entry["why"] is None:
                    found = [each for each in found if not same(each, entry)]
                elif _is_dismissal(entry):
                    found.insert(0, cast(Dismissal, entry))
    return found


def add_dismissal(project: str, dismissal: Dismissal) -> None:
    _append(project, dict(dismissal))


def remove_dismissals(project: str, like: Dismissal) -> None:
    _append(project, {**like, "why": None})


def _append(project: str, entry: Json) -> None:
    with open(_path(project), "a", encoding="ascii") as file:
        # The line end comes first, so that a line cut off by a crash cannot spoil this one.
        file.write("\n" + json.dumps({"version": _VERSION, **entry}))


def _path(project: str) -> str:
    return os.path.join(project_folder(project), "dismissals.jsonl")


def _is_dismissal(entry: Json) -> bool:
    texts = [entry["title"], entry["side"], entry["quote"], entry["why"], entry["path"] or "", *entry["around"]]
    has_a_place = entry["lines"] is None or [type(number) for number in entry["lines"]] == [int, int]
    is_known = entry["version"] <= _VERSION and entry["level"] in LEVELS
    return is_known and has_a_place and all(isinstance(text, str) for text in texts)
