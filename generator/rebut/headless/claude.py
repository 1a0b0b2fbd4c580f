"""A seat on Claude Code: one `claude -p` process for each turn, all in one conversation."""

import json
import uuid
from typing import NamedTuple

from rebut.compiler.roles import Role
from rebut.headless.budget import Budget
from rebut.headless.processes import Exit, run_process
from rebut.headless.speakers import HaltError, SeatDiedError, SeatForgottenError
from rebut_referee.core.data import Json
from rebut_referee.text import one_line

_GO_ON = "[rebut] You were stopped part-way. Go on, and end with your whole report."
_TOKENS = ("inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")


class Claude(NamedTuple):
    """What all of a run's Claude Code seats share."""

    binary: str
    project: str
    settings: Json

    def command(self, role: Role, model: str | None) -> list[str]:
        options = {
            "system-prompt": role.prompt,
            "tools": ",".join(role.tools),
            "model": model or role.settings.get("model"),
            "effort": role.settings.get("effort"),
            "max-turns": role.settings.get("maxTurns"),
            # With no source at all the user's deny rules would be lost.
            "setting-sources": "user",
            "settings": json.dumps(self.settings),
            "permission-mode": "dontAsk",
            "output-format": "json",
        }
        given = [f"--{name}={value}" for name, value in options.items() if value is not None]
        return [self.binary, "-p", "--strict-mcp-config", "--disable-slash-commands", *given]


class ClaudeSeat:
    """`earlier` holds the logged calls of the conversation to go on with, if there is one."""

    def __init__(self, command: list[str], project: str, budget: Budget, brief: str, earlier: list[Json]) -> None:
        self.call: Json = {"agent": earlier[-1]["agent"] if earlier else str(uuid.uuid4()), "resumed": bool(earlier)}
        self.usage: Json = {}
        self._command, self._project, self._budget, self._brief = command, project, budget, brief
        self._begun = bool(earlier)
        self._before = {name: sum(call.get(name, 0) for call in earlier) for name in ("tokens", "cost")}

    async def report(self) -> str:
        return await self._say(self._brief)

    async def mend(self, request: str) -> str:
        return await self._say(request)

    async def _say(self, message: str) -> str:
        # A seat that has used its share of the budget gets another, for as long as any is left.
        while (answer := await self._turn(message)).get("subtype") == "error_max_budget_usd":
            message = _GO_ON
        if answer.get("api_error") == "no_credential" or answer.get("api_error_status") == 401:
            raise HaltError("claude is not logged in (run `claude auth login`, or set ANTHROPIC_API_KEY)")
        if answer.get("is_error"):
            raise SeatDiedError(one_line(answer.get("result") or " ".join(answer.get("errors", ["it failed"])), 200))
        return str(answer.get("result", ""))

    async def _turn(self, message: str) -> Json:
        conversation = f"--{'resume' if self._begun else 'session-id'}={self.call['agent']}"
        async with self._budget.share() as share:
            cap = [] if share is None else [f"--max-budget-usd={share:.9f}"]
            answer = _answer_in(await run_process([*self._command, conversation, *cap], message, self._project))
            self._count(answer.get("modelUsage", {}))
        self._begun = True
        return answer

    def _count(self, models: Json) -> None:
        """Claude Code reports totals for the whole conversation."""
        if not models:
            return
        cost = round(sum(each["costUSD"] for each in models.values()) - self._before["cost"], 9)
        tokens = sum(each[name] for each in models.values() for name in _TOKENS) - self._before["tokens"]
        self._budget.spent += cost - self.usage.get("cost", 0)
        self.usage = {"tokens": tokens, "cost": cost, "model": max(models, key=lambda name: models[name]["costUSD"])}


def _answer_in(done: Exit) -> Json:
    try:
        printed = json.loads(done.stdout)
    except ValueError:
        if "No conversation found" in done.last_words:
            raise SeatForgottenError from None
        raise SeatDiedError(f"claude {done.failure or 'printed no result'}", done.last_words) from None
    # With the user's "verbose" setting it prints every message, and the result last.
    return dict(printed[-1] if isinstance(printed, list) else printed)
