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
from rebut.compiler.versions import is_of_version_one
from rebut.sources.diagnostics import suggest
from rebut_referee.core import protocol
from rebut_referee.core.protocol import Input, Rule, Snapshot, TrialRule, bare_step, lists_findings, report_fields

_ASKING = ("goal", "non_goals", "examines", "sees", "returns", "rules")
_SEATED = (*_ASKING, "sealed", "judge", "writes")
FORMS = {
    "seat": (*_SEATED, "for", "max", "name", "adopt", "parts"),
    "seats": _SEATED,
    "ask": _ASKING,
    "let": (),
    "check": (),
    "snapshot": (),
    "skills": (),
    "stop": (),
    "write": (),
    "weigh": (),
    "freeze": (),
    "steps": ("repeat", "until", "for", "max"),
}


@dataclass
class Step:
    part: Part
    compiled: protocol.Step
    kind: Kind = field(default_factory=lambda: UNKNOWN)
    reads: set[str] = field(default_factory=set)
    shown: set[str] = field(default_factory=set)
    """The names whose values reach its brief or, for a let, its own value."""
    listed: set[str] = field(default_factory=set)
    """The names that its `for` reads, whose values it passes on as `item`."""
    input_reads: list[set[str]] = field(default_factory=list)
    """The names that each entry of `sees` reads."""
    labels: dict[str, str] = field(default_factory=dict)
    """For each field of its report that the result shows."""
    fewest_seats: int = 0
    inner: "list[Step]" = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.compiled["id"]

    @property
    def name(self) -> str:
        return self.compiled["name"]

    @property
    def seats(self) -> list[str]:
        return self.compiled["seats"]

    @property
    def raises(self) -> list[Kind]:
        """The kind of each of its lists of findings."""
        report = self.kind.item if self.compiled["many"] else self.kind
        lists = [name for name, shape in report_fields(self.compiled).items() if lists_findings(shape)]
        return [report.fields[name].item for name in lists if name in report.fields]

    @property
    def bears_on_findings(self) -> bool:
        return (
            bool(self.raises)
            or "examines" in self.compiled
            or self.compiled["kind"] == "weigh"
            or any(step.bears_on_findings for step in self.inner)
        )

    @property
    def is_conditional(self) -> bool:
        if "when" in self.compiled:
            return self.compiled["when"] != ["value", True]
        return "examines" in self.compiled


def spelt(step_id: str) -> str:
    """As an expression spells it."""
    return step_id.replace("-", "_")


def compile_step(part: Part, spec: Part, names: dict[str, Kind], faults: Faults) -> Step:
    """For a loop, only its heading: its steps are the caller's to compile."""
    step = Step(part, bare_step(part.get("id"), "let"))
    reader = Reader(Translator(names, step.reads), faults, f'step "{step.id}" reads')
    form = faults.one_of(part, f'step "{step.id}"', FORMS, ("id", "when", "after"))
    if form is None:
        step.compiled["values"] = {}
        return step
    if "examines" in part:
        reader = _examining(step, reader)
    if "when" in part:
        step.compiled["when"] = reader.expression(part["when"])
    step.kind = kinds.YIELDS.get(form, UNKNOWN)
    if form in ("seat", "seats", "ask"):
        _asking(step, spec, reader.noting(step.shown))
    else:
        _doing(step, form, reader)
    step.reads |= step.shown
    return step


def _doing(step: Step, form: str, reader: Reader) -> None:
    compiled, part = step.compiled, step.part[form]
    if form == "let":
        _let(step, reader.noting(step.shown))
    elif form == "snapshot":
        compiled["kind"], compiled["snapshot"] = "snapshot", _snapshot(part, reader.noting(step.shown))
    elif form == "stop":
        compiled["kind"], compiled["stop"] = "stop", reader.template(part)
    elif form == "steps":
        compiled["kind"], compiled["repeat"] = "repeat", int(step.part.get("repeat", 1))
    elif form == "write":
        compiled["kind"], compiled["trial"] = "write", _trial(part, "patches", reader.noting(step.shown))
    elif form == "weigh":
        compiled["kind"], compiled["trial"] = "weigh", _trial(part, "quote", reader.noting(step.shown))
    elif form == "freeze":
        compiled["kind"] = "freeze"
    elif form == "skills":
        compiled["kind"], compiled["skills"] = "skills", reader.noting(step.shown).list_with(part)
    else:
        compiled["kind"], compiled["check"] = "check", reader.expression(part)


def _snapshot(part: Part, reader: Reader) -> Snapshot:
    snapshot: Snapshot = {}
    if "since" in part:
        snapshot["since"] = spelt(part.get("since"))
    if "watch" in part:
        snapshot["watch"] = reader.expression(part["watch"])
    return snapshot


def _trial(part: Part, given: str, reader: Reader) -> TrialRule:
    rule: TrialRule = {"of": "test" if "test" in part else "fix", "finding": ["value", None], "given": ["value", None]}
    if ("test" in part) == ("fix" in part):
        reader.faults.add(
            part, "this is about a finding's test or about its fix", 'give one of "test" and "fix"', key=True
        )
        return rule
    rule["finding"] = reader.expression(part[rule["of"]])
    if given in part:
        rule["given"] = (
            reader.list_with(part[given], "old", "new") if given == "patches" else reader.expression(part[given])
        )
    return rule


