"""Compile a list of steps in the order of what they read, finding cycles on the way."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from rebut.compiler import kinds
from rebut.compiler.expressions import Translator
from rebut.compiler.findings import findings_kind
from rebut.compiler.kinds import SCALAR, UNKNOWN, Kind
from rebut.compiler.parts import Faults, Part
from rebut.compiler.reader import RESERVED, Reader
from rebut.compiler.steps import Step, compile_step, spelt
from rebut.sources.diagnostics import suggest

_CHANGE_THE_PROJECT = {"write", "weigh"}
_USE_THE_PROJECT = {*_CHANGE_THE_PROJECT, "check", "freeze"}
"""Where the referee writes, these take turns, so that it is known what each check ran on."""


def compile_steps(
    parts: list[Part], spec: Part, names: dict[str, Kind], faults: Faults, before: Sequence[Step] = ()
) -> list[Step]:
    """`names` gains the kind of each step. A step may read one that is written after it.

    For the steps of a loop, `before` has those that come before the loop.
    """
    # A step of a loop is finished, for those outside it, only when the loop is.
    owners = {spelt(each.get("id")): part.get("id") for part in parts for each in (part, *part.each("steps"))}
    names.update(dict.fromkeys(owners, UNKNOWN))
    attempt = Faults()
    steps = _in_turn(parts, spec, names, attempt, before)
    order = _ordered(steps, owners, faults)
    if order != steps:
        attempt = Faults()
        steps = _in_turn([step.part for step in order], spec, names, attempt, before)
    for step in steps:
        step.compiled["needs"] = _needs(step, steps, owners)
    faults.found += attempt.found
    return steps


def _in_turn(
    parts: list[Part], spec: Part, names: dict[str, Kind], faults: Faults, before: Sequence[Step]
) -> list[Step]:
    steps: list[Step] = []
    for part in parts:
        steps.append(_compile(part, spec, names, faults, [*before, *steps]))
    return steps


def _compile(part: Part, spec: Part, names: dict[str, Kind], faults: Faults, before: list[Step]) -> Step:
    if any("findings" in str(each.value) or "examines" in each.path for each in part.scalars()):
        names["findings"] = findings_kind(before, spec)
    step = compile_step(part, spec, names, faults)
    since = [part["snapshot"]["since"]] if "snapshot" in part and "since" in part["snapshot"] else []
    steps = [name.replace("_", "-") for name in names if name not in RESERVED]
    for other in [*part.each("after"), *since]:
        if other.value not in steps:
            message = f'step "{step.id}" waits for "{other.value}", which is not a step'
            faults.add(other, message, suggest(other.value, steps))
        elif other in since and names[spelt(other.value)] not in (kinds.YIELDS["snapshot"], UNKNOWN):
            faults.add(other, f'"{other.value}" is not a snapshot step', 'compare with a step that has "snapshot"')
        step.reads.add(spelt(other.value))
    if step.compiled["kind"] == "repeat":
        _loop(step, spec, names, faults, before)
    _trace_findings(step, before, in_a_loop="previous" in names)
    names[step.name] = step.kind.perhaps_absent() if step.is_conditional else step.kind
    return step


def _trace_findings(step: Step, before: list[Step], *, in_a_loop: bool) -> None:
    """To read `findings` is to read every earlier step that raises or examines some."""
    step.compiled["reads_findings"] = "findings" in step.reads
    sources = {each.name for each in before if each.bears_on_findings}
    if in_a_loop:
        sources.add("previous")
    for names in (step.reads, step.shown, step.listed, *step.input_reads):
        if "findings" in names:
            names.update(sources)


def _loop(step: Step, spec: Part, names: dict[str, Kind], faults: Faults, before: list[Step]) -> None:
    """Each pass finds out what a round yields, which the next reads as `previous`, until that stops growing."""
    a_round, item = UNKNOWN, {}
    if "for" in step.part:
        step.compiled["each"], source, _ = Reader(Translator(names, step.reads), faults).loop(step.part["for"])
        step.compiled["max"], item = int(step.part.get("max", 1)), {step.compiled["each"]["name"]: source.item}
    for turn in range(max(2, step.compiled["repeat"])):
        previous, attempt = a_round, Faults()
        so_far = kinds.record(rounds=kinds.list_of(previous))
        inner_names = {**names, **item, "round": SCALAR, "previous": previous, step.name: so_far}
        step.inner = compile_steps(step.part.each("steps"), spec, inner_names, attempt, before)
        a_round = kinds.record(**{inner.name: inner.kind for inner in step.inner}).perhaps_absent()
        if turn and (attempt.found or a_round.size == previous.size):
            break
    faults.found += attempt.found
    reads = {name for inner in step.inner for name in inner.reads}
    inner_names["findings"] = findings_kind([*before, step], spec)
    reader = Reader(Translator(inner_names, reads), faults).without("missing")
    step.compiled["until"] = reader.expression(step.part["until"]) if "until" in step.part else ["value", False]
    step.compiled["steps"] = [inner.compiled for inner in step.inner]
    step.reads |= reads - {step.name, *a_round.fields}
    step.kind = kinds.record(rounds=kinds.list_of(a_round))
    names.update(a_round.fields)


def _needs(step: Step, steps: list[Step], owners: dict[str, str]) -> list[str]:
    """What it reads, and the earlier steps of its seats, since a seat does one thing at a time."""
    earlier = steps[: next(index for index, other in enumerate(steps) if other is step)]
    shared = {other.id for other in earlier if _seats(other) & _seats(step)}
    if any(_kinds(each) & _CHANGE_THE_PROJECT for each in steps) and _kinds(step) & _USE_THE_PROJECT:
        shared |= {other.id for other in earlier if _kinds(other) & _USE_THE_PROJECT}
    read = {owners[name] for name in step.reads if name in owners}
    return [other.id for other in steps if other.id in read | shared]


def _kinds(step: Step) -> set[str]:
    return {each.compiled["kind"] for each in (step, *step.inner)}


def _seats(step: Step) -> set[str]:
    return {seat for each in (step, *step.inner) for seat in each.seats}


def _ordered(steps: list[Step], owners: dict[str, str], faults: Faults) -> list[Step]:
    """As written, but each after what it needs."""
    by_id = {step.id: step for step in steps}
    needs = {step.id: _needs(step, steps, owners) for step in steps}
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        cycle = list(reversed(error.args[1]))
        hint = f"the cycle is {' → '.join(cycle)}"
        faults.add(by_id[cycle[0]].part["id"], f'step "{cycle[0]}" waits for itself', hint)
        return steps
    order: dict[str, Step] = {}

    def place(name: str) -> None:
        if name not in order:
            for need in needs[name]:
                place(need)
            order[name] = by_id[name]

    for name in needs:
        place(name)
    return list(order.values())
