"""What a run's seats ran on, when, and at what cost."""

from __future__ import annotations

from rebut_referee.core.data import Json
from rebut_referee.core.flow import Flow
from rebut_referee.core.tasks import Task


def calls_of(flow: Flow) -> list[Json]:
    calls = [_call(task, call, flow.ledger.opening["at"]) for task in flow.tasks for call in task.progress.calls]
    models: dict[str, str | None] = {}
    for call in calls:
        # A host names the model only when it starts an agent.
        if call["resumed"] and not call["model"]:
            call["model"] = models.get(call["seat"])
        models[call["seat"]] = call["model"]
    return calls


def seats_of(calls: list[Json]) -> list[Json]:
    names = dict.fromkeys(call["seat"] for call in calls)
    return [_seat([call for call in calls if call["seat"] == name]) for name in names]


def fidelity_notes(flow: Flow) -> list[str]:
    notes = []
    for task in flow.tasks:
        for call in task.progress.calls:
            if "program" in call:
                notes.append(f"{task.seat} ran on `{call['program']}`; rebut cannot vouch that it is read-only.")
            elif task.continues and not call.get("resumed"):
                notes.append(
                    f"{task.seat} could not be resumed. A replacement was given its earlier work: lower fidelity."
                )
    return list(dict.fromkeys(notes))


def _call(task: Task, call: Json, opened: float) -> Json:
    return {
        "step": task.step["id"],
        "seat": task.seat,
        "round": task.round or None,
        "role": task.casting.get("role"),
        **{name: call.get(name) for name in ("state", "model", "program", "tokens", "cost")},
        "repairs": call.get("repairs", 0),
        "resumed": call.get("resumed", False),
        "start": round(call["started"] - opened, 3),
        "end": round(call["ended"] - opened, 3) if "ended" in call else None,
    }


def _seat(calls: list[Json]) -> Json:
    # A call with tokens names the model that answered; one without, only the model that was asked for.
    answered = [call for call in calls if call["tokens"] is not None and call["model"]] or calls
    return {
        "seat": calls[0]["seat"],
        "role": calls[0]["role"],
        "ran_on": list(dict.fromkeys(filter(None, (call["program"] or call["model"] for call in answered)))),
        "calls": len(calls),
        **{name: _total([call[name] for call in calls]) for name in ("tokens", "cost")},
    }


def _total(amounts: list[float | None]) -> float | None:
    known = [amount for amount in amounts if amount is not None]
    return round(sum(known), 6) if known else None
