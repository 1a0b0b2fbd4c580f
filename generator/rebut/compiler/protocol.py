"""Compile one whole spec into the JSON that the referee runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import cast

from rebut.compiler import kinds
from rebut.compiler.endings import compile_ending
from rebut.compiler.exposure import Exposure
from rebut.compiler.expressions import Translator
from rebut.compiler.kinds import SCALAR, Kind
from rebut.compiler.ordering import compile_steps
from rebut.compiler.parts import Faults, Part
from rebut.compiler.reader import Reader
from rebut.compiler.roles import Role
from rebut.compiler.rules import check_outline, check_rules, entry_points
from rebut.compiler.steps import Step
from rebut_referee.core import protocol
from rebut_referee.core.data import Json
from rebut_referee.core.protocol import COMPILED_VERSION, REVIEW, ArgumentRules, Casting, follow_up_command
from rebut_referee.journal.vocabulary import Vocabulary

_SECONDS = {"s": 1, "m": 60, "h": 3600}


@dataclass(frozen=True)
class Protocol:
    spec: Json
    """As written, with `extends` and `use` resolved."""
    compiled: protocol.Protocol
    steps: list[Step]

    @property
    def name(self) -> str:
        return self.compiled["name"]

    @property
    def has_parts(self) -> bool:
        return any("parts" in step for step in protocol.every_step(self.compiled["steps"]))


def compile_protocol(spec: Part, roles: Mapping[str, Role], vocabulary: Vocabulary, faults: Faults) -> Protocol | None:
    if not check_outline(spec, faults):
        return None
    arguments = cast(ArgumentRules, {"hint": "<file>", "target": ["file"], "options": {}, **spec.get("arguments", {})})
    names = _opening_names(arguments)
    reads: set[str] = set()
    opening = Reader(Translator(names, reads), faults).without("missing")
    warnings = opening.sayings(spec.each("warnings"))
    steps = compile_steps(spec.each("steps"), spec, names, faults)
    every = [each for step in steps for each in (step, *step.inner)]
    reader = Reader(Translator(names, reads), faults).without("findings")
    ending = compile_ending(spec, steps, opening, reader.without("missing"), vocabulary)
    seats = {name: _seat(part, reader.knowing(seat=SCALAR)) for name, part in spec.named("seats").items()}
    for seat in seats.values():
        if seat["role"] in roles and roles[seat["role"]].settings.get("omitClaudeMd"):
            seat["omits_rules"] = True
    check_rules(spec, every, roles, faults)
    exposure = Exposure(steps, seats)
    exposure.check(faults)
    exposure.mark_peers()
    if faults.found:
        return None
    deadline = spec.get("deadline", "30m")
    compiled: protocol.Protocol = {
        "version": COMPILED_VERSION,
        "name": spec.get("name"),
        "description": spec.get("description"),
        "authority": spec.get("authority"),
        "commands": [part.value for part in entry_points(spec)] or [follow_up_command(spec.get("name"))],
        "builds": spec.get("builds", False),
        "deadline": int(deadline[:-1]) * _SECONDS[deadline[-1]],
        "calls": {"fewest": sum(map(_fewest_calls, steps)), "most": sum(map(_most_calls, steps))},
        "reads_lenses": "lenses" in reads.union(*(step.reads for step in every)),
        "arguments": arguments,
        "levels": spec.get("levels", {}),
        "warnings": warnings,
        "seats": seats,
        "steps": [step.compiled for step in steps],
        **ending,
    }
    return Protocol(spec.value, compiled, steps)


def _most_calls(step: Step) -> int:
    if step.inner:
        return step.compiled.get("max", 1) * step.compiled["repeat"] * sum(map(_most_calls, step.inner))
    return step.compiled.get("max", len(step.seats))


def _fewest_calls(step: Step) -> int:
    return (
        0
        if step.is_conditional or (step.inner and "each" in step.compiled)
        else step.fewest_seats + sum(map(_fewest_calls, step.inner))
    )


def _opening_names(arguments: ArgumentRules) -> dict[str, Kind]:
    options = {name: kinds.choice(*option.get("one_of", [])) for name, option in arguments["options"].items()}
    after_bar = {arguments["after_bar"]: SCALAR} if "after_bar" in arguments else {}
    args = Kind("record", {"words": SCALAR, **options, **after_bar})
    following = {}
    if REVIEW in arguments["target"]:
        args = args.plus(ids=kinds.TEXTS)
        following["parent"] = kinds.record(run=SCALAR, changes=SCALAR, unread=kinds.TEXTS)
    return {
        **following,
        "target": kinds.TARGET,
        "args": args,
        "lenses": kinds.list_of(kinds.LENS),
        "today": SCALAR,
        "missing": kinds.TEXTS,
    }


def _seat(part: Part, reader: Reader) -> Casting:
    return {
        "role": part.get("role"),
        "model": part.get("model"),
        "stance": part.get("stance"),
        "fresh": part.get("fresh", False),
        "teammate": reader.template(part["teammate"]) if "teammate" in part else None,
    }
