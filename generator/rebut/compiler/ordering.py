"""Compile a list of steps in the order of what they read, finding cycles on the way."""

from graphlib import CycleError, TopologicalSorter

from rebut.compiler import kinds
from rebut.compiler.expressions import Translator
from rebut.compiler.kinds import SCALAR, UNKNOWN, Kind
from rebut.compiler.parts import Faults, Part
from rebut.compiler.reader import RESERVED, Reader
from rebut.compiler.steps import Step, compile_step, spelt
from rebut.sources.diagnostics import suggest


def compile_steps(parts: list[Part], spec: Part, names: dict[str, Kind], faults: Faults) -> list[Step]:
    """`names` gains the kind of each step. A step may read one that is written after it."""
    # A step of a loop is finished, for those outside it, only when the loop is.
    owners = {spelt(each.get("id")): part.get("id") for part in parts for each in (part, *part.each("steps"))}
    names.update(dict.fromkeys(owners, UNKNOWN))
    drafts, draft_faults = {}, {}
    for part in parts:
        draft_faults[part.get("id")] = Faults()
        drafts[part.get("id")] = _compile(part, spec, names, draft_faults[part.get("id")])
    needs = {name: _needs(step, list(drafts.values()), owners) for name, step in drafts.items()}
    order = _ordered(needs, drafts, faults)
    if order != list(drafts):
        draft_faults = {name: Faults() for name in order}
        drafts = {name: _compile(drafts[name].part, spec, names, draft_faults[name]) for name in order}
    for name, step in drafts.items():
        step.compiled["needs"] = needs[name]
        faults.found += draft_faults[name].found
    return list(drafts.values())


def _compile(part: Part, spec: Part, names: dict[str, Kind], faults: Faults) -> Step:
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
        _loop(step, spec, names, faults)
    names[step.name] = step.kind.perhaps_absent() if "when" in part else step.kind
    return step


def _loop(step: Step, spec: Part, names: dict[str, Kind], faults: Faults) -> None:
    """Each pass finds out what a round yields, which the next reads as `previous`, until that stops growing."""
    a_round = UNKNOWN
    for turn in range(max(2, step.compiled["repeat"])):
        previous, attempt = a_round, Faults()
        so_far = kinds.record(rounds=kinds.list_of(previous))
        inner_names = {**names, "round": SCALAR, "previous": previous, step.name: so_far}
        step.inner = compile_steps(step.part.each("steps"), spec, inner_names, attempt)
        a_round = kinds.record(**{inner.name: inner.kind for inner in step.inner}).perhaps_absent()
        if turn and (attempt.found or a_round.size == previous.size):
            break
    faults.found += attempt.found
    reads = {name for inner in step.inner for name in inner.reads}
    until = Reader(Translator(inner_names, reads), faults).without("missing").expressions(step.part, "until")
    step.compiled.update({"until": ["value", False], **until}, steps=[inner.compiled for inner in step.inner])
    step.reads |= reads - {step.name, *a_round.fields}
    step.kind = kinds.record(rounds=kinds.list_of(a_round))
    names.update(a_round.fields)


def _needs(step: Step, steps: list[Step], owners: dict[str, str]) -> list[str]:
    """What it reads, and the earlier steps of its seats, since a seat does one thing at a time."""
    earlier = steps[: next(index for index, other in enumerate(steps) if other is step)]
    shared = {other.id for other in earlier if _seats(other) & _seats(step)}
    read = {owners[name] for name in step.reads if name in owners}
    return [other.id for other in steps if other.id in read | shared]


def _seats(step: Step) -> set[str]:
    return {seat for each in (step, *step.inner) for seat in each.seats}


def _ordered(needs: dict[str, list[str]], steps: dict[str, Step], faults: Faults) -> list[str]:
    """As written, but each after what it needs."""
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        cycle = list(reversed(error.args[1]))
        faults.add(
            steps[cycle[0]].part["id"], f'step "{cycle[0]}" waits for itself', f"the cycle is {' → '.join(cycle)}"
        )
        return list(needs)
    order: dict[str, None] = {}

    def place(name: str) -> None:
        if name not in order:
            for need in needs[name]:
                place(need)
            order[name] = None

    for name in needs:
        place(name)
    return list(order)
