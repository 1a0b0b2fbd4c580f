"""Compile the subset of Python that specs may use, resolving every name and field."""

import ast
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, reduce
from typing import Any

from rebut.compiler import kinds
from rebut.compiler.kinds import NOTHING, SCALAR, Kind
from rebut.sources.diagnostics import suggest
from rebut_referee.core.data import Expression
from rebut_referee.core.expressions import SEED

LONGEST = 2000
DEEPEST = 30
MOST_VALUES = 1_000_000
_SIGNS = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.In: "in",
    ast.NotIn: "not in",
}
_WORDS = {"true": True, "false": False, "null": None}
_SUBSET = "expressions have names, fields, literals, and, or, not, if, comparisons, +, comprehensions and operations"
_KNOWN_ONLY = {
    **dict.fromkeys(("round", "previous"), "inside a loop"),
    **dict.fromkeys(("outcome", "meaning"), "once the outcome is chosen, which is after the patches"),
    "findings": "once the steps have begun",
    "examined": 'in a step that has "examines"',
    "patched": "once the patches are made",
    "missing": "in a step",
    "seat": "in a step that asks a seat",
    "report": 'in a step\'s "rules"',
    "edited": 'in "afterwards"',
}

Typed = tuple[Expression, Kind]


class ExpressionError(Exception):
    def __init__(self, message: str, hint: str = "", word: str | None = None) -> None:
        super().__init__(message)
        self.message, self.hint, self.word = message, hint, word


class UnknownNameError(ExpressionError):
    def __init__(self, name: str, known: list[str]) -> None:
        hint = f"it is known only {_KNOWN_ONLY[name]}" if name in _KNOWN_ONLY else suggest(name, known)
        super().__init__(f'"{name}" is not a step, or a name known here', hint, name)


