"""Steps that the lead answers: the question, and the `rebut-answer` call that no shell ever sees."""

from __future__ import annotations

import codecs
import os
import re
import shlex

from rebut_referee.core.contracts import contract
from rebut_referee.core.data import Json
from rebut_referee.core.exhibits import exhibit, inputs, target_exhibit
from rebut_referee.core.reports import repair_request
from rebut_referee.core.tasks import Task
from rebut_referee.hooks.event import Event
from rebut_referee.hooks.orders import asked, order
from rebut_referee.runs.run import Run
from rebut_referee.text import one_line

# Claude Code cuts context of over 10,000 characters down to a preview.
_ROOM = 8000
# And a command's output of over 30,000 bytes.
_PAGE_BYTES = 25_000
_OPENING = r"\s*rebut-answer[ \t]*<<[ \t]*(['\"]?)REBUT\1[ \t]*\r?\n"
_REPLIED = " The user has now spoken: answer from their words, or ask again if those do not settle it."
_FORM = "Reply with one Bash call: the line rebut-answer <<'REBUT', the JSON object, the line REBUT."


def question(run: Run, task: Task) -> str:
    head = f"ANSWER {task.step['id']}\n{task.step['goal']}"
    if task.kind == "user":
        head += _REPLIED if task.key in run.ledger.heard else " Ask the user, and answer only after they reply."
    tail = f'{contract(task.step["returns"], task.scope)}\n{_FORM} If you cannot answer, send {{"blocked": "why"}}.'
    material = _material(run, task)
    if len(head) + len(material) + len(tail) > _ROOM:
        commands = (f"rebut-read ticket {task.ticket} {number}" for number in range(1, len(_pages(material)) + 1))
        material = "\n".join(["First read its inputs:", *(order("Bash", {"command": each}) for each in commands)])
    return "\n".join(filter(None, [head, material, tail]))


def show_inputs(event: Event, run: Run, task: Task) -> Json:
    pages = {str(number): page for number, page in enumerate(_pages(_material(run, task)), start=1)}
    number = str(event.input["command"]).split()[-1]
    if number not in pages:
        return event.deny(f"End the command with a page's number, from 1 to {len(pages)}.")
    path = os.path.join(run.scratch, f"inputs-{number}.txt")
    with open(path, "w", encoding="utf-8") as file:
        file.write(pages[number])
    return event.allow({"command": f"cat {shlex.quote(path)}", "description": "Read the referee's inputs"})


def answer_in(command: str) -> str | None:
    """The text between the two lines, if the command is nothing else."""
    opening = re.match(_OPENING, command)
    body, _, last = command[opening.end() :].rstrip().rpartition("\n") if opening else ("", "", "")
    return body if last.strip() == "REBUT" else None


def take_answer(event: Event, run: Run, command: str) -> Json:
    task, answer = asked(run), answer_in(command)
    if task is None:
        return event.deny("No answer is due.")
    if answer is None:
        return event.deny(_FORM + " Nothing may come before or after.")
    if task.kind == "user" and task.key not in run.ledger.heard:
        return event.deny("The user has not replied yet. Ask them first.")
    verdict = run.weigh(task, answer)
    if verdict["event"] == "returned":
        run.record(task=task, **verdict)
        return event.deny(f"{repair_request(verdict['faults'])}\n{question(run, task)}")
    run.record("claimed", task, call=event.call, verdict=verdict)
    return event.allow({"command": "echo received", "description": f"Answer the referee: {task.step['id']}"})


def _pages(material: str) -> list[str]:
    """A page may start inside a quoted line, so it is marked as quoted too."""
    data = material.encode()
    pages = codecs.iterdecode(
        (data[start : start + _PAGE_BYTES] for start in range(0, len(data), _PAGE_BYTES)), "utf-8"
    )
    return [f"> {page}" if number else page for number, page in enumerate(pages)]


def _material(run: Run, task: Task) -> str:
    parts = [exhibit(label, value) for label, value in inputs(task)]
    target = run.ledger.target
    if task.step["sees_target"] and target["kind"] in ("file", "files", "plan", "change"):
        parts.insert(0, f"Read the target first: {one_line(', '.join(target['paths']))}")
    elif task.step["sees_target"]:
        parts.insert(0, target_exhibit(target))
    return "\n".join(filter(None, parts))
