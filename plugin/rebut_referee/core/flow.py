"""Walk a protocol's steps over the ledger, to find what each has yielded and which tasks exist."""

from __future__ import annotations

from typing import Any, NamedTuple

from rebut_referee.core.data import Json, Scope
from rebut_referee.core.events import Opening
from rebut_referee.core.expressions import SEED, evaluate, holds
from rebut_referee.core.findings import Docket, as_value
from rebut_referee.core.inputs import DISMISSALS
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.operations import field, items
from rebut_referee.core.places import Place, places_for
from rebut_referee.core.progress import DONE, MISSING
from rebut_referee.core.protocol import Shape, Step, every_step, lists_findings, report_fields
from rebut_referee.core.records import Dismissal
from rebut_referee.core.rulings import raises_findings
from rebut_referee.core.target import UNNAMED
from rebut_referee.core.tasks import EVERY_SEAT, Task, executor_of
from rebut_referee.core.templates import fill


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


class Flow:
    """Steps come sorted so that each follows what it reads. One that cannot run yet has the value None."""

    def __init__(self, ledger: Ledger) -> None:
        parent = ledger.parent
        self.ledger = ledger
        self.tasks: list[Task] = []
        self.docket = Docket(ledger.protocol["levels"], parent["findings"] if parent else [])
        self.stopped = ""
        self._counts: dict[str, int] = {}
        self._peers: dict[str, list[str]] = {}
        self.scope = {**opening_scope(ledger.opening), "parent": parent}
        self._walk(ledger.protocol["steps"], self.scope, Standing(), 0)
        self._keep_stranded_findings()

    @property
    def unfinished(self) -> list[Task]:
        return [task for task in self.tasks if not task.progress.finished]

    @property
    def absent(self) -> list[Task]:
        return [task for task in self.tasks if task.progress.state == MISSING]

    def _keep_stranded_findings(self) -> None:
        """A resumed run may not come to a step or a round again. What was raised there before still stands."""
        reached = {task.key for task in self.tasks}
        for key in self.ledger.reopened:
            if key in reached:
                continue
            step_id, seat, *turn = key.split("/")
            step = next(each for each in every_step(self.ledger.protocol["steps"]) if each["id"] == step_id)
            task = self._task(step, Place(seat, seat, self.scope, ()), int(turn[0]) if turn else 0)
            for name, entries in task.raised.items():
                for item in self._numbered(entries, report_fields(step)[name], task):
                    self.docket.enter(item, task)

    def _walk(self, steps: list[Step], scope: Scope, start: Standing, turn: int) -> Standing:
        standings: dict[str, Standing] = {}
        for step in steps:
            before = Standing.joined([start, *(standings[name] for name in step["needs"])])
            scope[step["name"]], standings[step["id"]] = self._step(step, scope, before, turn)
        return Standing.joined([start, *standings.values()])

    def _step(self, step: Step, scope: Scope, before: Standing, turn: int) -> tuple[Any, Standing]:
        # A computed value needs nobody, so a run that ends early still has it to show.
        if not before.ready and step["kind"] != "let":
            return None, before
        inner = self._scope_for(step, scope, before)
        is_needless = "examines" in step and "when" not in step and not inner["examined"]
        lacks_command = "check" in step and not evaluate(step["check"], inner)
        if is_needless or lacks_command or not holds(step.get("when"), inner):
            return None, before
        if step["kind"] == "let":
            return _let(step, inner), before
        if step["kind"] == "repeat":
            return self._repeat(step, scope, before)
        if step["kind"] == "stop":
            return self._stop(fill(step["stop"], inner), before)
        places = places_for(step, inner, self.ledger)
        if len(places) > step.get("max", len(places)):
            return self._stop(f"step {step['id']} needs {len(places)} seats, and may have {step['max']}", before)
        return self._gather(step, places, before, turn)

    def _scope_for(self, step: Step, scope: Scope, before: Standing) -> Scope:
        inner = {**scope, "missing": list(before.missing)}
        if step["reads_findings"]:
            inner["findings"] = self._findings(step)
        if "examines" in step:
            chosen = {field(each, "id") for each in items(evaluate(step["examines"], inner))}
            inner["examined"] = [each for each in inner["findings"] if each["id"] in chosen and not each["merged_into"]]
        return inner

    def _findings(self, step: Step) -> list[Json]:
        """A review's own steps know nothing of what it took over, so that it is as blind as the first one was."""
        parent = self.ledger.parent
        sees_all = parent is None or self.ledger.is_follow_up or parent["step"] == step["id"]
        return [as_value(each) for each in self.docket.standing() if sees_all or not each["raised_in"]]

    def _stop(self, why: str, before: Standing) -> tuple[None, Standing]:
        self.stopped = self.stopped or why
        return None, before._replace(lost=True)

    def _repeat(self, step: Step, scope: Scope, before: Standing) -> tuple[Json | None, Standing]:
        """With `for`, each item has its rounds in turn."""
        bindings: list[Scope] = [{}]
        if "each" in step:
            chosen = items(evaluate(step["each"]["source"], self._scope_for(step, scope, before)))
            bindings = [{step["each"]["name"]: item} for item in chosen]
            if len(chosen) > step["max"]:
                return self._stop(f"step {step['id']} has {len(chosen)} items, and may have {step['max']}", before)
        rounds: list[Json] = []
        standing = before
        for binding in bindings:
            if standing.ready:
                standing = self._go_round(step, {**scope, **binding}, standing, rounds)
        scope.update(rounds[-1] if rounds else {})
        return {"rounds": rounds}, standing

    def _go_round(self, step: Step, scope: Scope, standing: Standing, rounds: list[Json]) -> Standing:
        for turn in range(1, step["repeat"] + 1):
            inner = {**scope, "round": turn, "previous": rounds[-1] if turn > 1 else None}
            inner[step["name"]] = {"rounds": list(rounds)}
            standing = self._walk(step["steps"], inner, standing, len(rounds) + 1)
            rounds.append({each["name"]: inner[each["name"]] for each in step["steps"]})
            if not standing.ready or evaluate(step["until"], self._scope_for(step, inner, standing)):
                break
        return standing

    def _gather(self, step: Step, places: list[Place], before: Standing, turn: int) -> tuple[Any, Standing]:
        # A seat that went missing is not asked again.
        tasks = [self._task(step, place, turn) for place in places if place.seat not in before.missing]
        if self.ledger.status == "complete":
            # An earlier release may have had no call to make here, and a run that is over makes none.
            tasks = [task for task in tasks if task.progress.finished]
            places = places if tasks else []
        self.tasks += tasks
        values = [self._read(task) for task in tasks]
        values = [value for task, value in zip(tasks, values) if task.progress.state == DONE]
        pending = not all(task.progress.finished for task in tasks)
        missing = tuple(task.seat for task in tasks if task.progress.state == MISSING)
        # Later steps can do without one voice among several, but not without a part of the target.
        lost = bool(places) and not pending and (not values or ("parts" in step and bool(missing)))
        standing = Standing(pending, lost, before.missing + missing)
        return values if step["many"] else next(iter(values), None), standing

    def _task(self, step: Step, place: Place, turn: int) -> Task:
        key = f"{step['id']}/{place.seat}/{turn}" if turn else f"{step['id']}/{place.seat}"
        casting = self.ledger.protocol["seats"].get(place.declared)
        earlier: list[Task] = []
        if casting and not casting["fresh"]:
            own = (task for task in self.tasks if task.seat == place.seat and task.casting is casting)
            earlier = [task for task in own if task.progress.state == DONE]
        aliases = self._aliases(step, place)
        return Task(
            key=key,
            step=step,
            seat=place.seat,
            aliases=aliases,
            casting=casting,
            round=turn,
            scope=place.scope,
            view=place.view,
            executor=executor_of(step["kind"], aliases, self.ledger.host),
            progress=self.ledger.progress(key),
            earlier=tuple(earlier),
        )

    def _aliases(self, step: Step, place: Place) -> tuple[str, ...]:
        if "each" not in step and "parts" not in step:
            return place.seat, EVERY_SEAT
        peers = self._peers.setdefault(place.declared, [])
        if place.seat not in peers:
            peers.append(place.seat)
        return place.seat, f"{place.declared}-{peers.index(place.seat) + 1}", place.declared, EVERY_SEAT

    def _read(self, task: Task) -> Json:
        """Numbers a report's lists and enters its findings, even those of a seat that never finished."""
        done = task.progress.state == DONE
        value = dict(task.progress.value if done else task.raised)
        for name, shape in report_fields(task.step).items():
            if "ids" not in shape:
                continue
            value[name] = self._numbered(value.get(name) or [], shape, task)
            doubtful = [item for item in value[name] if not item.get("verified", True)]
            value["unverified"] = value.get("unverified", []) + doubtful
            for item in value[name] if lists_findings(shape) else []:
                self.docket.enter(item, task)
        if done and task.kind == "weigh":
            self.docket.hear_trial(value)
        elif done:
            self.docket.hear(task)
        if task.step["many"]:
            value["seat"] = task.seat
        if "each" in task.step:
            value["item"] = task.scope[task.step["each"]["name"]]
        return value

    def _numbered(self, entries: list[Json], shape: Shape, task: Task) -> list[Json]:
        may_repeat = self.ledger.parent and not self.ledger.is_follow_up and lists_findings(shape)
        ids: list[str] = []
        for item in entries:
            earlier = self.docket.raised_again(item, task, shape["ids"], ids) if may_repeat else None
            ids.append(earlier or self._next_id(shape["ids"]))
        return [{"id": name, **item} for name, item in zip(ids, entries)]

    def _next_id(self, prefix: str) -> str:
        """A run numbers on from the findings that it took over."""
        while True:
            self._counts[prefix] = self._counts.get(prefix, 0) + 1
            if (name := f"{prefix}{self._counts[prefix]}") not in self.docket:
                return name


def opening_scope(opening: Opening) -> Scope:
    """What every expression may read, from the run's first event."""
    return {
        SEED: opening["seed"],
        "target": opening["target"],
        "args": opening["args"],
        "lenses": opening["lenses"],
        "today": opening["today"],
        "parent": opening["parent"],
        DISMISSALS: told_dismissals(opening),
    }


def told_dismissals(opening: Opening) -> list[Dismissal]:
    """Those in the target, each once, if any seat is to look for findings."""
    if not any(step["sees_target"] and raises_findings(step) for step in every_step(opening["protocol"]["steps"])):
        return []
    paths = opening["target"]["paths"] or [UNNAMED]
    placed = [each for each in opening["memory"]["dismissals"] if each["path"] in paths and each["lines"]]
    return list({(each["path"], each["title"], str(each["lines"])): each for each in reversed(placed)}.values())


def _let(step: Step, scope: Scope) -> Json:
    values: Json = {}
    scope[step["name"]] = values
    for name, expression in step["values"].items():
        values[name] = evaluate(expression, scope)
    return values
