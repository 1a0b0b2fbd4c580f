"""Decide what sits in each seat: Claude Code, another vendor, or a program that the user named on the command line."""

import shutil
from functools import partial

from rebut.compiler.roles import Role
from rebut.headless.budget import Budget
from rebut.headless.claude import Claude, ClaudeSeat, Player
from rebut.headless.confinement import check_hooks_run, seat_settings
from rebut.headless.processes import run_process
from rebut.headless.programs import ProgramSeat
from rebut.headless.write_guard import with_guard
from rebut_referee.core.contracts import json_schema
from rebut_referee.core.data import LEAD
from rebut_referee.core.events import Host, Opening
from rebut_referee.core.flow import Flow
from rebut_referee.core.progress import DONE
from rebut_referee.core.protocol import every_step
from rebut_referee.core.tasks import EVERY_SEAT, Executor, Task
from rebut_referee.errors import RefusalError
from rebut_referee.project.bounds import bounds_of
from rebut_referee.runs.run import Run
from rebut_referee.speakers import Speaker
from rebut_referee.vendors.seat import VendorSeat

_TURNS_TO_REPORT = 2
_VENDOR_STDOUT_BYTES = 200_000_000
"""Codex prints all that its commands print, besides its report."""
_LEAD_ROLE = Role(
    LEAD,
    {"tools": ["Read", "Grep", "Glob"], "maxTurns": 30},
    "You chair a review for an engineer who started it from a shell. There is no conversation before this brief, and "
    "nobody to ask: work from the brief and the project's files. Frame questions neutrally, weigh what the seats "
    "report by its evidence, and leave finding faults to them. Your brief gives the shape of the report.",
)


class Seating:
    """`commands` holds what was typed for each seat, or for EVERY_SEAT. What cannot work is refused here, for free."""

    def __init__(self, opening: Opening, roles: dict[str, Role], commands: dict[str, str], host: Host) -> None:
        protocol, project, target = opening["protocol"], opening["project"], opening["target"]
        self._roles, self._commands, self._project = roles, commands, target["copy"] or project
        steps = list(every_step(protocol["steps"]))
        seats = [*protocol["seats"], *[LEAD] * any(step["kind"] == "lead" for step in steps)]
        if gone := {seat["role"] for seat in protocol["seats"].values()} - roles.keys():
            raise RefusalError(f'the role "{min(gone)}" no longer exists', "start a new run")
        elsewhere = {*host["programs"], *host["vendors"]}
        on_claude = EVERY_SEAT not in elsewhere and set(seats) - elsewhere
        if on_claude and any("writes" in step and set(step["seats"]) - elsewhere for step in steps):
            check_hooks_run()
        self._claude = Claude(_find_claude(), self._project, seat_settings(project, target)) if on_claude else None

    def speaker(self, run: Run, task: Task, budget: Budget) -> Speaker:
        role = self._roles[task.role] if task.role else _LEAD_ROLE
        if task.executor is Executor.VENDOR:
            return VendorSeat(run, task, role.prompt, partial(run_process, stdout_bytes=_VENDOR_STDOUT_BYTES))
        if task.executor is Executor.PROGRAM:
            name = next(name for name in task.aliases if name in self._commands)
            schema = json_schema(task.step["returns"], task.scope)
            return ProgramSeat(self._commands[name], self._project, role.prompt, schema)
        assert self._claude
        model = run.model_for(task, default=role.settings.get("model"))
        turns = _TURNS_TO_REPORT if task.progress.exhausted else role.settings.get("maxTurns")
        claude = self._claude
        if "writes" in task.step:
            bounds = bounds_of(run.project, run.ledger.target, task.writable)
            claude = claude._replace(settings=with_guard(claude.settings, bounds))
        return ClaudeSeat(claude, Player(role, model, turns), budget, run.conversation(task))

    def unused(self, flow: Flow) -> list[str]:
        used = {name for task in flow.tasks for name in task.aliases}
        return [name for name in self._commands if name not in used]


def _find_claude() -> str:
    if binary := shutil.which("claude"):
        return binary
    raise RefusalError("claude is not on PATH: install Claude Code, or give --seat-command")


def with_memory(task: Task, flow: Flow) -> Task:
    """A protocol counts on the lead to remember its earlier steps, as a conversation would."""
    if task.kind != "lead":
        return task
    return task._replace(
        earlier=tuple(each for each in flow.tasks if each.kind == "lead" and each.progress.state == DONE)
    )
