"""Play a protocol in memory with sample reports, to get the briefs that the referee would write."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from rebut.authoring.samples import sample, sample_value
from rebut.compiler.library import Library
from rebut.headless.words import words_of
from rebut.render.hooks import shared_data
from rebut_referee.core.briefs import brief
from rebut_referee.core.events import Opening, shell_host
from rebut_referee.core.flow import Flow
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.protocol import Option, Protocol, Step, every_step
from rebut_referee.core.target import Target, new_file
from rebut_referee.core.tasks import Task
from rebut_referee.hooks.questions import question
from rebut_referee.project.config import load_config
from rebut_referee.project.targets import Where, of_files
from rebut_referee.runs.opening import Start, argument_rules, prepare

TRIES = 40
_ASKING = ("seat", "lead", "user")


class Brief(NamedTuple):
    seat: str
    text: str
    forced: bool
    """No sample run met the step's conditions, so they were set aside."""


def opening_for(library: Library, protocol: Protocol, words: Sequence[str], where: Where) -> Opening:
    """A run's first event. With no words, its target and its required options are samples."""
    start = Start(
        protocol if words else _needing_nothing(protocol),
        shared_data(library),
        load_config(where.project),
        words_of(words, argument_rules(protocol), ["--brief"]),
        where,
        host=shell_host([], None),
    )
    opening: Opening = {**prepare(start), "run": "sample", "seed": "sample", "protocol": protocol}
    return opening if words else {**opening, "target": _sample_target()}


def briefs_of(opening: Opening) -> dict[str, list[Brief]]:
    """For each step that asks someone, what its seats get the first time it runs."""
    wanted = {step["id"] for step in every_step(opening["protocol"]["steps"]) if step["kind"] in _ASKING}
    found: dict[str, list[Brief]] = {}
    for forced, protocol in ((False, opening["protocol"]), (True, _unconditional(opening["protocol"]))):
        for seed in range(TRIES):
            if wanted <= set(found):
                break
            ledger, known = Ledger({**opening, "protocol": protocol}), set(found)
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
    return question(flow.ledger, task)


def _needing_nothing(protocol: Protocol) -> Protocol:
    options = {name: _with_a_value(name, option) for name, option in protocol["arguments"]["options"].items()}
    lax: Protocol = {**protocol, "arguments": {**protocol["arguments"], "target": ["nothing"], "options": options}}
    lax.pop("status", None)
    return lax


def _with_a_value(name: str, option: Option) -> Option:
    if not option.get("required"):
        return option
    return {"default": next(iter(option.get("one_of", [])), sample(name)), **option}


def _sample_target() -> Target:
    target = of_files("file", [new_file("sample.md", sample("target") + "\n")])
    target["tasks"] = [{"id": "1.1", "text": sample("task"), "done": False}]
    return target


def _unconditional(protocol: Protocol) -> Protocol:
    return {**protocol, "steps": [_freed(step) for step in protocol["steps"]]}


def _freed(step: Step) -> Step:
    freed: Step = {**step, "when": ["value", step["kind"] != "stop"]}
    if "steps" in step:
        freed["steps"] = [_freed(inner) for inner in step["steps"]]
    return freed
