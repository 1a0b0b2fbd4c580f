"""Compile the places in a spec where expressions stand: conditions, loops, templates and blocks of text."""

import ast
import re
from dataclasses import dataclass, replace
from typing import cast

from rebut.compiler.expressions import ExpressionError, Translator, Typed, UnknownNameError, parse
from rebut.compiler.kinds import SCALAR, UNKNOWN, Kind
from rebut.compiler.parts import Faults, Part
from rebut.sources.diagnostics import quoted
from rebut_referee.core.data import Expression, Template
from rebut_referee.core.protocol import Block, Entry, Loop, Saying

RESERVED = {
    *("target", "args", "lenses", "today", "missing", "round", "previous", "seat", "report", "true", "false", "null"),
    *("findings", "patched", "outcome", "meaning", "edited"),
}
_PIECE = re.compile(r"\{\{|\}\}|\{((?:[^{}\"]|\"[^\"]*\")+)\}|[{}]")


@dataclass(frozen=True)
class Reader:
    translator: Translator
    faults: Faults
    subject: str = ""
    """How a fault about an unknown name starts, such as `step "judge" sees`."""

    def knowing(self, /, **names: Kind) -> "Reader":
        return replace(self, translator=self.translator.knowing(**names))

    def noting(self, reads: set[str]) -> "Reader":
        return replace(self, translator=replace(self.translator, reads=reads))

    def without(self, name: str) -> "Reader":
        names = {other: kind for other, kind in self.translator.names.items() if other != name}
        return replace(self, translator=replace(self.translator, names=names))

    def refuse(self, part: Part, error: ExpressionError) -> None:
        unknown = self.subject and isinstance(error, UnknownNameError)
        message = f'{self.subject} "{error.word}", which is not a step' if unknown else error.message
        self.faults.add(part, message, error.hint, word=error.word)

    def typed(self, part: Part, text: str | None = None) -> Typed:
        if text is None and not isinstance(part.value, str):
            return ["value", part.value], SCALAR
        try:
            return self.translator.translate(parse(text or part.value))
        except ExpressionError as error:
            self.refuse(part, error)
            return ["name", ""], UNKNOWN

    def expression(self, part: Part) -> Expression:
        return self.typed(part)[0]

    def list_with(self, part: Part, *fields: str) -> Expression:
        code, kind = self.typed(part)
        lacking = [name for name in fields if kind.item.name != "unknown" and name not in kind.item.fields]
        if kind.name not in ("list", "unknown") or lacking:
            having = f" of items that have {' and '.join(map(quoted, fields))}" if fields else ""
            self.faults.add(part, f"this must be a list{having}", "put a single item in brackets" * (not fields))
        return code

    def require_text(self, part: Part, item: Kind, *fields: str) -> None:
        for name in (name for name in fields if item.fields.get(name, UNKNOWN).name in ("list", "record")):
            self.faults.add(part, f'the "{name}" of these items is not text', 'give that field the type "text"')

    def template(self, part: Part) -> Template:
        text, pieces, position = str(part.value), [], 0
        for match in _PIECE.finditer(text):
            if len(match[0]) == 1:
                self.faults.add(
                    part, f'this "{match[0]}" has no partner', f'write "{match[0] * 2}" for the sign itself'
                )
            pieces += [text[position : match.start()], self.typed(part, match[1])[0] if match[1] else match[0][0]]
            position = match.end()
        return [piece for piece in [*pieces, text[position:]] if piece]

    def loop(self, part: Part) -> tuple[Loop, Kind, "Reader"]:
        """A `for`: its compiled form, the kind of its list, and a reader that knows its name."""
        try:
            node = parse(f"[None for {part.value}\n]") if re.match(r"\w+ in\s", part.value) else None
            if not isinstance(node, ast.ListComp) or len(node.generators) > 1:
                raise ExpressionError('"for" must read "NAME in LIST"', 'an "if CONDITION" may follow')
            name, source, condition, inner = self.translator.loop(node.generators[0])
        except ExpressionError as error:
            self.refuse(part, error)
            name = part.value.split(" ")[0]
            return {"name": name, "source": ["list"]}, UNKNOWN, self.knowing(**{name: UNKNOWN})
        if name in RESERVED:
            self.faults.add(part, f'the name "{name}" is taken', "choose another for the item", word=name)
        kind = self.translator.translate(node.generators[0].iter)[1]
        if condition:
            source, kind = ["each", ["name", name], name, source, condition], replace(kind, fewest=0)
        return {"name": name, "source": source}, kind, replace(self, translator=inner)

    def findings(self, part: Part) -> Loop:
        """A `for` whose items must be findings."""
        loop, kind, _ = self.loop(part)
        if kind.item.name != "unknown" and "blocking" not in kind.item.fields:
            self.faults.add(part, "these are not from the list of findings", 'write "f in findings if CONDITION"')
        return loop

    def entry(self, part: Part) -> tuple[Entry, "Reader"]:
        """Its `when`, `for` and `let`, and a reader for the rest of it."""
        entry: Entry = {}
        reader = self
        if "when" in part:
            entry["when"] = self.expression(part["when"])
        if "for" in part:
            entry["each"], _, reader = self.loop(part["for"])
        for name, value in part.named("let").items():
            if "each" in entry and name == entry["each"]["name"]:
                self.faults.add(value, f'"{name}" already names the item', "choose another name", key=True)
            entry.setdefault("let", {})[name], kind = reader.typed(value)
            reader = reader.knowing(**{name: kind})
        return entry, reader

    def sayings(self, parts: list[Part]) -> list[Saying]:
        entries = [(part, *self.entry(part)) for part in parts]
        return [{**entry, "say": reader.template(part["say"])} for part, entry, reader in entries]

    def block(self, part: Part) -> Block:
        if isinstance(part.content, str):
            return {"line": self.template(part)}
        entry, reader = self.entry(part)
        block = cast(Block, entry)
        forms = {"line": ("for", "let"), "columns": ("for", "let"), "findings": ()}
        form = self.faults.one_of(part, "this block", forms, ("when", "heading", "empty"))
        if form == "columns":
            block["columns"] = {title: reader.template(cell) for title, cell in part.named("columns").items()}
        elif form == "findings":
            block["each"], block["writes_up"] = self.findings(part["findings"]), True
        elif form:
            block["line"] = reader.template(part["line"])
        if "heading" in part:
            block["heading"] = part.get("heading")
        if "empty" in part:
            block["empty"] = part.get("empty")
        return block
