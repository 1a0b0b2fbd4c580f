"""What a run's seats ran on, when, and at what cost."""

from __future__ import annotations

from rebut_referee.core.flow import Flow
from rebut_referee.core.progress import Call
from rebut_referee.core.records import ShownCall, ShownSeat
from rebut_referee.core.tasks import Task


def calls_of(flow: Flow) -> list[ShownCall]:
    calls = [_call(task, call, flow.ledger.opening["at"]) for task in flow.tasks for call in task.progress.calls]
    models: dict[str, str | None] = {}
    for call in calls:
        # A host names the model only when it starts an agent.
        if call["resumed"] and not call["model"]:
            call["model"] = models.get(call["seat"])
        models[call["seat"]] = call["model"]
    return calls


def seats_of(calls: list[ShownCall]) -> list[ShownSeat]:
    by_seat: dict[str, list[ShownCall]] = {}
    for call in calls:
        by_seat.setdefault(call["seat"], []).append(call)
    return [_seat(own) for own in by_seat.values()]


def fidelity_notes(flow: Flow) -> list[str]:
    notes = []
    for task in flow.tasks:
        for call in task.progress.calls:
            if call.program:
                notes.append(f"{task.seat} ran on `{call.program}`; rebut cannot vouch that it is read-only.")
            elif task.continues and not call.resumed:
                notes.append(
                    f"{task.seat} could not be resumed. A replacement was given its earlier work: lower fidelity."
                )
            if call.compacted:
                notes.append(f"The conversation of {task.seat} was compacted, so it may have lost its brief.")
    return list(dict.fromkeys(notes))


def _call(task: Task, call: Call, opened: float) -> ShownCall:
    return {
        "step": task.step["id"],
        "seat": task.seat,
        "round": task.round or None,
        "role": task.role,
        "state": call.state,
        "model": call.model,
        "program": call.program,
        "vendor": call.vendor,
        "tokens": call.tokens,
        "cost": call.cost,
        "repairs": call.repairs,
        "resumed": call.resumed,
        "start": round(call.started - opened, 3),
        "end": None if call.ended is None else round(call.ended - opened, 3),
    }


def _seat(calls: list[ShownCall]) -> ShownSeat:
    # A call with tokens names the model that answered; one without, only the model that was asked for.
    answered = [call for call in calls if call["tokens"] is not None and call["model"]] or calls
    return {
        "seat": calls[0]["seat"],
        "role": calls[0]["role"],
        "vendor": calls[-1]["vendor"],
        "ran_on": list(dict.fromkeys(filter(None, map(_ran_on, answered)))),
        "calls": len(calls),
        "tokens": _total([call["tokens"] for call in calls]),
        "cost": _total([call["cost"] for call in calls]),
    }


def _ran_on(call: ShownCall) -> str:
    return call["program"] or " ".join(filter(None, [call["vendor"], call["model"]]))


def _total(amounts: list[float | None]) -> float | None:
    known = [amount for amount in amounts if amount is not None]
    return round(sum(known), 6) if known else None
