"""Google's Gemini CLI as a seat."""

from __future__ import annotations

import json
import re
from pathlib import Path

from rebut_referee.api_errors import api_failure
from rebut_referee.core.data import Json
from rebut_referee.speakers import Exit, SeatDiedError, SeatForgottenError
from rebut_referee.vendors.turns import Bench, Turn

_POLICY_FILE = ".gemini/rebut.toml"
_POLICY = """\
[[rule]]
toolName = "*"
decision = "deny"
priority = 998

[[rule]]
toolName = ["read_file", "list_directory", "glob", "grep_search"]
decision = "allow"
priority = 999
"""
_SETTINGS = {"hooksConfig": {"enabled": False}, "skills": {"enabled": False}, "ide": {"enabled": False}}
_OPTIONS = (
    "--output-format=json",
    "--approval-mode=default",
    f"--policy={_POLICY_FILE}",
    "--extensions=none",
    "--allowed-mcp-server-names=no-such-server",
)
_ENVIRONMENT = {
    # The settings in the copy are ours. With --skip-trust they would not be read, nor would a key in ~/.gemini/.env.
    "GEMINI_CLI_TRUST_WORKSPACE": "true",
    "GEMINI_CLI_NO_RELAUNCH": "true",  # One process, so that a signal stops it.
}
_ESCAPED = "\n\n[rebut] A backslash was put before each at sign above. It is no part of the text: quote without it."
_NO_LOGIN = 41


class Gemini:
    """Its plan mode still writes when nobody is there to ask. So a policy leaves it only the tools that read."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._only_our_backslashes = True

    async def turn(self, message: str, session: str | None) -> Turn:
        bench = self._bench
        Path(bench.copy, ".gemini").mkdir(exist_ok=True)
        Path(bench.copy, ".gemini/settings.json").write_text(json.dumps(_SETTINGS), encoding="utf-8")
        Path(bench.copy, _POLICY_FILE).write_text(_POLICY, encoding="utf-8")
        arguments = [bench.binary, *_OPTIONS]
        if bench.model:
            arguments.append(f"--model={bench.model}")
        if session:
            arguments.append(f"--resume={session}")
        done = await bench.run_process(arguments, self._escaped(message), bench.copy, _ENVIRONMENT)
        if done.failure and "Error resuming session" in done.stderr:
            raise SeatForgottenError
        turn = _turn(_result(done))
        if self._only_our_backslashes:
            return turn._replace(reply=re.sub(r"\\{1,2}@", "@", turn.reply))
        return turn

    def _escaped(self, message: str) -> str:
        """Gemini CLI takes `@word` for a file to attach, and then alters the text around every other at sign."""
        if "\\@" in message:
            self._only_our_backslashes = False
        return message.replace("@", "\\@") + _ESCAPED if "@" in message else message


def _result(done: Exit) -> Json:
    """It comes last, on standard error if it is an error."""
    for printed in (done.stdout, done.stderr):
        start = f"\n{printed}".rfind("\n{\n")
        if start >= 0:
            try:
                return dict(json.JSONDecoder().raw_decode(printed, start)[0])
            except ValueError:
                continue
    raise SeatDiedError(f"gemini {done.failure or 'printed no result'}", done.last_words)


def _turn(result: Json) -> Turn:
    models: Json = result.get("stats", {}).get("models", {})
    return Turn(
        reply=result.get("response", ""),
        session=result.get("session_id"),
        model=next((name for name, used in models.items() if "main" in used["roles"]), None),
        tokens=sum(used["tokens"]["total"] for used in models.values()),
        compacted=any("utility_compressor" in used["roles"] for used in models.values()),
        error=_error(result["error"]) if "error" in result else "",
    )


def _error(error: Json) -> str:
    message = f"gemini: {error.get('message')}"
    if error.get("code") == _NO_LOGIN:
        return api_failure(None, f"not logged in: {message}")
    return api_failure(error.get("code"), message)
