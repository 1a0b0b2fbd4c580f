"""What the plan gate has done about a plan file, in one conversation."""

from __future__ import annotations

from rebut_referee.core.data import TypedDict
from rebut_referee.store.sessions import Session

_NOTE = "gate"


class Passage(TypedDict):
    run: str | None
    """The folder of the plan's latest review."""
    offered: bool
    """Whether the user has been asked if they want one."""
    rechecked: bool
    turned_back: int
    """How often the lead has tried to leave plan mode while that review was under way."""


def passage_of(session: Session, plan: str) -> Passage | None:
    plans: dict[str, Passage] = session.note(_NOTE).get("plans", {})
    return plans.get(plan)


def new_passage() -> Passage:
    return {"run": None, "offered": False, "rechecked": False, "turned_back": 0}


def keep_passage(session: Session, plan: str, passage: Passage) -> None:
    plans = session.note(_NOTE).get("plans", {})
    session.keep_note(_NOTE, {"plans": {**plans, plan: passage}})
