"""The steps that the referee carries out itself."""

from __future__ import annotations

import os

from rebut_referee import limits
from rebut_referee.core.data import Json
from rebut_referee.core.expressions import evaluate
from rebut_referee.core.operations import field, items
from rebut_referee.core.tasks import Task
from rebut_referee.project import tree
from rebut_referee.project.skills import look_up
from rebut_referee.runs import trials
from rebut_referee.runs.mending import freeze_again
from rebut_referee.runs.run import Run


def carry_out(run: Run, task: Task) -> Json:
    if task.kind == "snapshot":
        return _snapshot(run, task)
    if task.kind == "write":
        return trials.write(run, task)
    if task.kind == "weigh":
        return trials.weigh(run, task)
    if task.kind == "freeze":
        return freeze_again(run)
    return look_up(run.project, items(evaluate(task.step["skills"], task.scope)))


def _snapshot(run: Run, task: Task) -> Json:
    settings = task.step["snapshot"]
    watched = _watched(task)
    present = [path for path in watched if os.path.lexists(os.path.join(run.project, path))]
    taken = tree.snapshot(run.project, run.scratch, watched)
    seen: tree.Comparison = {"changed": [], "diff": ""}
    if "since" in settings and (earlier := field(task.scope.get(settings["since"]), "tree")):
        own_journal = f"{run.ledger.opening['journal']}/journal.jsonl"
        seen = tree.compare(run.project, run.scratch, earlier, taken, apart_from=own_journal)
    return {
        "tree": taken,
        "present": present,
        "absent": [path for path in watched if path not in present],
        "changed": seen["changed"],
        "diff": seen["diff"],
        "harm": run.ledger.harm,
    }


def _watched(task: Task) -> list[str]:
    settings = task.step["snapshot"]
    if "watch" not in settings:
        return []
    paths = [str(path) for path in items(evaluate(settings["watch"], task.scope))[: limits.LIST_ITEMS]]
    return [path for path in paths if not os.path.isabs(path) and ".." not in path.split("/")]
