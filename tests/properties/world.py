"""A conversation in which anything can go wrong, and which remembers what really happened."""

import json
import os
import re
import shlex
import time
import uuid
from pathlib import Path
from typing import NamedTuple

from tests.properties.cast import Cast
from tests.properties.fuse import Fuse, Killed
from tests.support.conversation import Conversation, Reply, answer_command
from tests.support.obedient import ANSWER, BRIEF, CALL
from tests.support.scripts import Turn

FAULTS = ["invented", "invented", "invented", "hollow", "mistyped", "cut short", "dies", "dies", "fails", "blocked"]
_OPEN_THE_RUN = ("PreToolUse", "PostToolUse", "SubagentStop", "Stop")
_LONGEST_CALM = 400
_TICKET = re.compile(r"ticket (\w+)")


class Launch(NamedTuple):
    call: str
    agent: str
    brief: str


class World(Conversation):
    def __init__(self, protocol, dice, project, patch):
        self.seats_are = dice.choice(["background", "background", "foreground", "teammates"])
        hands_back = self.seats_are != "teammates" and dice.random() < 0.3
        super().__init__(project, mode="auto" if hands_back else "default")
        if self.seats_are == "teammates":
            patch.setenv("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS", "1")
            patch.setenv("CLAUDE_CODE_ENTRYPOINT", "cli")
        self.protocol, self.dice = protocol, dice
        self.transcript = os.path.expanduser("~/transcripts/conversation.jsonl")
        self.cast, self.fuse = Cast(protocol, dice, project), Fuse(patch, dice, project)
        self.now = 1_800_000_000.0
        patch.setattr(time, "time", lambda: self.now)
        patch.setattr(os, "urandom", dice.randbytes)
        self.fates, self.faults, self.late = {}, [], []
        """What will befall the next event of each name, and the next replies; and the events on their way."""
        self.sloppiness = 0
        """The chance of a fault in any other reply."""
        self.orders, self.obeyed, self.idle = [], [], False
        self.launches, self.checks, self.unseen = [], {}, set()
        self.user_agreed = False
        self.crashes = 0
        self.crashed_in = None
        """The event in which the referee was killed, until it has next had the run in its hands."""
        self.on_event = lambda payload, reply: None
        self._pages_read = ""
        self._inbox = {}

    def fire(self, name, **payload):
        fate = self.fates.pop(name, None)
        if fate == "late" and name in ("PostToolUse", "SubagentStop", "StopFailure", "UserPromptSubmit"):
            self.late.append((name, payload))
        if fate in ("lost", "late"):
            self.unseen.add(payload.get("tool_use_id"))
            return Reply({})
        reply = self._deliver(name, payload)
        if fate == "echoed" and name in ("PostToolUse", "SubagentStop"):
            self.late.append((name, payload))
        again = self._deliver(name, payload) if fate == "doubled" and name != "UserPromptExpansion" else reply
        return again if again.raw else reply

    def _deliver(self, name, payload):
        self.now += 0.25
        try:
            reply = super().fire(name, **payload)
        except Killed:
            self.crashes += 1
            self.crashed_in = name if self.crashed_in != "UserPromptExpansion" else self.crashed_in
            self.unseen.add(payload.get("tool_use_id"))
            self.on_event(payload, Reply({}))
            return Reply({})
        if name == "UserPromptExpansion" or (name in _OPEN_THE_RUN and self.crashed_in != "UserPromptExpansion"):
            self.crashed_in = None
        self.on_event(payload, reply)
        return reply

    def tick(self):
        """One thing happens, of all that could. Returns whether anything could."""
        self._read()
        possible = [self._obey] * bool(self.orders) * 2 + [self._work] * bool(self.working)
        possible += [self._arrive] * bool(self.late) + [self.stop] * (not self.orders and not self.idle)
        if possible:
            self.dice.choice(possible)()
        return bool(possible)

    def go_on(self, until=lambda: False):
        for _ in range(_LONGEST_CALM):
            if until() or not self.tick():
                break

    def stop(self):
        self.idle = True
        listed = [agent for agent in self.agents if agent in self.working or self._is_teammate(agent)]
        tasks = [{"status": "running", **self._inbox[agent]["listed"]} for agent in listed]
        return self.fire("Stop", background_tasks=tasks)

    def forget(self):
        self.orders, self.unread = [], ""

    def restart(self):
        """Claude Code exits, and takes its agents with it."""
        self.working, self.late = [], []
        self.agents = {agent: told for agent, told in self.agents.items() if not self._is_teammate(agent)}
        self.forget()

    def _is_teammate(self, agent):
        return self._inbox[agent]["listed"]["type"] == "teammate"

    def _read(self):
        text, self.unread = self.unread, ""
        calls = [(tool, json.loads(arguments)) for tool, arguments in CALL.findall(text) if tool != "TaskStop"]
        calls += [("ANSWER", Turn(step, "lead", text)) for step in ANSWER.findall(text)[-1:]]
        self.orders += [call for call in calls if call not in self.orders]
        self.idle &= not text

    def next_order(self):
        self._read()
        return self.orders.pop(self.dice.randrange(len(self.orders))) if self.orders else None

    def _obey(self):
        self.carry_out(*self.next_order())

    def carry_out(self, tool, arguments, *, asking=True):
        self.obeyed.append((tool, arguments))
        if tool != "ANSWER":
            self.call(tool, arguments)
            return
        if arguments.step == "agree" and asking:
            self.user_agreed = True
            self.fire("PostToolUse", tool_name="AskUserQuestion", tool_use_id="ask", tool_response={"answers": {}})
        fault, turn = self._fault(), arguments._replace(text=self._pages_read + arguments.text)
        answer = self.cast.speak(turn, None if fault in ("dies", "fails") else fault)
        reply = self.call("Bash", {"command": answer_command(answer)})
        self.unread += f"\n{reply.reason}" * bool(ANSWER.search(reply.reason))

    def call(self, tool, arguments):
        """With no word from the hook, the call runs as the lead wrote it."""
        self.idle = False
        call = {"tool_name": tool, "tool_use_id": f"toolu_{uuid.uuid4().hex}"}
        before = self.fire("PreToolUse", **call, tool_input=arguments)
        if before.decision == "deny":
            return before
        call["tool_input"] = before.input or arguments
        if tool == "Bash":
            self._shell(call)
        else:
            self.fire("PostToolUse", **call, tool_response=self._start_agent(call, briefed=bool(before.input)))
        return before

    def _shell(self, call):
        command = call["tool_input"]["command"]
        output, passes = "received", not command.startswith("rebut-")
        if command.startswith("cat "):
            self._pages_read += Path(shlex.split(command)[1]).read_text(encoding="utf-8")
        if passes and "check.py" in command:
            output, passes = self.cast.canary(("check", "lead")), self.dice.random() < 0.7
            self.checks[output] = passes
            output += f"\n{command.rpartition('echo ')[2]}" if passes else "\nexit-000000:0"
        if passes or self.dice.random() < 0.3:  # Claude Code reports some failures as success.
            self.fire("PostToolUse", **call, tool_response={"stdout": output})
        else:
            self.fire("PostToolUseFailure", **call, error=f"Exit code 1\n{output}")

    def _start_agent(self, call, *, briefed):
        arguments = call["tool_input"]
        agent, message = arguments.get("to"), arguments.get("prompt") or arguments["message"]
        if agent and agent not in self.agents:
            return {"success": False}
        if not agent:
            agent = f"a{uuid.uuid4().hex[:16]}"
            self.agents[agent] = ""
            named = {"description": arguments.get("description")}
            teammate = "name" in arguments
            listed = (
                {**named, "type": "teammate", "id": "t1"} if teammate else {**named, "type": "subagent", "id": agent}
            )
            self._inbox[agent] = {"listed": listed, "messages": []}
            self._record(agent, "meta.json", named if teammate else {"toolUseId": call["tool_use_id"]})
        if briefed:
            self.launches.append(Launch(call["tool_use_id"], agent, message))
        self._inbox[agent]["messages"].append(message)
        self.working += [agent] * (agent not in self.working)
        if self.seats_are == "foreground":
            self._work(agent)
            return (
                {"success": True, "inlineHandback": {}}
                if "to" in arguments
                else {"status": "completed", "agentId": agent}
            )
        if "name" in arguments:
            return {"status": "teammate_spawned", "name": arguments["name"], "agentId": agent}
        return {"success": True} if "to" in arguments else {"status": "async_launched", "agentId": agent}

    def _record(self, agent, suffix, entry):
        folder = self.transcript.removesuffix(".jsonl") + "/subagents"
        os.makedirs(folder, exist_ok=True)
        with open(f"{folder}/agent-{agent}.{suffix}", "a", encoding="utf-8") as file:
            file.write(json.dumps(entry) + "\n")

    def _arrive(self):
        self._deliver(*self.late.pop(self.dice.randrange(len(self.late))))

    def _work(self, agent=None):
        agent = agent or self.dice.choice(self.working)
        # An agent's own events keep their order: none is still on its way when it takes up its next message.
        for event in [event for event in self.late if event[1].get("agent_id") == agent]:
            self.late.remove(event)
            self._deliver(*event)
        messages = self._inbox[agent]["messages"]
        while messages:
            self._record(agent, "jsonl", {"type": "user", "message": {"content": messages[0]}})
            self.agents[agent] += "\n" + messages.pop(0)
        for _ in range(10):
            if not self._reply(agent):
                break
        self.working.remove(agent)
        self.idle = False
        if self._is_teammate(agent):
            self.fire("TeammateIdle", agent_id=agent, agent_type="seat")
        elif self.seats_are != "foreground":
            self.fire("UserPromptSubmit", prompt=f"<task-notification>\n<task-id>{agent}</task-id>")

    def _reply(self, agent):
        """Returns whether the agent is told to try again."""
        fault, who = self._fault(), {"agent_id": agent, "agent_type": "seat"}
        if fault == "fails":
            self.fire("StopFailure", **who, last_assistant_message="API Error: 500")
        if fault in ("dies", "fails"):
            return False
        report = self._report_of(agent, fault)
        if self.mode == "auto":
            reply = self.fire("PreToolUse", **who, tool_name="SubagentHandback", tool_input={"message": report})
            if reply.decision == "deny":
                return True
            report = (reply.input or {"message": report})["message"]
        return self.fire("SubagentStop", **who, last_assistant_message=report).decision == "block"

    def _report_of(self, agent, fault):
        told = self.agents[agent]
        briefs = list(BRIEF.finditer(told))
        if briefs:
            ticket = _TICKET.search(told, briefs[-1].end())[1]
            return self.cast.speak(Turn(briefs[-1][2], briefs[-1][3], told), fault, ticket)
        # An agent with no brief guesses what is wanted, and finds nothing wrong.
        guess = {"critiques": [], "proposals": [], "findings": [], "doubts": [], "do": [], "leave_alone": []}
        return json.dumps({**guess, "answer": "Fine.", "counter_case": "None.", "coverage_gaps": ["unbriefed"]})

    def _fault(self):
        if not self.faults and self.dice.random() < self.sloppiness:
            self.faults = [self.dice.choice(FAULTS)] * self.dice.choice([1, 3])
        return self.faults.pop(0) if self.faults else None
