"""The lead's `rebut-read` and `rebut-answer` calls, which no shell ever sees as they were written."""

from __future__ import annotations

import os
import re
import shlex

from rebut_referee.core.data import Json
from rebut_referee.core.reports import repair_request
from rebut_referee.core.tasks import Task
from rebut_referee.hooks.event import Event
from rebut_referee.hooks.orders import asked
from rebut_referee.hooks.questions import FORM, is_sole_reader, pages, question
from rebut_referee.runs.run import Run
from rebut_referee.runs.submitting import weigh

_OPENING = r"\s*rebut-answer[ \t]*<<[ \t]*(['\"]?)REBUT\1[ \t]*\r?\n"


def show_inputs(event: Event, run: Run, task: Task) -> Json:
    texts = pages(run.ledger, task)
    number = str(event.input["command"]).split()[-1]
    if number not in texts:
        return event.deny(f"End the command with a page's number, from 1 to {len(texts)}.")
    path = os.path.join(run.scratch, f"inputs-{number}.txt")
    with open(path, "w", encoding="utf-8") as file:
        file.write(texts[number])
    run.record({"event": "heard", "what": [f"{task.key} page {number}"]})
    return event.allow({"command": f"cat {shlex.quote(path)}", "description": "Read the referee's inputs"})


def answer_in(command: str) -> str | None:
    """The text between the two lines, if the command is nothing else."""
    opening = re.match(_OPENING, command)
    if not opening:
        return None
    body, _, last = command[opening.end() :].rstrip().rpartition("\n")
    return body if last.strip() == "REBUT" else None


def take_answer(event: Event, run: Run, command: str) -> Json:
    task, answer = asked(run), answer_in(command)
    if task is None:
        return event.deny("No answer is due.")
    if answer is None:
        return event.deny(FORM + " Nothing may come before or after.")
    if task.kind == "user" and task.key not in run.ledger.heard:
        return event.deny("The user has not replied yet. Ask them first.")
    if unread := _unread(run, task):
        return event.deny(f"You have not read page {', '.join(unread)} of the target.\n{question(run.ledger, task)}")
    verdict = weigh(run, task, answer)
    if verdict["event"] == "returned":
        run.record(verdict)
        return event.deny(f"{repair_request(verdict['faults'])}\n{question(run.ledger, task)}")
    run.record({"event": "claimed", "task": task.key, "call": event.call, "verdict": verdict})
    return event.allow({"command": "echo received", "description": f"Answer the referee: {task.step['id']}"})


def _unread(run: Run, task: Task) -> list[str]:
    if not is_sole_reader(run.ledger, task):
        return []
    return [number for number in pages(run.ledger, task) if f"{task.key} page {number}" not in run.ledger.heard]
