"""The most calls that a run can make, known before the first is paid for."""

from __future__ import annotations

from rebut_referee.core.data import Expression, Scope
from rebut_referee.core.events import Opening
from rebut_referee.core.expressions import evaluate
from rebut_referee.core.flow import opening_scope
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.places import parts_for
from rebut_referee.core.protocol import Step


def most_calls(opening: Opening) -> int:
    scope = opening_scope(opening)
    return sum(_most(step, scope, opening) for step in opening["protocol"]["steps"])


def _most(step: Step, scope: Scope, opening: Opening) -> int:
    if "when" in step and _is_known(step["when"], scope) and not evaluate(step["when"], scope):
        return 0
    if step["kind"] == "repeat":
        return step["repeat"] * sum(_most(inner, scope, opening) for inner in step["steps"])
    if "parts" in step:
        return len(parts_for(step, scope, Ledger(opening)))
    return step.get("max", len(step["seats"]))


def _is_known(expression: Expression, scope: Scope) -> bool:
    """Whether it reads only what there is before the first step."""
    if expression[:1] == ["name"]:
        return expression[1] in scope
    if expression[:1] == ["record"]:
        return False
    return all(_is_known(operand, scope) for operand in expression if isinstance(operand, list))
