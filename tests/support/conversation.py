"""A stand-in for Claude Code that calls the referee's hooks in this process, for tests that need many runs.

It follows the order of events seen on the real binary with background agents. Tests marked `host` show the same
on the binary itself.
"""

import json
import os
import subprocess
import uuid
from typing import NamedTuple

from rebut_referee.core.result import result_of
from rebut_referee.hooks.main import respond
from rebut_referee.store.folders import find_run
from rebut_referee.store.log import read_ledger
from tests.support.obedient import ANSWER, BRIEF, calls_in
from tests.support.shared import ROOT

DIES = object()
"""As a seat's reply: it ends with no report, and no hook fires."""


class Reply(NamedTuple):
    raw: dict

    def _specific(self, name, default=None):
        return self.raw.get("hookSpecificOutput", {}).get(name, default)

    context = property(lambda self: self._specific("additionalContext", ""))
    decision = property(lambda self: self._specific("permissionDecision") or self.raw.get("decision"))
    reason = property(lambda self: self._specific("permissionDecisionReason") or self.raw.get("reason", ""))
    input = property(lambda self: self._specific("updatedInput"))
    notice = property(lambda self: self.raw.get("systemMessage", ""))


def latest_result(project):
    return result_of(read_ledger(find_run(os.path.realpath(project))))


def answer_command(answer):
    return f"rebut-answer <<'REBUT'\n{answer if isinstance(answer, str) else json.dumps(answer)}\nREBUT"


class Conversation:
    def __init__(self, project, script=None, *, mode="default", hooks=ROOT / "hooks", layout="plugin"):
        self.project, self.script, self.mode, self.hooks, self.layout = project, script, mode, hooks, layout
        self.session = str(uuid.uuid4())
        self.transcript = os.path.expanduser(f"~/.claude/projects/project/{self.session}.jsonl")
        self.unread = ""
        """Context that the lead has not acted on yet."""
        self.heard, self.notices = [], []
        self.agents = {}
        """All that each agent has been told, by its id."""
        self.working = []
        self.briefs = []

    def fire(self, name, **payload):
        event = {"session_id": self.session, "transcript_path": self.transcript, "cwd": str(self.project)}
        event |= {"permission_mode": self.mode, "hook_event_name": name, **payload}
        reply = Reply(respond(json.dumps(event).encode(), str(self.hooks), self.layout))
        if reply.context:
            self.heard.append(reply.context)
            self.unread += "\n" + reply.context
        self.notices += [reply.notice] if reply.notice else []
        return reply

    def type(self, line):
        reply = self.fire("UserPromptSubmit", prompt=line)
        if not line.startswith("/"):
            return reply
        name, _, arguments = line[1:].partition(" ")
        prefix, source = ("rebut:", "plugin") if self.layout == "plugin" else ("", f"{self.layout}Settings")
        return self.fire(
            "UserPromptExpansion", command_name=prefix + name, command_args=arguments, command_source=source
        )

    def run(self, line):
        """Type a command, play it to its end, and return the run's result."""
        reply = self.type(line)
        assert reply.decision != "block", reply.reason
        return self.play()

    def play(self, until=None):
        """Be an obedient lead until there is nothing to do, or the unread orders hold `until`."""
        for _ in range(500):
            if until and until in self.unread:
                break
            if self.unread:
                self.obey()
            elif self.stop().context:
                continue
            elif self.working:
                self.finish(self.working[0])
            else:
                break
        else:
            raise AssertionError("the run never ends")
        return self.result

    @property
    def result(self):
        return latest_result(self.project)

    def obey(self):
        orders, self.unread = self.unread, ""
        for tool, arguments in calls_in(orders):
            orders += self.call(tool, arguments).raw.get("output", "")
        for step in ANSWER.findall(orders)[-1:]:
            reply = self.call("Bash", {"command": answer_command(self.script.reply(step, "lead", orders))})
            if ANSWER.search(reply.reason):
                self.unread += "\n" + reply.reason

    def stop(self):
        tasks = [{"id": agent, "type": "subagent", "status": "running"} for agent in self.working]
        return self.fire("Stop", background_tasks=tasks)

    def call(self, tool, arguments):
        """One of the lead's tool calls, before and after. Returns what the hook said before it."""
        call = {"tool_name": tool, "tool_use_id": f"toolu_{uuid.uuid4().hex}"}
        before = self.fire("PreToolUse", **call, tool_input=arguments)
        if before.decision == "deny" or tool == "TaskStop":
            return before
        arguments = before.input or arguments
        if tool != "Bash":
            self.fire("PostToolUse", **call, tool_input=arguments, tool_response=self._launch(tool, arguments))
            return before
        done = subprocess.run(
            ["bash", "-c", arguments["command"]], cwd=self.project, text=True, capture_output=True, check=False
        )
        output = done.stdout + done.stderr
        if done.returncode:
            self.fire(
                "PostToolUseFailure", **call, tool_input=arguments, error=f"Exit code {done.returncode}\n{output}"
            )
        else:
            self.fire("PostToolUse", **call, tool_input=arguments, tool_response={"stdout": output})
        return Reply({**before.raw, "output": output})

    def _launch(self, tool, arguments):
        agent = arguments.get("to") or f"a{uuid.uuid4().hex[:16]}"
        if tool == "SendMessage" and agent not in self.agents:
            return {"success": False}
        brief = arguments.get("prompt") or arguments["message"]
        self.briefs.append(brief)
        self.agents[agent] = self.agents.get(agent, "") + "\n" + brief
        self.working.append(agent)
        if tool == "SendMessage":
            return {"success": True}
        status = (
            {"status": "teammate_spawned", "name": arguments["name"]}
            if "name" in arguments
            else {"status": "async_launched"}
        )
        return {**status, "agentId": agent, "resolvedModel": arguments.get("model", "inherited")}

    def finish(self, agent):
        """The agent reports, mends its report as often as it is told to, and wakes the lead."""
        for _, step, seat in BRIEF.findall(self.agents[agent])[-1:]:
            while (report := self.script.reply(step, seat, self.agents[agent])) is not DIES:
                reply = self.report(agent, report)
                if reply.decision != "block":
                    break
                self.agents[agent] += "\n" + reply.reason
        self.working.remove(agent)
        self.fire("UserPromptSubmit", prompt=f"<task-notification>\n<task-id>{agent}</task-id>")

    def report(self, agent, report):
        message = report if isinstance(report, str) else json.dumps(report)
        return self.fire("SubagentStop", agent_id=agent, agent_type="seat", last_assistant_message=message)

    def seat_calls(self, agent, tool, **arguments):
        return self.fire("PreToolUse", agent_id=agent, agent_type="seat", tool_name=tool, tool_input=arguments)

    def briefs_for(self, step):
        return [brief for brief in self.briefs if BRIEF.match(brief) and BRIEF.match(brief)[2] == step]
