"""An earlier run's independent work, as a target."""

from __future__ import annotations

import json

from rebut_referee.core.flow import Flow
from rebut_referee.core.progress import DONE
from rebut_referee.core.templates import public
from rebut_referee.errors import RefusalError
from rebut_referee.store.folders import find_run
from rebut_referee.store.log import read_ledger


def earlier_work(project: str, run: str) -> str:
    """The reports of its first step that several sealed seats did side by side, each with its author's agent id."""
    tasks = Flow(read_ledger(find_run(project, run))).tasks
    rivals = [task for task in tasks if task.step["many"] and task.step["sealed"] and "parts" not in task.step]
    blind = [task for task in rivals if task.progress.state == DONE]
    if not blind:
        raise RefusalError(f"run {run} has no round of independent reports", "`rebut runs` lists the others")
    # An agent that went on to a later round may have seen the others' work, so it is not to be resumed.
    went_on = {task.seat for task in tasks if task.earlier and task.progress.calls}
    reports = [
        {**task.progress.value, "agent": None if task.seat in went_on else task.progress.agent}
        for task in blind
        if task.step is blind[0].step
    ]
    return json.dumps(public(reports), ensure_ascii=False, indent=1)
