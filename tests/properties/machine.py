"""A history: one run of one protocol, some mishaps on the way, and then calm until it ends."""

import contextlib
import os
import random
import re
import shutil
import uuid
from collections import Counter

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from tests.properties.cast import COMMANDS, LEADS_ASIDE
from tests.properties.oracle import BrokenPromise, Oracle, promise
from tests.properties.world import FAULTS, World
from tests.support.repos import Repo
from tests.support.scripts import CHANGE, FILES, PLAN_PATH

EVENTS = ["PreToolUse", "PostToolUse", "SubagentStop", "UserPromptSubmit", "Stop", "StopFailure"]
TARGETS = {
    "battle-test": [f"{CHANGE}/proposal.md", f"{CHANGE}/design.md"],
    "council": [PLAN_PATH, "docs/spikes.md"],
    "dev-loop": [f"{CHANGE}/tasks.md"],
    "spikes": ["docs/spikes.md"],
}
_PACE = {"second-opinion": 0.4, "battle-test": 0.6}  # Short runs would be over before most mishaps.


def mishap(act):
    """A rule that lets the run go on a little first, and asks the oracle afterwards."""

    def step(self, calm):
        if self.failure:
            return
        self.mishaps.append(f"{act.__name__} after {calm}")
        with self.keeping_any_failure():
            for _ in range(round(calm * _PACE.get(self.world.protocol, 1))):
                self.world.tick()
            self.oracle.read_log()
            act(self, self.world, self.world.dice)
            self.oracle.check()

    step.__name__ = act.__name__
    return rule(calm=st.integers(0, 5))(step)


