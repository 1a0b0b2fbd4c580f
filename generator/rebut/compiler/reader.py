"""Compile the places in a spec where expressions stand: conditions, loops, templates and blocks of text."""

import ast
import re
from dataclasses import dataclass, replace
from typing import Any

from rebut.compiler.expressions import ExpressionError, Translator, Typed, parse
from rebut.compiler.kinds import SCALAR, UNKNOWN, Kind
from rebut.compiler.parts import Faults, Part
from rebut_referee.core.data import Expression, Json

_PIECE = re.compile(r"\{\{|\}\}|\{((?:[^{}\"]|\"[^\"]*\")+)\}|[{}]")


@dataclass(frozen=True)
class Reader:
    translator: Translator
    faults: Faults

    def knowing(self, **names: Kind) -> "Reader":
        return replace(self, translator=self.translator.knowing(**names))

    def noting(self, reads: set[str]) -> "Reader":
        return replace(self, translator=replace(self.translator, reads=reads))

    def typed(self, part: Part, text: str | None = None) -> Typed:
        if text is None and isinstance(part.value, bool):
            return ["value", part.value], SCALAR
        try:
            return self.translator.translate(parse(text or part.value))
        except ExpressionError as error:
            self.faults.add(part, error.message, error.hint, word=error.word)
            return ["name", ""], UNKNOWN

    def expressions(self, part: Part, *keys: str) -> dict[str, Expression]:
        return {key: self.typed(part[key])[0] for key in keys if key in part}

    def list_with(self, part: Part, *fields: str) -> Expression:
        code, kind = self.typed(part)
        lacking = [name for name in fields if kind.item.name != "unknown" and name not in kind.item.fields]
        if kind.name not in ("list", "unknown") or lacking:
            self.faults.add(
                part, "this must be a list" + (f" of items that have {' and '.join(fields)}" if fields else "")
            )
        return code

    def template(self, part: Part) -> list[Any]:
        text, pieces, position = str(part.value), [], 0
        for match in _PIECE.finditer(text):
            if len(match[0]) == 1:
                self.faults.add(
                    part, f'this "{match[0]}" has no partner', f'write "{match[0] * 2}" for the sign itself'
                )
            pieces += [text[position : match.start()], self.typed(part, match[1])[0] if match[1] else match[0][0]]
            position = match.end()
        return [piece for piece in [*pieces, text[position:]] if piece]

    def loop(self, part: Part) -> tuple[Json, Kind, "Reader"]:
        """A `for`: its compiled form, the kind of its list, and a reader that knows its name."""
        try:
            node = parse(f"[None for {part.value}\n]") if re.match(r"\w+ in\s", part.value) else None
            if not isinstance(node, ast.ListComp) or len(node.generators) > 1:
                raise ExpressionError('"for" must read "NAME in LIST"', 'an "if CONDITION" may follow')
            name, source, condition, inner = self.translator.loop(node.generators[0])
        except ExpressionError as error:
            self.faults.add(part, error.message, error.hint, word=error.word)
            name = part.value.split(" ")[0]
            return {"name": name, "in": ["list"]}, UNKNOWN, self.knowing(**{name: UNKNOWN})
        kind = self.translator.translate(node.generators[0].iter)[1]
        if condition:
            source, kind = ["each", ["name", name], name, source, condition], replace(kind, fewest=0)
        return {"name": name, "in": source}, kind, replace(self, translator=inner)

    def entry(self, part: Part) -> tuple[Json, "Reader"]:
        """Its `when`, `for` and `let`, and a reader for the rest of it."""
        entry: Json = self.expressions(part, "when")
        reader = self
        if "for" in part:
            entry["for"], _, reader = self.loop(part["for"])
        for name, value in part.named("let").items():
            entry.setdefault("let", {})[name], kind = reader.typed(value)
            reader = reader.knowing(**{name: kind})
        return entry, reader

    def sayings(self, parts: list[Part]) -> list[Json]:
        entries = [(part, *self.entry(part)) for part in parts]
        return [{**entry, "say": reader.template(part["say"])} for part, entry, reader in entries]

    def block(self, part: Part) -> Json:
        if isinstance(part.content, str):
            return {"line": self.template(part)}
        block, reader = self.entry(part)
        common = ("when", "for", "let", "heading", "empty")
        kind = self.faults.one_of(part, "this block", {"line": (), "columns": ()}, common)
        if kind == "columns":
            block["columns"] = {title: reader.template(cell) for title, cell in part.named("columns").items()}
        elif kind:
            block["line"] = reader.template(part["line"])
        return {**part.plain("heading", "empty"), **block}
