"""Compile a report's fields into the shape that the referee checks, and the kind that later steps read."""

from dataclasses import dataclass, replace

from rebut.compiler import kinds
from rebut.compiler.kinds import SCALAR, UNKNOWN, Kind
from rebut.compiler.parts import Part
from rebut.compiler.reader import Reader
from rebut.sources.diagnostics import suggest
from rebut_referee.core.data import Json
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
}
_FORMS = {"type": (), "one_of": (), "range": (), "list": ("min", "max", "ids"), "one_per": ("key", "of")}
_REFEREES_OWN = ("seat", "item", "verified", "unverified", "blocked", "coverage_gaps")
_FINDING_FIELDS = {"title": ("text",), "failure": ("text",), "severity": ("one_of",), "evidence": ("evidence",)}

Shaped = tuple[Json, Kind]
_UNUSABLE: Shaped = {"type": "record", "fields": {}}, UNKNOWN


@dataclass(frozen=True)
class Shaper:
    reader: Reader
    shapes: dict[str, Part]
    compiled: list[Part]
    """Every field so far, since shapes that use shapes can multiply."""
    inside: tuple[str, ...] = ()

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
        elif name in _LEAVES:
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
                self._refuse_ids(inner)
            if "needed_if" in inner:
                condition = self.reader.knowing(**beside).expressions(inner, "needed_if")
                fields[name][0].update(condition, needed_text=inner.get("needed_if").replace(" == ", " is "))
        shape: Json = {"type": "record", "fields": {name: shape for name, (shape, _) in fields.items()}}
        if _cites(shape):
            return {**shape, "cites": True}, kinds.record(
                **beside, **({} if "verified" in beside else {"verified": SCALAR})
            )
        return shape, kinds.record(**beside)

    def _refuse_ids(self, part: Part) -> None:
        if "ids" in part:
            hint = 'move the list to the top of "returns"'
            self.reader.faults.add(part["ids"], "only a report's own lists are numbered", hint)

    def _field(self, part: Part) -> Shaped:
        if isinstance(part.content, str):
            return ({"type": part.value}, _LEAVES[part.value]) if part.value in _LEAVES else self._named(part)
        form = self.reader.faults.one_of(part, "this field", _FORMS, ("about", "optional", "needed_if"))
        shape, kind = getattr(self, f"_{form}")(part) if form else ({"type": "text"}, UNKNOWN)
        absent = part.get("optional") or "needed_if" in part
        return {**shape, **part.plain("about", "optional")}, kind.perhaps_absent() if absent else kind

    def _type(self, part: Part) -> Shaped:
        return self._field(part["type"])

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
        is_field = isinstance(entry.content, str) or any(form in entry for form in _FORMS)
        shape, kind = self._field(entry) if is_field else self._record(entry)
        if is_field:
            self._refuse_ids(entry)
        if part.get("min", 0) > part.get("max", part.get("min", 0)):
            self.reader.faults.add(part["min"], '"min" is above "max"', "no list could fit both")
        if "ids" in part:
            self._check_numbered(part["ids"], shape)
            kind = kind.plus(id=SCALAR)
        # A numbered entry whose quote does not hold is taken out of its list.
        fewest = 0 if "ids" in part and _cites(shape) else int(part.get("min", 0))
        return {"type": "list", "of": shape, **part.plain("min", "max", "ids")}, kinds.list_of(kind, fewest)

    def _one_per(self, part: Part) -> Shaped:
        key = part.get("key", "id")
        shape, kind = self._record(part["of"]) if self.reader.faults.require(part, "this field", "of") else _UNUSABLE
        if key in shape["fields"]:
            self.reader.faults.add(part["of"], f'each object already has "{key}", as its key', "leave it out", word=key)
        over_records = self.reader.typed(part["one_per"])[1].item.name == "record"
        choices = self.reader.list_with(part["one_per"], *([key] if over_records else []))
        compiled = {"type": "one_per", "key": key, "choices": choices, "choices_text": part.get("one_per"), "of": shape}
        return compiled, kinds.list_of(kind.plus(**{key: SCALAR}))

    def _check_numbered(self, part: Part, shape: Json) -> None:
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


def _cites(shape: Json) -> bool:
    inside = [shape["of"]] if "of" in shape else shape.get("fields", {}).values()
    return shape["type"] in ("evidence", "patch") or any(map(_cites, inside))
