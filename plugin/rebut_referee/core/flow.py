"""Walk a protocol's steps over the ledger, to find what each has yielded and which tasks exist."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from rebut_referee.core.data import LEAD, Json
from rebut_referee.core.expressions import SEED, evaluate, holds, scopes
from rebut_referee.core.ledger import DONE, MISSING, Ledger
from rebut_referee.core.tasks import Task
from rebut_referee.core.templates import fill

SEAT_NAME = r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}"


class Standing(NamedTuple):
    """What a step passes on to the steps that read it, besides its value."""

    pending: bool = False
    lost: bool = False
    missing: tuple[str, ...] = ()

    @property
    def ready(self) -> bool:
        return not (self.pending or self.lost)

    @staticmethod
    def joined(parts: list[Standing]) -> Standing:
        missing = dict.fromkeys(seat for part in parts for seat in part.missing)
        return Standing(any(part.pending for part in parts), any(part.lost for part in parts), tuple(missing))


class Raised(NamedTuple):
    """An item that the referee numbered."""

    item: Json
    task: Task


class Flow:
    """Steps come sorted so that each follows what it reads. One that cannot run yet has the value None."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.tasks: list[Task] = []
        self.raised: list[Raised] = []
        self.stopped = ""
        self._counts: dict[str, int] = {}
        self.scope = opening_scope(ledger.opening)
        self._walk(ledger.protocol["steps"], self.scope, Standing(), 0)

    @property
    def unfinished(self) -> list[Task]:
        return [task for task in self.tasks if not task.progress.finished]

    def _walk(self, steps: list[Json], scope: Json, start: Standing, turn: int) -> Standing:
        standings: dict[str, Standing] = {}
        for step in steps:
            before = Standing.joined([start, *(standings[name] for name in step["needs"])])
            scope[step["name"]], standings[step["id"]] = self._step(step, scope, before, turn)
        return Standing.joined([start, *standings.values()])

    def _step(self, step: Json, scope: Json, before: Standing, turn: int) -> tuple[Any, Standing]:
        inner = {**scope, "missing": list(before.missing)}
        if step["kind"] == "let":
            # Computed even from unfinished steps, so that a run that ends early still shows its findings.
            return _let(step, inner) if holds(step.get("when"), inner) else None, before
        if not before.ready or not holds(step.get("when"), inner):
            return None, before
        if step["kind"] == "repeat":
            return self._repeat(step, scope, before)
        if step["kind"] == "stop":
            return self._stop(fill(step["stop"], inner), before)
        places = self._places(step, inner)
        if len(places) > step.get("max", len(places)):
            return self._stop(f"step {step['id']} needs {len(places)} seats, and may have {step['max']}", before)
        return self._gather(step, places, before, turn)

    def _stop(self, why: str, before: Standing) -> tuple[None, Standing]:
        self.stopped = self.stopped or why
        return None, before._replace(lost=True)

    def _repeat(self, step: Json, scope: Json, before: Standing) -> tuple[Json, Standing]:
        rounds: list[Json] = []
        names = [inner["name"] for inner in step["steps"]]
        standing = before
        for turn in range(1, step["repeat"] + 1):
            inner = {**scope, "round": turn, "previous": rounds[-1] if rounds else None}
            inner[step["name"]] = {"rounds": list(rounds)}
            standing = self._walk(step["steps"], inner, standing, turn)
            rounds.append({name: inner[name] for name in names})
            if not standing.ready or evaluate(step["until"], inner):
                break
        scope.update(rounds[-1])
        return {"rounds": rounds}, standing

    def _places(self, step: Json, scope: Json) -> list[tuple[str, str, Json]]:
        """Who sits: each one's name, the declared seat it is cast from, and its scope."""
        if "for" not in step:
            return [(seat, seat, {**scope, "seat": seat}) for seat in step.get("seats", [LEAD])]
        declared = step["seats"][0]
        taken = {LEAD, *self.ledger.protocol["seats"]} - {declared}
        places = []
        for number, inner in enumerate(scopes(step, scope), start=1):
            name = evaluate(step["seat_name"], inner) if "seat_name" in step else None
            if not isinstance(name, str) or not re.fullmatch(SEAT_NAME, name):
                name = f"{declared}-{number}"
            while name in taken:
                name += f"-{number}"
            taken.add(name)
            places.append((name, declared, {**inner, "seat": name}))
        return places

    def _gather(
        self, step: Json, places: list[tuple[str, str, Json]], before: Standing, turn: int
    ) -> tuple[Any, Standing]:
        # A seat that went missing is not asked again.
        tasks = [self._task(step, *place, turn) for place in places if place[0] not in before.missing]
        values = [self._value(task) for task in tasks if task.progress.state == DONE]
        pending = not all(task.progress.finished for task in tasks)
        missing = tuple(task.seat for task in tasks if task.progress.state == MISSING)
        standing = Standing(pending, bool(places) and not pending and not values, before.missing + missing)
        return values if step.get("many") else next(iter(values), None), standing

    def _task(self, step: Json, seat: str, declared: str, scope: Json, turn: int) -> Task:
        key = f"{step['id']}/{seat}" + (f"/{turn}" if turn else "")
        casting = self.ledger.protocol["seats"].get(declared, {})
        remembers = step["kind"] == "seat" and not casting.get("fresh")
        earlier = tuple(
            task
            for task in self.tasks
            if remembers and task.seat == seat and task.casting is casting and task.progress.state == DONE
        )
        self.tasks.append(Task(key, step, seat, casting, turn, scope, self.ledger.progress(key), earlier))
        return self.tasks[-1]

    def _value(self, task: Task) -> Json:
        value: Json = dict(task.progress.value)
        for name, shape in task.step.get("returns", {}).get("fields", {}).items():
            if "ids" in shape:
                numbered = [self._number(item, shape["ids"], task) for item in value.get(name) or []]
                value[name] = [item for item in numbered if item.get("verified", True)]
                value["unverified"] = value.get("unverified", []) + [i for i in numbered if not i.get("verified", True)]
        if task.step.get("many"):
            value["seat"] = task.seat
        if "for" in task.step:
            value["item"] = task.scope[task.step["for"]["name"]]
        return value

    def _number(self, item: Json, prefix: str, task: Task) -> Json:
        self._counts[prefix] = self._counts.get(prefix, 0) + 1
        self.raised.append(Raised({"id": f"{prefix}{self._counts[prefix]}", **item}, task))
        return self.raised[-1].item


def opening_scope(opening: Json) -> Json:
    """What every expression may read, from the run's first event."""
    return {SEED: opening["seed"], **{name: opening[name] for name in ("target", "args", "lenses", "today")}}


def _let(step: Json, scope: Json) -> Json:
    values: Json = {}
    scope[step["name"]] = values
    for name, expression in step["values"].items():
        values[name] = evaluate(expression, scope)
    return values
