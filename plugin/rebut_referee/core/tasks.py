"""A task: one step, put to one seat, in one round."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from rebut_referee.core.chance import token
from rebut_referee.core.data import Json, Scope
from rebut_referee.core.events import Host
from rebut_referee.core.expressions import SEED, evaluate
from rebut_referee.core.operations import items
from rebut_referee.core.progress import DONE, Progress
from rebut_referee.core.protocol import Casting, Step, StepKind, lists_findings, report_fields
from rebut_referee.core.views import View

EVERY_SEAT = "*"


class Executor(Enum):
    """What carries a task out."""

    REFEREE = "the referee"
    CONVERSATION = "the conversation"
    SUBAGENT = "a subagent"
    TEAMMATE = "a teammate"
    CLAUDE = "claude -p"
    PROGRAM = "a program"
    VENDOR = "another vendor's program"


class Task(NamedTuple):
    key: str
    step: Step
    seat: str
    aliases: tuple[str, ...]
    """What `--seat` may call it, the most exact first. The second critic is critic-2, whatever the lead named it."""
    casting: Casting | None
    round: int
    scope: Scope
    view: View
    """The part of the target that its brief holds."""
    executor: Executor
    progress: Progress
    earlier: tuple[Task, ...]
    """The tasks that this seat has finished and is meant to remember."""

    @property
    def kind(self) -> StepKind:
        return self.step["kind"]

    @property
    def role(self) -> str | None:
        return self.casting["role"] if self.casting else None

    @property
    def ticket(self) -> str:
        """Another for each attempt, so that a spent one is never good again."""
        return token(self.scope[SEED], self.key, self.progress.attempt)

    @property
    def continues(self) -> bool:
        """Whether the seat has a past, in this run or before it, that a fresh agent would lack."""
        return bool(self.earlier) or "adopt" in self.step

    @property
    def has_read_its_view(self) -> bool:
        calls = self.progress.calls
        return self.progress.state == DONE and not (calls and calls[-1].compacted)

    @property
    def raised(self) -> Json:
        """Its lists of findings, even if it never finished."""
        report = self.progress.value or self.progress.draft
        fields = report_fields(self.step)
        return {name: report[name] for name in fields if lists_findings(fields[name]) and report.get(name)}

    @property
    def writable(self) -> list[str]:
        """The paths that its seat may change."""
        if "writes" not in self.step:
            return []
        return [str(path) for path in items(evaluate(self.step["writes"], self.scope))]

    def agent_to_resume(self, unreachable: set[str]) -> str | None:
        agent = None
        if self.progress.exhausted:
            agent = self.progress.exhausted.agent
        elif self.earlier:
            agent = self.earlier[-1].progress.agent
        elif "adopt" in self.step:
            agent = evaluate(self.step["adopt"]["agent"], self.scope)
        return agent if isinstance(agent, str) and agent not in unreachable else None


def choice_for(aliases: tuple[str, ...], host: Host) -> str:
    """The vendor that the user gave the seat to, or "". The most exact name wins, even if it has a command."""
    for alias in aliases:
        if alias in host["programs"]:
            break
        if alias in host["vendors"]:
            return host["vendors"][alias]
    return ""


def executor_of(kind: StepKind, aliases: tuple[str, ...], host: Host) -> Executor:
    if kind in ("snapshot", "skills", "write", "weigh", "freeze"):
        return Executor.REFEREE
    if host["session"] and kind != "seat":
        return Executor.CONVERSATION
    if choice_for(aliases, host):
        return Executor.VENDOR
    if any(alias in host["programs"] for alias in aliases):
        return Executor.PROGRAM
    if not host["session"]:
        return Executor.CLAUDE
    return Executor.TEAMMATE if host["teams"] else Executor.SUBAGENT
