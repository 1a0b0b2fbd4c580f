"""OpenAI's Codex CLI as a seat."""

from __future__ import annotations

import contextlib
import glob
import json
import os
import re
from pathlib import PurePath

from rebut_referee.api_errors import api_failure, status_in
from rebut_referee.core.data import Json
from rebut_referee.speakers import SeatDiedError, SeatForgottenError
from rebut_referee.vendors.turns import Bench, Turn

_PROFILE = "rebut"
_SETTINGS = (
    f'default_permissions="{_PROFILE}"',
    'approval_policy="never"',
    'shell_environment_policy.inherit="core"',
    "allow_login_shell=false",
    # Nothing in the copy, or in a folder above it, instructs or configures Codex.
    "project_doc_max_bytes=0",
    "project_root_markers=[]",
    "skills.include_instructions=false",
    # These act outside the sandbox.
    'web_search="disabled"',
    "notify=[]",
    "agents.enabled=false",
    "features.apps=false",
    "features.browser_use=false",
    "features.computer_use=false",
    "features.hooks=false",
    "features.image_generation=false",
    "features.memories=false",
    "features.plugins=false",
    "features.shell_snapshot=false",
)
# On Linux, Codex starts itself again inside the sandbox, as its first process.
_NAME_OWN_PROGRAMS = "readlink /proc/1/exe; command -v codex-linux-sandbox; command -v rg; true"


class Codex:
    """Its read-only sandbox reads the whole disk, withheld files included. So it gets a permission profile of ours."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._confinement: list[str] = []

    async def turn(self, message: str, session: str | None) -> Turn:
        bench = self._bench
        self._confinement = self._confinement or await self._confine()
        # A command that one of the user's rules allows would run outside the sandbox.
        options = ["--json", "--skip-git-repo-check", "--ignore-rules", *self._confinement]
        if bench.model:
            options.append(f"--model={bench.model}")
        arguments = ["exec", "resume", *options, session] if session else ["exec", *options]
        before = _rollout(session)
        done = await bench.run_process([bench.binary, *arguments, "-"], message, bench.copy, {})
        events = _lines(done.stdout)
        if not events and "no rollout found" in done.stderr:
            raise SeatForgottenError
        if not events:
            raise SeatDiedError(f"codex {done.failure or 'printed no result'}", done.last_words)
        session = events[0].get("thread_id")
        return _turn(events, session, _rollout(session)[len(before) :], done.failure)

    async def _confine(self) -> list[str]:
        """Tried before any model is paid: without its sandbox, a seat would read no file and still report."""
        own_programs = await self._ask("sandbox", "-P", ":read-only", "--", "/bin/sh", "-c", _NAME_OWN_PROGRAMS)
        readable = [self._bench.copy, *map(os.path.realpath, own_programs.splitlines())]
        access = dict.fromkeys([":minimal", *readable], "read")
        # A project may lie among the system's files, as /usr/src/app does. A denial would hide all that is below it.
        if not any(PurePath(path).is_relative_to(self._bench.project) for path in readable):
            access[self._bench.project] = "deny"
        paths = ",".join(f"{_toml(path)}={_toml(right)}" for path, right in access.items())
        options = _options(*_SETTINGS, f"permissions.{_PROFILE}.filesystem={{{paths}}}")
        await self._ask("sandbox", *options, "-P", _PROFILE, "--", "ls")
        servers = json.loads(await self._ask("mcp", "list", "--json", *options))
        turned_off = ",".join(f"{_toml(server['name'])}={{enabled=false}}" for server in servers)
        return [*options, *_options(f"mcp_servers={{{turned_off}}}")]

    async def _ask(self, *arguments: str) -> str:
        done = await self._bench.run_process([self._bench.binary, *arguments], "", self._bench.copy, {})
        if done.failure:
            raise SeatDiedError(
                f"codex cannot be confined here: `codex {arguments[0]}` {done.failure}", done.last_words
            )
        return done.stdout


def _turn(events: list[Json], session: str | None, rollout: list[Json], failure: str) -> Turn:
    """Only the rollout, Codex's own record, names the model, counts a failed turn's tokens and shows a compaction."""
    reply, error = "", f"codex {failure or 'ended without a reply'}"
    for event in events:
        if event.get("type") == "item.completed" and event["item"]["type"] == "agent_message":
            reply = event["item"]["text"]
        elif event.get("type") == "turn.completed":
            error = ""
        elif event.get("type") == "turn.failed":
            message = re.sub(r",? url: \S+", "", event["error"]["message"])  # An address may hold a key.
            error = api_failure(status_in(message), f"codex: {message}")
    model, tokens = None, 0
    for entry in rollout:
        if entry.get("type") == "turn_context":
            model = entry["payload"].get("model")
        elif entry.get("type") == "token_usage_record":
            tokens += entry["payload"]["usage"]["total_tokens"]
    compacted = any(entry.get("type") == "compacted" for entry in rollout)
    return Turn(reply, session, model, tokens, compacted, error)


def _rollout(session: str | None) -> list[Json]:
    if not session:
        return []
    home = os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")
    entries = []
    for path in glob.glob(os.path.join(glob.escape(home), "sessions/*/*/*", f"*{glob.escape(session)}.jsonl")):
        with open(path, encoding="utf-8", errors="replace") as file:
            entries += _lines(file.read())
    return entries


def _lines(text: str) -> list[Json]:
    objects = []
    for line in text.split("\n"):
        if line.startswith("{"):
            with contextlib.suppress(ValueError):
                objects.append(json.loads(line))
    return objects


def _options(*settings: str) -> list[str]:
    return [f"--config={setting}" for setting in settings]


def _toml(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
