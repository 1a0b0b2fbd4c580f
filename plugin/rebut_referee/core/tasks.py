"""A task: one step, put to one seat, in one round."""

from __future__ import annotations

from typing import Any, NamedTuple

from rebut_referee.core.chance import token
from rebut_referee.core.data import Json
from rebut_referee.core.expressions import SEED, evaluate
from rebut_referee.core.ledger import Progress


class Task(NamedTuple):
    key: str
    step: Json
    seat: str
    casting: Json
    """The seat's entry in the protocol: its role, model and stance."""
    round: int
    scope: Json
    progress: Progress
    earlier: tuple[Any, ...]
    """The tasks that this seat has finished and is meant to remember."""

    @property
    def kind(self) -> str:
        return str(self.step["kind"])

    @property
    def ticket(self) -> str:
        """Another for each attempt, so that a spent one is never good again."""
        return token(self.scope[SEED], self.key, self.progress.attempt)

    @property
    def continues(self) -> bool:
        """Whether the seat has a past, in this run or before it, that a fresh agent would lack."""
        return bool(self.earlier) or "adopt" in self.step

    def value_of(self, key: str) -> Any:
        return evaluate(self.step[key], self.scope) if key in self.step else None

    def agent_to_resume(self, unreachable: set[str]) -> str | None:
        if self.earlier:
            agent = self.earlier[-1].progress.agent
        else:
            agent = evaluate(self.step["adopt"]["agent"], self.scope) if "adopt" in self.step else None
        return agent if isinstance(agent, str) and agent not in unreachable else None
