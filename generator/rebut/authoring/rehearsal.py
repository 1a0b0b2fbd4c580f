"""Play a protocol in memory with sample reports, to get the briefs that the referee would write."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from rebut.authoring.samples import sample, sample_value
from rebut.compiler.library import Library
from rebut.headless.words import words_of
from rebut.render.hooks import shared_data
from rebut_referee.core.briefs import brief
from rebut_referee.core.data import Json
from rebut_referee.core.flow import Flow
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.tasks import Task
from rebut_referee.hooks.questions import question
from rebut_referee.project.config import load_config
from rebut_referee.project.targets import Where, of_files
from rebut_referee.runs.opening import Start, prepare
from rebut_referee.runs.run import Run

TRIES = 40
_ASKING = ("seat", "lead", "user")


class Brief(NamedTuple):
    seat: str
    text: str
    forced: bool
    """No sample run met the step's conditions, so they were set aside."""


def opening_for(library: Library, protocol: Json, words: Sequence[str], where: Where) -> Json:
    """A run's first event. With no words, its target and its required options are samples."""
    start = Start(
        protocol if words else _needing_nothing(protocol),
        shared_data(library),
        load_config(where.project),
        words_of(words, protocol["arguments"], ["--brief"]),
        where,
        host={},
    )
    opening = {**prepare(start), "run": "sample", "seed": "sample", "protocol": protocol}
    return opening if words else {**opening, "target": _sample_target()}


def briefs_of(opening: Json) -> dict[str, list[Brief]]:
    """For each step that asks someone, what its seats get the first time it runs."""
    steps = [each for step in opening["protocol"]["steps"] for each in (step, *step.get("steps", []))]
    wanted = {step["id"] for step in steps if step["kind"] in _ASKING}
    found: dict[str, list[Brief]] = {}
    for forced, protocol in ((False, opening["protocol"]), (True, _unconditional(opening["protocol"]))):
        for seed in range(TRIES):
            if wanted <= set(found):
                break
            ledger, known = Ledger([{**opening, "protocol": protocol}]), set(found)
            for task, flow in play(ledger, Random(seed), sparseness=seed / TRIES / 2):
                step = task.step["id"]
                if step in wanted - known and task.seat not in (each.seat for each in found.get(step, [])):
                    found.setdefault(step, []).append(Brief(task.seat, _text(task, flow), forced))
    return found


def play(ledger: Ledger, chance: Random, sparseness: float) -> Iterator[tuple[Task, Flow]]:
    """Yields each task just before it gets its sample report."""
    while due := (flow := Flow(ledger)).unfinished:
        yield from ((task, flow) for task in due)
        for task in due:
            value = sample_value(task, chance, sparseness)
            ledger.add({"event": "finished", "task": task.key, "at": 0, "value": value})


def _text(task: Task, flow: Flow) -> str:
    if task.kind == "seat":
        return brief(task, flow, resumed=bool(task.earlier))
    run = Run("")
    run.ledger = flow.ledger
    return question(run, task)


def _needing_nothing(protocol: Json) -> Json:
    options = {name: _with_a_value(name, option) for name, option in protocol["arguments"]["options"].items()}
    kept = {key: value for key, value in protocol.items() if key != "status"}
    return {**kept, "arguments": {**protocol["arguments"], "target": ["nothing"], "options": options}}


def _with_a_value(name: str, option: Json) -> Json:
    return (
        {"default": next(iter(option.get("one_of", [])), sample(name)), **option} if option.get("required") else option
    )


def _sample_target() -> Json:
    tasks = [{"id": "1.1", "text": sample("task"), "done": False}]
    return of_files("file", [{"path": "sample.md", "text": sample("target") + "\n"}], tasks=tasks)


def _unconditional(holder: Json) -> Json:
    def freed(step: Json) -> Json:
        if step["kind"] == "stop":
            return {**step, "when": ["value", False]}
        kept = {key: value for key, value in step.items() if key != "when"}
        return _unconditional(kept) if "steps" in kept else kept

    return {**holder, "steps": [freed(step) for step in holder["steps"]]}
