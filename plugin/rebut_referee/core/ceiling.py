"""The most calls that a run can make, known before the first is paid for."""

from __future__ import annotations

from rebut_referee.core.data import Expression, Scope
from rebut_referee.core.events import Opening
from rebut_referee.core.expressions import evaluate
from rebut_referee.core.findings import as_value
from rebut_referee.core.flow import opening_scope
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.operations import items
from rebut_referee.core.places import parts_for
from rebut_referee.core.protocol import Step, every_step
from rebut_referee.core.rulings import raises_findings


def most_calls(opening: Opening) -> int:
    scope = opening_scope(opening)
    return sum(_most(step, scope, opening) for step in opening["protocol"]["steps"])


def _most(step: Step, scope: Scope, opening: Opening) -> int:
    if "when" in step and _never_holds(step["when"], scope):
        return 0
    if step["kind"] == "repeat":
        rounds = [{**scope, "round": turn} for turn in range(1, step["repeat"] + 1)]
        calls = sum(_most(inner, each, opening) for each in rounds for inner in step["steps"])
        return calls * _items(step, scope, opening)
    if "parts" in step:
        will_change = any(each["kind"] == "freeze" for each in opening["protocol"]["steps"])
        ledger = Ledger({**opening, "parent": None} if will_change else opening)
        return len(parts_for(step, scope, ledger))
    return step.get("max", len(step["seats"]))


def _items(loop: Step, scope: Scope, opening: Opening) -> int:
    """A follow-up knows its findings, if no step of it before the loop could raise or settle one."""
    if "each" not in loop:
        return 1
    steps, name = opening["protocol"]["steps"], loop["each"]["name"]
    earlier = list(every_step(steps[: steps.index(loop)]))
    if opening["parent"] and not any("examines" in step or raises_findings(step) for step in earlier):
        scope = {**scope, "findings": [as_value(finding) for finding in opening["parent"]["findings"]]}
    if not _is_known(loop["each"]["source"], {**scope, name: None}):
        return loop["max"]
    return min(loop["max"], len(items(evaluate(loop["each"]["source"], scope))))


def _never_holds(condition: Expression, scope: Scope) -> bool:
    if condition[0] == "and":
        return any(_never_holds(operand, scope) for operand in condition[1:])
    return _is_known(condition, scope) and not evaluate(condition, scope)


def _is_known(expression: Expression, scope: Scope) -> bool:
    """Whether it reads only what there is before the first step."""
    if expression[:1] == ["name"]:
        return expression[1] in scope
    if expression[:1] == ["record"]:
        return False
    return all(_is_known(operand, scope) for operand in expression if isinstance(operand, list))
