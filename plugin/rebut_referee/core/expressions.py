"""Evaluate a compiled expression. It cannot fail: what is absent is None, and None is empty."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from rebut_referee.core.data import Expression, Scope
from rebut_referee.core.operations import OPERATIONS, field, items
from rebut_referee.core.protocol import Entry, Shape

SEED = "$seed"
"""In every scope, under a name that no spec can spell."""

_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def evaluate(expression: Expression, scope: Scope) -> Any:
    form = expression[0]
    if form == "name":
        return scope.get(expression[1])
    if form == "value":
        return expression[1]
    if form == "field":
        return field(evaluate(expression[1], scope), expression[2])
    return _OPERATORS[form](scope, *expression[1:])


def holds(condition: Expression | None, scope: Scope) -> bool:
    return condition is None or bool(evaluate(condition, scope))


def scopes(entry: Entry, scope: Scope) -> list[Scope]:
    """One scope for each time that an entry with `when`, `for` and `let` applies."""
    if not holds(entry.get("when"), scope):
        return []
    found = [dict(scope)]
    if "each" in entry:
        loop = entry["each"]
        found = [{**scope, loop["name"]: item} for item in items(evaluate(loop["source"], scope))]
    for inner in found:
        for name, expression in entry.get("let", {}).items():
            inner[name] = evaluate(expression, inner)
    return found


def choices(shape: Shape, scope: Scope) -> list[Any]:
    """The values that a `one_of` allows, or the keys that a `one_per` wants."""
    listed = items(evaluate(shape["choices"], scope))
    keys = (value.get(shape.get("key", "id")) if isinstance(value, dict) else value for value in listed)
    return list(dict.fromkeys(key for key in keys if isinstance(key, (str, int))))


def _either(scope: Scope, stop_at: bool, *operands: Expression) -> Any:
    value = None
    for operand in operands:
        value = evaluate(operand, scope)
        if bool(value) is stop_at:
            break
    return value


def _compare(scope: Scope, sign: str, first: Expression, second: Expression) -> bool:
    left, right = evaluate(first, scope), evaluate(second, scope)
    if sign in ("==", "!="):
        return bool(left == right) is (sign == "==")
    if sign in ("in", "not in"):
        found = left in right if isinstance(left, str) and isinstance(right, str) else left in items(right)
        return found is (sign == "in")
    return _alike(left, right, int, str) and bool(_ORDERINGS[sign](left, right))


def _add(scope: Scope, first: Expression, second: Expression) -> Any:
    left, right = evaluate(first, scope), evaluate(second, scope)
    if _alike(left, right, list, str, int):
        return left + right
    return right if left is None else left


def _alike(left: Any, right: Any, *kinds: type) -> bool:
    return any(isinstance(left, kind) and isinstance(right, kind) for kind in kinds)


def _each(scope: Scope, element: Expression, name: str, source: Expression, condition: Expression | None) -> list[Any]:
    inner = dict(scope)
    found = []
    for item in items(evaluate(source, scope)):
        inner[name] = item
        if holds(condition, inner):
            found.append(evaluate(element, inner))
    return found


_OPERATORS: dict[str, Callable[..., Any]] = {
    "list": lambda scope, *elements: [evaluate(element, scope) for element in elements],
    "record": lambda scope, fields: {name: evaluate(value, scope) for name, value in fields.items()},
    "and": lambda scope, *operands: _either(scope, False, *operands),
    "or": lambda scope, *operands: _either(scope, True, *operands),
    "not": lambda scope, operand: not evaluate(operand, scope),
    "if": lambda scope, test, then, otherwise: evaluate(then if evaluate(test, scope) else otherwise, scope),
    "compare": _compare,
    "add": _add,
    "each": _each,
    "call": lambda scope, name, *arguments: OPERATIONS[name](*(evaluate(each, scope) for each in arguments)),
}
