"""Compile one step, and note what it reads and what its brief would show."""

import re
from dataclasses import dataclass, field, replace

from rebut.compiler import kinds
from rebut.compiler.expressions import Translator, UnknownNameError
from rebut.compiler.kinds import SCALAR, UNKNOWN, Kind
from rebut.compiler.merging import seats_of
from rebut.compiler.parts import Faults, Part
from rebut.compiler.reader import Reader
from rebut.compiler.shapes import Shaper
from rebut.sources.diagnostics import suggest
from rebut_referee.core.data import Json

_ASKING = ("goal", "non_goals", "sees", "returns", "rules")
_SEATED = (*_ASKING, "sealed", "judge", "writes")
FORMS = {
    "seat": (*_SEATED, "for", "max", "name", "adopt"),
    "seats": _SEATED,
    "ask": _ASKING,
    "let": (),
    "check": (),
    "snapshot": (),
    "skills": (),
    "stop": (),
    "steps": ("repeat", "until"),
}


@dataclass
class Step:
    part: Part
    compiled: Json
    kind: Kind = field(default_factory=lambda: UNKNOWN)
    reads: set[str] = field(default_factory=set)
    shown: set[str] = field(default_factory=set)
    """The names whose values reach its brief or, for a let, its own value."""
    listed: set[str] = field(default_factory=set)
    """The names that its `for` reads, whose values it passes on as `item`."""
    fewest_seats: int = 0
    inner: "list[Step]" = field(default_factory=list)

    def __post_init__(self) -> None:
        self.id: str = self.compiled["id"]
        self.name = spelt(self.id)

    @property
    def seats(self) -> list[str]:
        return list(self.compiled.get("seats", []))


def spelt(step_id: str) -> str:
    """As an expression spells it."""
    return step_id.replace("-", "_")


def compile_step(part: Part, spec: Part, names: dict[str, Kind], faults: Faults) -> Step:
    """For a loop, only its heading: its steps are the caller's to compile."""
    step = Step(part, {"id": part.get("id"), "name": spelt(part.get("id")), "kind": "let", "values": {}})
    reader = Reader(Translator(names, step.reads), faults, f'step "{step.id}" reads')
    form = faults.one_of(part, f'step "{step.id}"', FORMS, ("id", "when", "after"))
    if form is None:
        return step
    del step.compiled["values"]
    step.compiled.update(reader.expressions(part, "when"), kind=form)
    step.kind = kinds.YIELDS.get(form, UNKNOWN)
    if form in ("seat", "seats", "ask"):
        _asking(step, spec, reader.noting(step.shown))
    elif form == "let":
        _let(step, reader.noting(step.shown))
    elif form == "snapshot":
        since = {"since": spelt(part[form].get("since"))} if "since" in part[form] else {}
        step.compiled[form] = {**since, **reader.noting(step.shown).expressions(part[form], "watch")}
    elif form == "stop":
        step.compiled[form] = reader.template(part[form])
    elif form == "steps":
        step.compiled.update(repeat=int(part.get("repeat", 1)), kind="repeat")
    elif form == "skills":
        step.compiled[form] = reader.noting(step.shown).list_with(part[form])
    else:
        step.compiled[form] = reader.typed(part[form])[0]
    step.reads |= step.shown
    return step


def _let(step: Step, reader: Reader) -> None:
    step.kind, step.compiled["values"] = kinds.record(), {}
    for name, part in step.part.named("let").items():
        step.compiled["values"][name], kind = reader.knowing(**{step.name: step.kind}).typed(part)
        step.kind = step.kind.plus(**{name: kind})


def _asking(step: Step, spec: Part, reader: Reader) -> None:
    part, compiled = step.part, step.compiled
    compiled.update(part.plain("goal", "non_goals", "sealed", "judge"), kind=part.get("ask", "seat"))
    reader, item = _seating(step, spec, reader) if "ask" not in part else (reader, {})
    seeing = replace(reader, subject=f'step "{step.id}" sees')
    compiled["sees_target"] = "target" in part.get("sees", [])
    compiled["sees"] = [_input(entry, seeing) for entry in part.each("sees") if entry.value != "target"]
    if not reader.faults.require(part, f'step "{step.id}"', "goal", "returns"):
        return
    compiled["returns"], report = Shaper(reader, spec.named("shapes"), []).report(part["returns"])
    compiled["rules"] = [_rule(rule, reader.knowing(report=report)) for rule in part.each("rules")]
    step.kind = kinds.list_of(report.plus(seat=SCALAR, **item)) if compiled.get("many") else report


def _seating(step: Step, spec: Part, reader: Reader) -> tuple[Reader, dict[str, Kind]]:
    part, compiled = step.part, step.compiled
    for seat in seats_of(part):
        if seat.value not in spec.named("seats"):
            reader.faults.add(
                seat,
                f'"{seat.value}" is not a seat',
                suggest(seat.value, spec.named("seats")) or 'declare it under "seats"',
            )
    compiled.update(seats=[seat.value for seat in seats_of(part)], many="seats" in part or "for" in part)
    step.fewest_seats, item = len(step.seats), {}
    reader = reader.knowing(seat=SCALAR)
    if "for" in part:
        compiled["for"], source, inner = reader.noting(step.listed).loop(part["for"])
        compiled["max"] = int(part.get("max", 1))
        step.shown |= step.listed
        reader, item = inner.noting(step.shown), {"item": source.item}
        step.fewest_seats = min(source.fewest, compiled["max"])
    unshown = reader.noting(step.reads)
    if "name" in part:
        compiled["seat_name"] = reader.typed(part["name"])[0]
    for seat in (seat for name, seat in spec.named("seats").items() if name in step.seats and "teammate" in seat):
        # Compiled with its seat. An agent is told its name, so here it counts among what the step reads and shows.
        replace(reader, faults=Faults()).template(seat["teammate"])
    if "adopt" in part:
        compiled["adopt"] = {
            **unshown.expressions(part["adopt"], "agent"),
            **reader.expressions(part["adopt"], "recap"),
        }
    if "writes" in part:
        compiled["writes"] = unshown.list_with(part["writes"])
    return reader, item


def _input(entry: Part, reader: Reader) -> Json:
    label, part = next(iter(entry.content.items())) if isinstance(entry.content, dict) else (entry.value, entry)
    reads: set[str] = set()
    known = [*reader.translator.local, *reader.translator.names]
    # A step may be named here as it is declared, with its hyphens.
    whole_step = spelt(part.value) if spelt(part.value) in known else None
    if not whole_step and re.fullmatch(r"\w+(-\w+)+", part.value):
        reader.refuse(part, UnknownNameError(part.value, [name.replace("_", "-") for name in known]))
        whole_step = "null"
    value = reader.noting(reads).typed(part, whole_step)[0]
    reader.translator.reads.update(reads)
    return {"label": " ".join(str(label).split()), "value": value, "reads": sorted(reads)}


def _rule(part: Part, reader: Reader) -> Json:
    entry, inner = reader.entry(part)
    return {**entry, **inner.expressions(part, "require"), "else": inner.template(part["else"])}