class History(RuleBasedStateMachine):
    """Hypothesis chooses the mishaps and their order. Their details are seeded by the count of histories so far.

    That is cheaper than drawing them, and no two histories share them.
    """

    def __init__(self, folder, tally, protocols, seed):
        super().__init__()
        self.folder, self.tally, self.protocols, self.seed = folder, tally, protocols, seed
        self.patch, self.mishaps = pytest.MonkeyPatch(), []
        self.world = self.failure = None

    @initialize()
    def start(self):
        number = self.tally["histories"]
        dice = random.Random(f"{self.seed}/{number}")
        _empty(self.folder)
        project = Repo(self.folder / "project")
        project.write(FILES)
        self.patch.setenv("HOME", str(self.folder))
        self.patch.setenv("REBUT_STATE_DIR", str(self.folder / "state"))
        self.patch.setattr(os, "fsync", lambda _descriptor: None)  # Processes die here, not the machine.
        self.world = World(self.protocols[number % len(self.protocols)], dice, project.root, self.patch)
        self.oracle = Oracle(self.world, self.folder / "state")
        self.world.sloppiness = dice.choice([0, 0, 0.15, 0.3])
        self.needs_resume = False
        if dice.random() < 0.05:
            self.world.fuse.light(dice.randrange(10), at_edit=False)
        with self.keeping_any_failure():
            self._command(COMMANDS[self.world.protocol])

    @mishap
    def an_event_goes_astray(self, world, dice):
        world.fates[dice.choice(EVENTS)] = dice.choice(["lost", "doubled", "late", "echoed"])

    @mishap
    def replies_go_wrong(self, world, dice):
        world.faults += [dice.choice(FAULTS)] * dice.choice([1, 1, 2, 3])

    @mishap
    def the_lead_reuses_a_ticket(self, world, dice):
        if world.obeyed:
            world.carry_out(*dice.choice(world.obeyed), asking=False)

    @mishap
    def the_lead_forges_a_call(self, world, dice):
        text = f"ticket {dice.randbytes(3).hex()} {world.cast.canary(LEADS_ASIDE)}"
        calls = [("Agent", {"subagent_type": kind, "prompt": text}) for kind in ("rebut:arbiter", "general-purpose")]
        calls += [("Bash", {"command": f"rebut-check {text}"})]
        calls += [("SendMessage", {"to": agent, "message": text}) for agent in list(world.agents)[-2:]]
        world.call(*dice.choice(calls))

    @mishap
    def the_lead_bends_an_order(self, world, dice):
        tool, arguments = world.next_order() or (None, None)
        if tool in ("Agent", "SendMessage"):
            ticket = re.search(r"ticket \w+", str(arguments))[0]
            text = f"{ticket} {world.cast.canary(LEADS_ASIDE)}"
            bent = {"prompt": text} if tool == "Agent" else {"message": text, "to": dice.choice([*world.agents, "x"])}
            world.call(*dice.choice([(tool, arguments | bent), ("Agent", {"prompt": text})]))
        elif tool:
            world.carry_out(tool, arguments, asking=False)

    @mishap
    def the_lead_stops_early(self, world, dice):
        for _ in range(dice.choice([1, 1, 2, 5])):
            world.forget()
            world.stop()

    @mishap
    def the_context_is_compacted(self, world, _dice):
        world.fire("PreCompact", trigger="auto")
        world.forget()
        world.fire("SessionStart", source="compact")

    @mishap
    def claude_code_is_restarted(self, world, dice):
        world.restart()
        self.oracle.excuse_calls_in_flight()
        if dice.random() < 0.5:
            self.oracle.overdue &= self.oracle.ended
            world.fire("SessionStart", source="resume")
        else:
            world.session, world.agents = str(uuid.uuid4()), dict.fromkeys(list(world.agents)[:1], "")
            self.needs_resume = True
            self._resume()

    @mishap
    def the_user_steps_in(self, world, dice):
        action = dice.choice(["talks", "talks", "resumes", "resumes", "cancels"])
        if action == "talks":
            world.user_agreed = True
            self.oracle.excuse_calls_in_flight()
            world.type("Yes. And what time is it?")
        elif action == "resumes":
            self._resume()
        elif self._under_way() and self._command("/rebut cancel").raw:
            self.oracle.cancelled = True

    @mishap
    def the_deadline_passes(self, world, dice):
        if dice.random() < 0.4:
            self.oracle.overdue |= self._under_way()
            world.now += 6000

    @mishap
    def the_user_edits_the_target(self, world, dice):
        self._edit_target(world, dice)

    @mishap
    def the_referee_is_killed(self, world, dice):
        world.fuse.light(dice.randrange(12), at_edit=False)

    @mishap
    def the_referee_is_killed_while_editing(self, world, dice):
        crashes = world.crashes
        world.fuse.light(dice.randrange(5), at_edit=True)
        if dice.random() < 0.5:
            world.go_on(until=lambda: world.crashes > crashes)
        if world.crashes > crashes and dice.random() < 0.4:
            self._edit_target(world, dice)

    @mishap
    def the_user_applies_or_undoes(self, world, dice):
        if dice.random() < 0.3:
            world.go_on()
        if dice.random() < 0.6:
            world.fuse.light(dice.randrange(5), at_edit=True)
        self._command(dice.choice(["/rebut apply", "/rebut undo"]))

    def teardown(self):
        if self.world and not self.failure:
            with self.keeping_any_failure():
                self._settle()
        self.patch.undo()
        if self.failure:
            print(f"History {self.tally['histories']} of {self.world.protocol}, in {self.folder}: {self.mishaps}")
            raise self.failure
        self.tally["histories"] += bool(self.world)

    @contextlib.contextmanager
    def keeping_any_failure(self):
        """Until the end: Hypothesis insists that the same mishaps run equally far in every history."""
        try:
            yield
        except (BrokenPromise, Exception) as failure:
            self.failure = failure

    def _under_way(self):
        """Once the edits are planned the review is over, and only their writing is left."""
        return bool(self.oracle.log) and not self.oracle.ended and not self.oracle.logged("planned")

    def _edit_target(self, world, dice):
        path = dice.choice(TARGETS.get(world.protocol, [PLAN_PATH]))
        note = f"\nThe user's note {len(self.oracle.notes)}.\n"
        with open(world.project / path, "a", encoding="utf-8") as file:
            file.write(note)
        self.oracle.notes.append((path, note))
        self.oracle.blurred |= {path} if world.crashed_in else set()

    def _command(self, line):
        crashes = self.world.crashes
        reply = self.world.type(line)
        self.needs_resume |= self.world.crashes > crashes
        return reply

    def _resume(self):
        self.oracle.overdue = False
        self.oracle.excuse_calls_in_flight()
        self.needs_resume = False
        self._command("/rebut resume")

    def _settle(self):
        """With an obedient lead the run ends. The user helps only if asked, or after a pause or a killed command."""
        world, oracle = self.world, self.oracle
        for attempt in range(5):
            world.go_on()
            oracle.check()
            if not oracle.log:
                self.tally[world.protocol, "never opened"] += 1
                return
            world.fuse.put_out()
            world.fates, world.faults, world.sloppiness = {}, [], 0
            if oracle.ended:
                break
            if self.needs_resume or oracle.result()["headline"].startswith("paused"):
                self._resume()
            elif oracle.waits_for_the_user():
                world.user_agreed = True
                world.type("Go ahead.")
            if attempt == 3 and world.seats_are == "teammates" and world.unseen:
                # An idle teammate is listed as running, so once its events are lost only the deadline can tell.
                self.tally[world.protocol, "stalled"] += 1
                world.now += 6000
            world.idle = False
        promise("an end", oracle.ended, f"stuck after {[(each['event'], each.get('task')) for each in oracle.events]}")
        if world.crashed_in:
            world.type("/rebut status")
            oracle.check()
        result = oracle.check_copy()
        ending = result["status"] if result["status"] != "complete" else "clear" if result["clear"] else "not clear"
        self.tally[world.protocol, ending] += 1
        self.tally[world.protocol, "with a crash"] += bool(world.crashes)
        self.tally[world.protocol, "with edits"] += any(edit["state"] == "applied" for edit in result["edits"])


def _empty(folder):
    """Folders that every history needs are kept, since removing one is slow."""
    for own in [*folder.glob("state/projects/*/*/"), *folder.glob("project/sandbox")]:
        shutil.rmtree(own)
    for parent, _, names in os.walk(folder):
        for name in names:
            os.unlink(os.path.join(parent, name))


def histories(folder, protocols=tuple(COMMANDS), seed=0):
    """A maker of histories, and the count of how they end."""
    tally = Counter()
    return lambda: History(folder / "history", tally, protocols, seed), tally
