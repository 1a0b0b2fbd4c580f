"""Who sits in a step, and what of the target each of them is shown."""

from __future__ import annotations

import re
from typing import NamedTuple

from rebut_referee.core import views
from rebut_referee.core.data import LEAD, SEAT_NAME, Scope
from rebut_referee.core.expressions import evaluate
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.operations import items
from rebut_referee.core.protocol import Step
from rebut_referee.core.target import Target
from rebut_referee.core.views import View


class Place(NamedTuple):
    seat: str
    declared: str
    """The seat in the protocol that it is cast from."""
    scope: Scope
    view: View


def places_for(step: Step, scope: Scope, ledger: Ledger) -> list[Place]:
    if "parts" in step:
        return _one_for_each_part(step, scope, ledger)
    if "each" in step:
        return _one_for_each_item(step, scope, ledger)
    return [_place(step, seat, seat, scope, ledger.target) for seat in step["seats"] or [LEAD]]


def parts_for(step: Step, scope: Scope, ledger: Ledger) -> list[View]:
    """A follow-up deals out only the files that no seat has read as they are."""
    lines = evaluate(step["parts"], scope)
    parts = views.deal(ledger.target, lines if type(lines) is int and lines > 0 else None)
    if ledger.parent and ledger.is_follow_up:
        owed = ledger.parent["owed"]
        return list(filter(None, (tuple(span for span in part if span.path in owed) for part in parts)))
    return parts


def _one_for_each_part(step: Step, scope: Scope, ledger: Ledger) -> list[Place]:
    declared, parts = step["seats"][0], parts_for(step, scope, ledger)
    places = []
    for number, view in enumerate(parts, start=1):
        seat = f"{declared}-{number}" if len(parts) > 1 else declared
        places.append(Place(seat, declared, {**scope, "seat": seat}, view))
    return places


def _one_for_each_item(step: Step, scope: Scope, ledger: Ledger) -> list[Place]:
    declared, loop = step["seats"][0], step["each"]
    taken = {LEAD, *ledger.protocol["seats"]} - {declared}
    places = []
    for number, item in enumerate(items(evaluate(loop["source"], scope)), start=1):
        inner = {**scope, loop["name"]: item}
        name = evaluate(step["seat_name"], inner) if "seat_name" in step else None
        if not isinstance(name, str) or not re.fullmatch(SEAT_NAME, name):
            name = f"{declared}-{number}"
        while name in taken:
            name += f"-{number}"
        taken.add(name)
        places.append(_place(step, name, declared, inner, ledger.target))
    return places


def _place(step: Step, seat: str, declared: str, scope: Scope, target: Target) -> Place:
    scope = {**scope, "seat": seat}
    return Place(seat, declared, scope, _view(step, scope, target))


def _view(step: Step, scope: Scope, target: Target) -> View:
    if step["sees_target"] and "examines" in step:
        quotes = [quote for finding in scope["examined"] for quote in finding["evidence"]]
        return views.around(target, [(quote["path"], quote["line"]) for quote in quotes if "path" in quote])
    if step["sees_target"]:
        return views.whole(target)
    as_an_input = target["text"] and any(evaluate(each["value"], scope) == target["text"] for each in step["sees"])
    return views.whole(target) if as_an_input else ()
