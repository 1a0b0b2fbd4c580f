"""A seat on another vendor's program, in one conversation for its repairs and later rounds."""

from __future__ import annotations

import os
import shutil

from rebut_referee.core.chance import token
from rebut_referee.core.events import Launch, Usage
from rebut_referee.core.tasks import Task, choice_for
from rebut_referee.core.vendors import is_vendor
from rebut_referee.errors import RefusalError
from rebut_referee.runs.run import Run
from rebut_referee.speakers import Reply, RunProcess, SeatDiedError, with_role
from rebut_referee.vendors.codex import Codex
from rebut_referee.vendors.gemini import Gemini
from rebut_referee.vendors.turns import Bench, Program, Turn
from rebut_referee.vendors.workspace import workspace


class VendorSeat:
    def __init__(self, run: Run, task: Task, role_prompt: str, run_process: RunProcess) -> None:
        choice = choice_for(task.aliases, run.ledger.host)
        if not is_vendor(choice):
            raise RefusalError("the run's log names no known vendor", "start a new run")
        self._vendor, _, self._model = choice.partition(":")
        earlier = [call for call in run.conversation(task) if call.vendor == self._vendor]
        self._session = earlier[-1].agent if earlier else None
        self.call: Launch = {"vendor": self._vendor, "agent": self._session, "resumed": bool(earlier)}
        self.usage: Usage = {}
        self._role_prompt = role_prompt
        self._run_process = run_process
        self._project = run.project
        self._target = run.ledger.target
        # One for each conversation: Gemini CLI files conversations by folder, and lets a model read those of its own.
        first = task.earlier[0] if task.earlier else task
        self._folder = os.path.join(os.path.realpath(run.folder), f"seat-{token(first.key)}")
        self._program: Program | None = None

    async def say(self, message: str) -> Reply:
        if not self._session:
            message = with_role(message, self._role_prompt)
        turn = await self._turn(message)
        self._session = self.call["agent"] = turn.session
        if turn.tokens:
            self.usage = {"tokens": self.usage.get("tokens", 0) + turn.tokens, "model": turn.model}
        if turn.error:
            raise SeatDiedError(turn.error)
        return Reply(turn.reply, compacted=turn.compacted)

    async def _turn(self, message: str) -> Turn:
        binary = shutil.which(self._vendor)
        if not binary:
            raise SeatDiedError(f"{self._vendor} is not on PATH")
        try:
            with workspace(self._project, self._target, self._folder) as copy:
                bench = Bench(os.path.abspath(binary), self._model, copy, self._project, self._run_process)
                if not self._program:
                    self._program = Codex(bench) if self._vendor == "codex" else Gemini(bench)
                return await self._program.turn(message, self._session)
        except RefusalError as refusal:
            raise SeatDiedError(f"the project could not be copied for it: {refusal.message}") from None
