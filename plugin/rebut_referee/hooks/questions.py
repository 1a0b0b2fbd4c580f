"""Steps that the lead answers: the question, and the pages of its inputs if they are long."""

from __future__ import annotations

import codecs

from rebut_referee.core.contracts import contract
from rebut_referee.core.exhibits import exhibit
from rebut_referee.core.inputs import inputs
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.summary import ROOM
from rebut_referee.core.target_exhibit import target_exhibit
from rebut_referee.core.tasks import Task
from rebut_referee.hooks.orders import order
from rebut_referee.text import one_line

FORM = "Reply with one Bash call: the line rebut-answer <<'REBUT', the JSON object, the line REBUT."
# Claude Code cuts a command's output of over 30,000 bytes.
_PAGE_BYTES = 25_000
_REPLIED = " The user has now spoken: answer from their words, or ask again if those do not settle it."


def question(ledger: Ledger, task: Task) -> str:
    head = f"ANSWER {task.step['id']}\n{task.step['goal']}"
    if task.kind == "user":
        head += _REPLIED if task.key in ledger.heard else " Ask the user, and answer only after they reply."
    material = _material(ledger, task)
    if numbers := list(pages(ledger, task)):
        reads = [order("Bash", {"command": f"rebut-read ticket {task.ticket} {number}"}) for number in numbers]
        material = "\n".join(["First read its inputs:", *reads])
    return "\n".join(filter(None, [head, material, _form(task)]))


def pages(ledger: Ledger, task: Task) -> dict[str, str]:
    """By their numbers. There are none if the inputs fit in the question."""
    material = _material(ledger, task)
    if len(task.step["goal"]) + len(material) + len(_form(task)) <= ROOM:
        return {}
    data = material.encode()
    cuts = (data[start : start + _PAGE_BYTES] for start in range(0, len(data), _PAGE_BYTES))
    texts = enumerate(codecs.iterdecode(cuts, "utf-8"), start=1)
    # A page may start inside a quoted line, so it is marked as quoted too.
    return {str(number): f"> {text}" if number > 1 else text for number, text in texts}


def is_sole_reader(ledger: Ledger, task: Task) -> bool:
    """Whether the run may rest on the lead's reading of the target, because no seat is sure to be shown it."""
    steps = ledger.protocol["steps"]
    sure = [step for step in steps if step["kind"] == "seat" and "when" not in step and "examines" not in step]
    return bool(task.view) and not any(step["sees_target"] for step in sure)


def _form(task: Task) -> str:
    return f'{contract(task.step["returns"], task.scope)}\n{FORM} If you cannot answer, send {{"blocked": "why"}}.'


def _material(ledger: Ledger, task: Task) -> str:
    parts = [exhibit(label, value) for label, value in inputs(task)]
    target = ledger.target
    if task.step["sees_target"]:
        is_on_disk = target["kind"] in ("file", "files", "plan", "change")
        if is_on_disk and not is_sole_reader(ledger, task):
            parts.insert(0, f"Read the target first: {one_line(', '.join(target['paths']))}")
        else:
            parts.insert(0, target_exhibit(target, task.view))
    return "\n".join(filter(None, parts))
