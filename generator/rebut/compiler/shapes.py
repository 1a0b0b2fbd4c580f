"""Compile a report's fields into the shape that the referee checks, and the kind that later steps read."""

from dataclasses import dataclass, field, replace

from rebut.compiler import kinds
from rebut.compiler.kinds import SCALAR, UNKNOWN, Kind
from rebut.compiler.parts import Part
from rebut.compiler.reader import Reader
from rebut.sources.diagnostics import suggest
from rebut_referee.core.protocol import Shape
from rebut_referee.limits import REPORT_DEPTH

MOST_FIELDS = 500
DEEPEST_SHAPE = 8
_LEAVES = {
    "text": SCALAR,
    "flag": SCALAR,
    "name": SCALAR,
    "path": SCALAR,
    "evidence": kinds.EVIDENCE,
    "patch": kinds.PATCH,
    "patches": kinds.list_of(kinds.PATCH),
    "fix": SCALAR,
}
_FORMS = {
    "type": (),
    "one_of": (),
    "verdicts": (),
    "range": (),
    "list": ("min", "max", "ids"),
    "one_per": ("key", "of"),
}
_REFEREES_OWN = ("seat", "item", "verified", "unverified", "blocked", "coverage_gaps")
_FINDING_FIELDS = {"title": ("text",), "failure": ("text",), "severity": ("one_of",), "evidence": ("evidence",)}

Shaped = tuple[Shape, Kind]
_UNUSABLE: Shaped = {"type": "record", "fields": {}}, UNKNOWN


