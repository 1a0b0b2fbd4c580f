"""A hook event, and the replies that Claude Code understands."""

from __future__ import annotations

import json
import os
from functools import cached_property

from rebut_referee.core.data import Json
from rebut_referee.project.worktrees import project_at
from rebut_referee.store.sessions import Session
from rebut_referee.text import printable


class Event:
    def __init__(self, payload: Json, home: str, layout: str) -> None:
        self.payload = payload
        self.home = home
        """The folder of this install's hooks."""
        self.name = self.text("hook_event_name")
        self.tool = self.text("tool_name")
        self.call = self.text("tool_use_id")
        self.agent = self.text("agent_id")
        self.input = self.record("tool_input")
        self.response = self.record("tool_response")
        self.session = Session(self.text("session_id"), layout)

    def text(self, name: str) -> str:
        value = self.payload.get(name)
        return value if isinstance(value, str) else ""

    def record(self, name: str) -> Json:
        value = self.payload.get(name)
        return value if isinstance(value, dict) else {}

    @property
    def started_in(self) -> str:
        """The folder whose `.claude/` this conversation has loaded."""
        return _real(os.environ.get("CLAUDE_PROJECT_DIR") or self.text("cwd")) or os.getcwd()

    @cached_property
    def project(self) -> str:
        """Claude Code goes on naming the first checkout after the conversation has entered a worktree."""
        return project_at(self.started_in, self.cwd)

    @property
    def cwd(self) -> str:
        return _real(self.text("cwd")) or self.started_in

    @property
    def plan_mode(self) -> bool:
        return self.text("permission_mode") == "plan"

    @property
    def is_leaving_plan_mode(self) -> bool:
        return self.name == "PreToolUse" and self.tool == "ExitPlanMode" and self.plan_mode

    def installed(self, name: str) -> Json:
        """One of the JSON files that the generator put beside the hooks."""
        with open(os.path.join(self.home, f"{name}.json"), encoding="utf-8") as file:
            return dict(json.load(file))

    def tell(self, lead: str = "", user: str = "") -> Json:
        reply = self._specific(additionalContext=lead) if lead else {}
        return {**reply, "systemMessage": f"rebut: {printable(user)}"} if user else reply

    def decide(self, decision: str, reason: str) -> Json:
        return self._specific(permissionDecision=decision, permissionDecisionReason=printable(reason))

    def deny(self, reason: str) -> Json:
        return self.decide("deny", reason if reason.startswith("[rebut]") else f"[rebut] {reason}")

    def allow(self, instead: Json) -> Json:
        """Only for a call whose whole input the referee wrote, or that reads the referee's own copy of the project."""
        return self._specific(permissionDecision="allow", updatedInput=instead)

    def rewrite(self, instead: Json) -> Json:
        """The user's ordinary permissions then judge the new call."""
        return self._specific(updatedInput=instead)

    def show_plan(self, note: str) -> Json:
        """Open the approval dialog with a note in it, which Claude Code shows only if the input is replaced too.

        With no plan in the input, the dialog reads the plan's file.
        """
        rest = {name: value for name, value in self.input.items() if name not in ("plan", "planFilePath")}
        reason = f"rebut: {printable(note)}"
        return self._specific(permissionDecision="ask", permissionDecisionReason=reason, updatedInput=rest)

    def _specific(self, **fields: object) -> Json:
        return {"hookSpecificOutput": {"hookEventName": self.name, **fields}}


def _real(path: str) -> str:
    try:
        return path and os.path.realpath(path)
    except ValueError:  # A NUL, or half a surrogate pair.
        return ""


def display(text: str) -> Json:
    """Answer a command with no model call. Claude Code puts "Operation stopped by hook:" before the first line."""
    return {"continue": False, "stopReason": f"rebut answered this itself, with no model call.\n\n{printable(text)}"}


def block(reason: str) -> Json:
    return {"decision": "block", "reason": printable(reason)}