@cache
def parse(text: str) -> ast.expr:
    if not text.strip():
        raise ExpressionError("the expression is empty", "write one, or leave it out")
    if len(text) > LONGEST:
        raise ExpressionError(f"the expression is longer than {LONGEST:,} characters", "name its parts in a let step")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            tree = ast.parse(f"(\n{text}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # Python's own reason differs between its versions, and speaks of brackets that were added here.
        raise ExpressionError("this is not an expression", _SUBSET) from None
    # Each level but the innermost few takes a word or a sign, so most expressions need no walk.
    level: list[ast.AST] = [tree] if len(re.findall(r"\w+|[^\w\s]", text)) > DEEPEST - 3 else []
    for _ in range(DEEPEST):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise ExpressionError(f"the expression is nested more than {DEEPEST} deep", "name its parts in a let step")
    return tree


@dataclass(frozen=True)
class Translator:
    names: dict[str, Kind]
    reads: set[str] = field(default_factory=set)
    """Collects the names that expressions take from `names`."""
    local: dict[str, Kind] = field(default_factory=dict)
    repeats: int = 1
    """How often the loops around an expression would work it out."""

    def knowing(self, /, **local: Kind) -> "Translator":
        return Translator(self.names, self.reads, {**self.local, **local}, self.repeats)

    def translate(self, node: ast.expr) -> Typed:
        if type(node) not in _FORMS:
            raise _outside(node)
        code, kind = _FORMS[type(node)](self, node)
        if max(self.repeats, kind.size) > MOST_VALUES or kind.depth > DEEPEST:
            raise ExpressionError(
                f"the expression could grow past {MOST_VALUES:,} values, or {DEEPEST} levels",
                "nest fewer lists, and join fewer copies",
            )
        return code, kind

    def loop(self, clause: ast.comprehension) -> tuple[str, Expression, Expression | None, "Translator"]:
        """The name, source and condition of a `for`, and a translator that knows the name."""
        if not isinstance(clause.target, ast.Name) or clause.is_async or len(clause.ifs) > 1:
            raise _outside(clause.target)
        source, kind = self._of_kind(clause.iter, "list")
        inner = replace(self.knowing(**{clause.target.id: kind.item}), repeats=self.repeats * max(1, kind.length))
        return clause.target.id, source, inner.translate(clause.ifs[0])[0] if clause.ifs else None, inner

    def _of_kind(self, node: ast.expr, wanted: str) -> Typed:
        code, kind = self.translate(node)
        if kind.name not in (wanted, "unknown", "nothing"):
            hint = (
                f"its fields are {', '.join(kind.fields)}"
                if kind.fields
                else "use first(), find() or a comprehension" * (kind.name == "list")
            )
            raise ExpressionError(f'"{ast.unparse(node)}" is not a {wanted}', hint, ast.unparse(node))
        return code, kind

    def _constant(self, node: ast.Constant) -> Typed:
        if not isinstance(node.value, str | int | None):
            raise _outside(node)
        return ["value", node.value], NOTHING if node.value is None else SCALAR

    def _name(self, node: ast.Name) -> Typed:
        if node.id in self.local:
            return ["name", node.id], self.local[node.id]
        if node.id in _WORDS:
            return self._constant(ast.Constant(_WORDS[node.id]))
        if node.id not in self.names:
            raise UnknownNameError(node.id, [*self.local, *self.names])
        self.reads.add(node.id)
        return ["name", node.id], self.names[node.id]

    def _attribute(self, node: ast.Attribute) -> Typed:
        of_last_round = isinstance(node.value, ast.Name) and node.value.id == "previous" not in self.local
        code, kind = (replace(self, reads=set()) if of_last_round else self)._of_kind(node.value, "record")
        if of_last_round:
            self.reads.add(f"previous.{node.attr}")
        return ["field", code, node.attr], _field(kind, node.attr, node.value)

    def _list(self, node: ast.List) -> Typed:
        elements = [self.translate(element) for element in node.elts]
        kind = reduce(kinds.either, (kind for _, kind in elements), NOTHING)
        return ["list", *(code for code, _ in elements)], kinds.list_of(kind, len(elements), len(elements))

    def _dict(self, node: ast.Dict) -> Typed:
        fields = {
            _literal(key or node): self.translate(value) for key, value in zip(node.keys, node.values, strict=True)
        }
        return ["record", {name: code for name, (code, _) in fields.items()}], Kind(
            "record", {name: kind for name, (_, kind) in fields.items()}
        )

    def _boolop(self, node: ast.BoolOp) -> Typed:
        operands = [self.translate(operand) for operand in node.values]
        if isinstance(node.op, ast.And):
            return ["and", *(code for code, _ in operands)], operands[-1][1].perhaps_absent()
        return ["or", *(code for code, _ in operands)], reduce(kinds.either, (kind for _, kind in operands))

    def _unaryop(self, node: ast.UnaryOp) -> Typed:
        if not isinstance(node.op, ast.Not):
            raise _outside(node)
        return ["not", self.translate(node.operand)[0]], SCALAR

    def _ifexp(self, node: ast.IfExp) -> Typed:
        (then, one), (otherwise, other) = self.translate(node.body), self.translate(node.orelse)
        return ["if", self.translate(node.test)[0], then, otherwise], kinds.either(one, other)

    def _binop(self, node: ast.BinOp) -> Typed:
        if (
            isinstance(node.op, ast.Sub)
            and (spelt := ast.unparse(node).replace(" - ", "-").partition(".")[0]).replace("-", "_") in self.names
        ):
            raise ExpressionError(f'"{spelt}" reads as a subtraction', f'write "{spelt.replace("-", "_")}"', spelt)
        if not isinstance(node.op, ast.Add):
            raise _outside(node)
        (left, one), (right, other) = self.translate(node.left), self.translate(node.right)
        if {one.name, other.name} == {"list", "scalar"} or "record" in (one.name, other.name):
            raise ExpressionError(
                "+ joins two lists, two texts or two numbers", "put a single item in brackets", ast.unparse(node)
            )
        return ["add", left, right], kinds.added(one, other)

    def _compare(self, node: ast.Compare) -> Typed:
        if len(node.ops) > 1 or type(node.ops[0]) not in _SIGNS:
            raise _outside(node)
        (left, one), (right, other) = self.translate(node.left), self.translate(node.comparators[0])
        _check_choices(node.left, one, node.comparators[0])
        _check_choices(node.comparators[0], other, node.left)
        return ["compare", _SIGNS[type(node.ops[0])], left, right], SCALAR

    def _listcomp(self, node: ast.ListComp | ast.GeneratorExp) -> Typed:
        if len(node.generators) > 1:
            raise ExpressionError("a comprehension may have one for", "use flatten()")
        name, source, condition, inner = self.loop(node.generators[0])
        element, kind = inner.translate(node.elt)
        return ["each", element, name, source, condition], kinds.list_of(kind, length=inner.repeats // self.repeats)

    def _call(self, node: ast.Call) -> Typed:
        if not isinstance(node.func, ast.Name) or node.keywords:
            raise _outside(node)
        name = node.func.id
        if name not in kinds.SIGNATURES:
            raise ExpressionError(f'"{name}" is not an operation', suggest(name, kinds.SIGNATURES), name)
        parameters, result = kinds.SIGNATURES[name]
        if len(node.args) != len(parameters) and not (name == "pick" and len(node.args) > 2):
            raise ExpressionError(
                f"{name} has the wrong number of arguments", f"it is {name}({', '.join(parameters)})", name
            )
        arguments = [
            self._of_kind(each, "list") if parameters[index : index + 1] == ("list",) else self.translate(each)
            for index, each in enumerate(node.args)
        ]
        kind = result(arguments[0][1])
        if name == "pick":
            picked = {key: _field(kind.item, key, node.args[0]) for key in map(_literal, node.args[1:])}
            kind = kinds.list_of(Kind("record", picked), length=kind.length)
        return ["call", name, *([["name", SEED]] if name == "labelled" else []), *(code for code, _ in arguments)], kind


_FORMS: dict[type[ast.expr], Callable[[Translator, Any], Typed]] = {
    ast.Constant: Translator._constant,
    ast.Name: Translator._name,
    ast.Attribute: Translator._attribute,
    ast.List: Translator._list,
    ast.Dict: Translator._dict,
    ast.BoolOp: Translator._boolop,
    ast.UnaryOp: Translator._unaryop,
    ast.IfExp: Translator._ifexp,
    ast.BinOp: Translator._binop,
    ast.Compare: Translator._compare,
    ast.ListComp: Translator._listcomp,
    ast.GeneratorExp: Translator._listcomp,
    ast.Call: Translator._call,
}


def _field(kind: Kind, name: str, owner: ast.expr) -> Kind:
    if kind.name == "record" and name not in kind.fields:
        raise ExpressionError(f'"{ast.unparse(owner)}" has no field "{name}"', suggest(name, kind.fields), name)
    return kind.fields.get(name, kind.item)


def _literal(node: ast.expr) -> str:
    if not isinstance(node, ast.Constant) or not isinstance(node.value, str):
        raise ExpressionError(f'"{ast.unparse(node)}" must be a name in quotes', word=ast.unparse(node))
    return node.value


def _check_choices(subject: ast.expr, kind: Kind, other: ast.expr) -> None:
    for node in other.elts if isinstance(other, ast.List) else [other]:
        if (
            kind.choices
            and isinstance(node, ast.Constant)
            and isinstance(node.value, str)
            and node.value not in kind.choices
        ):
            raise ExpressionError(
                f'"{ast.unparse(subject)}" is never "{node.value}"', suggest(node.value, kind.choices), node.value
            )


def _outside(node: ast.expr) -> ExpressionError:
    return ExpressionError(
        f'"{ast.unparse(node)}" is outside the subset of Python that specs may use', _SUBSET, ast.unparse(node)
    )
