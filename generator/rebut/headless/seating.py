"""Decide what sits in each seat: Claude Code, or a program that the user named on the command line."""

import re
import shutil

from rebut.compiler.roles import Role
from rebut.headless.budget import Budget
from rebut.headless.claude import Claude, ClaudeSeat
from rebut.headless.confinement import seat_settings
from rebut.headless.programs import ProgramSeat
from rebut.headless.speakers import Speaker
from rebut.sources.diagnostics import closest, suggest
from rebut_referee.core.briefs import brief
from rebut_referee.core.data import LEAD, Json
from rebut_referee.core.events import Opening
from rebut_referee.core.flow import Flow
from rebut_referee.core.progress import DONE
from rebut_referee.core.protocol import Step, every_step
from rebut_referee.core.tasks import EVERY_SEAT, Executor, Task
from rebut_referee.errors import RefusalError
from rebut_referee.runs.run import Run

_LEAD_ROLE = Role(
    LEAD,
    {"tools": ["Read", "Grep", "Glob"], "maxTurns": 30},
    "You chair a review for an engineer who started it from a shell. There is no conversation before this brief, and "
    "nobody to ask: work from the brief and the project's files. Frame questions neutrally, weigh what the seats "
    "report by its evidence, and leave finding faults to them. Your brief gives the shape of the report.",
)


class Seating:
    """`commands` maps a seat's name, or EVERY_SEAT, to a shell command. What cannot work is refused here, for free."""

    def __init__(self, opening: Opening, roles: dict[str, Role], commands: dict[str, str]) -> None:
        protocol, project, target = opening["protocol"], opening["project"], opening["target"]
        self._roles, self._commands, self._project = roles, commands, target["copy"] or project
        steps = list(every_step(protocol["steps"]))
        seats = [*protocol["seats"], *[LEAD] * any(step["kind"] == "lead" for step in steps)]
        for name in commands.keys() - {EVERY_SEAT, *seats}:
            _check_name(name, seats, steps)
        if gone := {seat["role"] for seat in protocol["seats"].values()} - roles.keys():
            raise RefusalError(f'the role "{min(gone)}" no longer exists', "start a new run")
        on_claude = EVERY_SEAT not in commands and set(seats) - commands.keys()
        self._claude = Claude(_find_claude(), project, seat_settings(project, target)) if on_claude else None

    def speaker(self, run: Run, task: Task, budget: Budget) -> Speaker:
        role = self._roles[task.role] if task.role else _LEAD_ROLE
        task = _with_memory(task, run.flow)
        if task.executor is Executor.PROGRAM:
            name = next(name for name in task.aliases if name in self._commands)
            return ProgramSeat(self._commands[name], self._project, role.prompt, brief(task, run.flow, resumed=False))
        assert self._claude
        earlier = _conversation(task, run)
        text = brief(task, run.flow, resumed=bool(earlier))
        return ClaudeSeat(self._claude.command(role, run.model_for(task)), self._project, budget, text, earlier)

    def unused(self, flow: Flow) -> list[str]:
        used = {name for task in flow.tasks for name in task.aliases}
        return [name for name in self._commands if name not in used]


def _find_claude() -> str:
    if binary := shutil.which("claude"):
        return binary
    raise RefusalError("claude is not on PATH: install Claude Code, or give --seat-command")


def _check_name(name: str, seats: list[str], steps: list[Step]) -> None:
    numbered = any(re.fullmatch(rf"{step['seats'][0]}-[1-9]\d*", name) for step in steps if step["many"])
    named_later = any("seat_name" in step for step in steps) and not closest(name, seats, 0.8)
    if not (numbered or named_later):
        raise RefusalError(f'there is no seat "{name}"', suggest(name, seats))


def _with_memory(task: Task, flow: Flow) -> Task:
    """A protocol counts on the lead to remember its earlier steps, as a conversation would."""
    if task.kind != "lead":
        return task
    return task._replace(
        earlier=tuple(each for each in flow.tasks if each.kind == "lead" and each.progress.state == DONE)
    )


def _conversation(task: Task, run: Run) -> list[Json]:
    """Only one that this run began: an agent's id can come from a report, and so could name any of the user's."""
    agent = task.agent_to_resume(run.ledger.unreachable)
    calls = [call for each in run.flow.tasks for call in each.progress.calls if agent and call.agent == agent]
    return [{"agent": agent, "tokens": call.tokens or 0, "cost": call.cost or 0} for call in calls]