def _let(step: Step, reader: Reader) -> None:
    step.kind, step.compiled["values"] = kinds.record(), {}
    for name, part in step.part.named("let").items():
        step.compiled["values"][name], kind = reader.knowing(**{step.name: step.kind}).typed(part)
        step.kind = step.kind.plus(**{name: kind})


def _asking(step: Step, spec: Part, reader: Reader) -> None:
    part, compiled = step.part, step.compiled
    compiled["kind"] = part.get("ask", "seat")
    compiled["sealed"], compiled["judge"] = part.get("sealed", False), part.get("judge", False)
    item: dict[str, Kind] = {}
    if "ask" not in part:
        reader, item = _seating(step, spec, reader)
    seeing = replace(reader, subject=f'step "{step.id}" sees')
    compiled["sees_target"] = "target" in part.get("sees", [])
    compiled["sees"] = [_input(step, entry, seeing) for entry in part.each("sees") if entry.value != "target"]
    if not reader.faults.require(part, f'step "{step.id}"', "goal", "returns"):
        return
    compiled["goal"] = part.get("goal")
    if "non_goals" in part:
        compiled["non_goals"] = part.get("non_goals")
    shaper = Shaper(reader, spec.named("shapes"), [], may_rule="examines" in part)
    compiled["returns"], report = shaper.report(part["returns"])
    step.labels = shaper.labels
    if step.labels and compiled["many"]:
        reader.faults.add(part["returns"], '"shown" is for a step with one report', 'list them under "show"', key=True)
    compiled["rules"] = [_rule(rule, reader.knowing(report=report)) for rule in part.each("rules")]
    step.kind = kinds.list_of(report.plus(seat=SCALAR, **item)) if compiled["many"] else report
    if step.raises and compiled["sees_target"] and not is_of_version_one(part["goal"]):
        for title in spec.get("arguments", {}).get("earlier_reviews", []):
            compiled["goal"] += f' A section headed "{title}" is an earlier review, and only context.'


def _examining(step: Step, reader: Reader) -> Reader:
    step.compiled["examines"] = reader.findings(step.part["examines"])["source"]
    step.shown.add("findings")
    return reader.knowing(examined=reader.translator.names["findings"])


def _seating(step: Step, spec: Part, reader: Reader) -> tuple[Reader, dict[str, Kind]]:
    part, compiled, declared = step.part, step.compiled, spec.named("seats")
    for seat in (seat for seat in seats_of(part) if seat.value not in declared):
        hint = suggest(seat.value, declared) or 'declare it under "seats"'
        reader.faults.add(seat, f'"{seat.value}" is not a seat', hint)
    compiled["seats"] = [seat.value for seat in seats_of(part)]
    compiled["many"] = any(key in part for key in ("seats", "for", "parts"))
    step.fewest_seats, item = len(step.seats), {}
    if "parts" in part:
        _parts(step, reader)
    reader = reader.knowing(seat=SCALAR)
    if "for" in part:
        compiled["each"], source, inner = reader.noting(step.listed).loop(part["for"])
        compiled["max"] = int(part.get("max", 1))
        step.shown |= step.listed
        reader, item = inner.noting(step.shown), {"item": source.item}
        step.fewest_seats = min(source.fewest, compiled["max"])
    unshown = reader.noting(step.reads)
    if "name" in part:
        compiled["seat_name"] = reader.expression(part["name"])
    for seat in (seat for name, seat in declared.items() if name in step.seats and "teammate" in seat):
        # Compiled with its seat. An agent is told its name, so here it counts among what the step reads and shows.
        replace(reader, faults=Faults()).template(seat["teammate"])
    if "adopt" in part:
        adopt = part["adopt"]
        compiled["adopt"] = {"agent": unshown.expression(adopt["agent"]), "recap": reader.expression(adopt["recap"])}
    if "writes" in part:
        compiled["writes"] = unshown.list_with(part["writes"])
    return reader, item


def _parts(step: Step, reader: Reader) -> None:
    """Their size may depend only on what is known when the run opens, since the ceiling is said then."""
    part, reads = step.part, set[str]()
    step.compiled["parts"] = reader.noting(reads).expression(part["parts"])
    if reads - {"args", "target"}:
        reader.faults.add(part["parts"], "the size of parts cannot depend on a step", "use a number, or read args")
    if "for" in part or "target" not in part.get("sees", []):
        hint = 'add "target" to "sees", and leave out "for"'
        reader.faults.add(part["parts"], '"parts" gives each seat a part of the target', hint, key=True)


def _input(step: Step, entry: Part, reader: Reader) -> Input:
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
    step.input_reads.append(reads)
    return {"label": " ".join(str(label).split()), "value": value, "peers": False}


def _rule(part: Part, reader: Reader) -> Rule:
    entry, inner = reader.entry(part)
    return {**entry, "require": inner.expression(part["require"]), "otherwise": inner.template(part["else"])}