@dataclass(frozen=True)
class Shaper:
    reader: Reader
    shapes: dict[str, Part]
    compiled: list[Part]
    """Every field so far, since shapes that use shapes can multiply."""
    inside: tuple[str, ...] = ()
    may_rule: bool = False
    """Its step examines findings."""
    labels: dict[str, str] = field(default_factory=dict)
    """Gains each field that is `shown`."""

    def report(self, part: Part) -> Shaped:
        shape, kind = self._record(part, top=True)
        shape.pop("cites", None)
        if kind.depth > REPORT_DEPTH:
            self.reader.faults.add(part, f"a report may be nested {REPORT_DEPTH} deep at most", "flatten it", key=True)
        numbered = [kind.fields[name].item for name, inner in shape["fields"].items() if "ids" in inner]
        extras = {
            "confidence": SCALAR,
            "coverage_gaps": kinds.TEXTS,
            **{k: v for k, v in kind.fields.items() if k != "verified"},
        }
        if numbered:
            extras["unverified"] = kinds.list_of(numbered[0])
        return shape, kinds.record(**extras) if kind != UNKNOWN else kind

    def _named(self, part: Part, *, top: bool = False) -> Shaped:
        name = part.value
        if name in self.inside:
            self.reader.faults.add(part, f'the shape "{name}" contains itself', "a report has a fixed depth")
        elif name in _LEAVES and name not in self.shapes:
            self.reader.faults.add(part, f'this needs named fields, not a bare "{name}"', f"write {{NAME: {name}}}")
        elif name not in self.shapes:
            self.reader.faults.add(part, f'"{name}" is not a type or a shape', suggest(name, [*self.shapes, *_LEAVES]))
        else:
            return replace(self, inside=(*self.inside, name))._record(self.shapes[name], top=top)
        return {"type": "record", "fields": {}}, UNKNOWN

    def _record(self, part: Part, *, top: bool = False) -> Shaped:
        if isinstance(part.content, str):
            return self._named(part, top=top)
        self.compiled.extend(part.content.values())
        if len(self.compiled) > MOST_FIELDS or len(self.inside) > DEEPEST_SHAPE:
            message = f"this report has over {MOST_FIELDS} fields, or shapes over {DEEPEST_SHAPE} deep"
            self.reader.faults.add(self.compiled[0], message, "ask for less in one step", key=True)
            return {"type": "record", "fields": {}}, UNKNOWN
        fields = {name: self._field(inner) for name, inner in part.content.items()}
        beside = {name: kind for name, (_, kind) in fields.items()}
        for name, inner in part.content.items():
            if name in _REFEREES_OWN:
                self.reader.faults.add(inner, f'the referee sets "{name}" itself', "choose another name", key=True)
            if not top:
                self._refuse_unless_at_the_top(inner)
            elif "shown" in inner:
                self.labels[name] = inner.get("shown")
            if "needed_if" in inner:
                conditional = fields[name][0]
                conditional["needed_if"] = self.reader.knowing(**beside).expression(inner["needed_if"])
                conditional["needed_text"] = inner.get("needed_if").replace(" == ", " is ")
        shape: Shape = {"type": "record", "fields": {name: inner for name, (inner, _) in fields.items()}}
        if _cites(shape):
            return {**shape, "cites": True}, kinds.record(
                **beside, **({} if "verified" in beside else {"verified": SCALAR})
            )
        return shape, kinds.record(**beside)

    def _refuse_unless_at_the_top(self, part: Part) -> None:
        if "shown" in part:
            self.reader.faults.add(part["shown"], "only a report's own fields are shown", 'use a block under "show"')
        if "ids" in part:
            hint = 'move the list to the top of "returns"'
            self.reader.faults.add(part["ids"], "only a report's own lists are numbered", hint)

    def _field(self, part: Part) -> Shaped:
        if isinstance(part.content, str):
            # A spec may have a shape of its own with the name of a type that came later.
            is_leaf = part.value in _LEAVES and not (part.value in ("fix", "patches") and part.value in self.shapes)
            return ({"type": part.value}, _LEAVES[part.value]) if is_leaf else self._named(part)
        form = self.reader.faults.one_of(part, "this field", _FORMS, ("about", "optional", "needed_if", "shown"))
        shape, kind = self._of_form(form, part)
        if "about" in part:
            shape["about"] = part.get("about")
        if part.get("optional"):
            shape["optional"] = True
        return shape, kind.perhaps_absent() if part.get("optional") or "needed_if" in part else kind

    def _of_form(self, form: str | None, part: Part) -> Shaped:
        match form:
            case "type":
                return self._field(part["type"])
            case "one_of":
                return self._one_of(part)
            case "verdicts":
                return self._verdicts(part["verdicts"])
            case "range":
                return self._range(part)
            case "list":
                return self._list(part)
            case "one_per":
                return self._one_per(part)
        return {"type": "text"}, UNKNOWN

    def _verdicts(self, part: Part) -> Shaped:
        if not self.may_rule:
            self.reader.faults.add(part, "verdicts are about findings", 'give the step "examines"', key=True)
        for disposition in (each for each in part.content.values() if each.value in ("patched", "dismissed")):
            hint = "the referee says that a patch has landed, and only the user dismisses"
            self.reader.faults.add(disposition, f'no verdict can make a finding "{disposition.value}"', hint)
        answers = list(part.content)
        return {"type": "one_of", "choices": ["value", answers], "verdicts": part.value}, kinds.choice(*answers)

    def _one_of(self, part: Part) -> Shaped:
        given = part.get("one_of")
        if isinstance(given, list):
            return {"type": "one_of", "choices": ["value", given]}, kinds.choice(*given)
        return {"type": "one_of", "choices": self.reader.list_with(part["one_of"]), "choices_text": given}, SCALAR

    def _range(self, part: Part) -> Shaped:
        least, most = part.get("range")
        if least > most:
            self.reader.faults.add(part["range"], "no number lies in this range", f"did you mean [{most}, {least}]?")
        return {"type": "range", "min": least, "max": most}, SCALAR

    def _list(self, part: Part) -> Shaped:
        entry = part["list"]
        is_field = isinstance(entry.content, str) or _has_a_form(entry)
        shape, kind = self._field(entry) if is_field else self._record(entry)
        if is_field:
            self._refuse_unless_at_the_top(entry)
        if part.get("min", 0) > part.get("max", part.get("min", 0)):
            self.reader.faults.add(part["min"], '"min" is above "max"', "no list could fit both")
        if "ids" in part:
            self._check_numbered(part["ids"], shape)
            kind = kind.plus(id=SCALAR)
        listed: Shape = {"type": "list", "of": shape}
        if "min" in part:
            listed["min"] = int(part.get("min"))
        if "max" in part:
            listed["max"] = int(part.get("max"))
        if "ids" in part:
            listed["ids"] = part.get("ids")
        return listed, kinds.list_of(kind, listed.get("min", 0))

    def _one_per(self, part: Part) -> Shaped:
        key = part.get("key", "id")
        shape, kind = self._record(part["of"]) if self.reader.faults.require(part, "this field", "of") else _UNUSABLE
        if key in shape["fields"]:
            self.reader.faults.add(part["of"], f'each object already has "{key}", as its key', "leave it out", word=key)
        over_records = self.reader.typed(part["one_per"])[1].item.name == "record"
        choices = self.reader.list_with(part["one_per"], *([key] if over_records else []))
        compiled: Shape = {
            "type": "one_per",
            "key": key,
            "choices": choices,
            "choices_text": part.get("one_per"),
            "of": shape,
        }
        return compiled, kinds.list_of(kind.plus(**{key: SCALAR}))

    def _check_numbered(self, part: Part, shape: Shape) -> None:
        if shape["type"] != "record" or "id" in shape["fields"]:
            self.reader.faults.add(
                part, 'numbered entries must be objects with no "id" of their own', "the referee gives the ids"
            )
        for name, inner in shape.get("fields", {}).items():
            if inner["type"] not in _FINDING_FIELDS.get(name, (inner["type"],)):
                self.reader.faults.add(
                    part,
                    f'the "{name}" of a finding must be {_FINDING_FIELDS[name][0]}',
                    "change its type, or its name",
                )


def _has_a_form(entry: Part) -> bool:
    """Else it is a mapping of fields, of which one may be called "verdicts"."""
    return any(form in entry for form in _FORMS if form != "verdicts")


def _cites(shape: Shape) -> bool:
    inside = [shape["of"]] if "of" in shape else shape.get("fields", {}).values()
    return shape["type"] in ("evidence", "patch") or any(map(_cites, inside))
