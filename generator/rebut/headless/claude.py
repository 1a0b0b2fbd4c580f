"""A seat on Claude Code: one `claude -p` process for each turn, all in one conversation."""

import json
import uuid
from pathlib import Path
from typing import NamedTuple

from rebut.compiler.roles import Role
from rebut.headless.budget import Budget, HaltError
from rebut.headless.processes import run_process
from rebut_referee.api_errors import ApiError
from rebut_referee.core.data import Json
from rebut_referee.core.events import Launch, Usage
from rebut_referee.core.progress import Call
from rebut_referee.project.skills import claude_home
from rebut_referee.speakers import Exit, Reply, SeatDiedError, SeatForgottenError

_GO_ON = "[rebut] You were stopped part-way. Go on, and end with your whole report."
_TOKENS = ("inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")


class Claude(NamedTuple):
    """What all of a run's Claude Code seats share."""

    binary: str
    folder: str
    settings: Json


class Player(NamedTuple):
    role: Role
    model: str | None
    turns: int | None


class ClaudeSeat:
    """`earlier` holds the logged calls of the conversation to go on with, if there is one."""

    def __init__(self, claude: Claude, player: Player, budget: Budget, earlier: list[Call]) -> None:
        self._session = (earlier[-1].agent if earlier else None) or str(uuid.uuid4())
        self.call: Launch = {"agent": self._session, "resumed": bool(earlier)}
        self.usage: Usage = {}
        self._claude = claude
        self._player = player
        self._budget = budget
        self._earlier = earlier
        self._begun = bool(earlier)

    async def say(self, message: str) -> Reply:
        compactions = self._compactions()
        answer = await self._turn(message)
        # A seat that has used its share of the budget gets another, for as long as any is left.
        while answer.get("subtype") == "error_max_budget_usd":
            answer = await self._turn(_GO_ON)
        status = answer.get("api_error_status")
        if answer.get("api_error") == "no_credential" or status == 401:
            raise HaltError("claude is not logged in (run `claude auth login`, or set ANTHROPIC_API_KEY)")
        out_of_turns = answer.get("subtype") == "error_max_turns"
        if answer.get("is_error") and not out_of_turns:
            raise ApiError(status, answer.get("result") or " ".join(answer.get("errors", [])), self._player.model)
        return Reply(str(answer.get("result", "")), self._compactions() > compactions, out_of_turns)

    async def _turn(self, message: str) -> Json:
        async with self._budget.share() as share:
            answer = _answer_in(await run_process(self._command(share), message, self._claude.folder, {}))
            self._count(answer.get("modelUsage", {}))
        self._begun = True
        return answer

    def _command(self, share: float | None) -> list[str]:
        role = self._player.role
        options = {
            "resume" if self._begun else "session-id": self._session,
            "system-prompt": role.prompt,
            "tools": ",".join(role.tools),
            "model": self._player.model,
            "effort": role.settings.get("effort"),
            "max-turns": self._player.turns,
            "max-budget-usd": None if share is None else f"{share:.9f}",
            # With no source at all the user's deny rules would be lost.
            "setting-sources": "user",
            "settings": json.dumps(self._claude.settings),
            "permission-mode": "dontAsk",
            "output-format": "json",
        }
        given = [f"--{name}={value}" for name, value in options.items() if value is not None]
        return [self._claude.binary, "-p", "--strict-mcp-config", "--disable-slash-commands", *given]

    def _count(self, models: Json) -> None:
        """Claude Code reports totals for the whole conversation."""
        if not models:
            return
        cost = sum(each["costUSD"] for each in models.values())
        tokens = sum(each[name] for each in models.values() for name in _TOKENS)
        for call in self._earlier:
            cost -= call.cost or 0
            tokens -= call.tokens or 0
        cost = round(cost, 9)
        self._budget.spent += cost - self.usage.get("cost", 0)
        self.usage = {"tokens": tokens, "cost": cost, "model": max(models, key=lambda name: models[name]["costUSD"])}

    def _compactions(self) -> int:
        """The result does not show them; the transcript does."""
        transcripts = Path(claude_home(), "projects").glob(f"*/{self._session}.jsonl")
        return sum(path.read_bytes().count(b'"subtype":"compact_boundary"') for path in transcripts)


def _answer_in(done: Exit) -> Json:
    try:
        printed = json.loads(done.stdout)
    except ValueError:
        if "No conversation found" in done.last_words:
            raise SeatForgottenError from None
        raise SeatDiedError(f"claude {done.failure or 'printed no result'}", done.last_words) from None
    # With the user's "verbose" setting it prints every message, and the result last.
    return dict(printed[-1] if isinstance(printed, list) else printed)
