"""A history: one run of one protocol, some mishaps on the way, and then calm until it ends."""

import os
import random
import re
import shutil
import traceback
import uuid

import pytest

from tests.properties.cast import LEADS_ASIDE
from tests.properties.oracle import BrokenPromise, Oracle, promise
from tests.properties.stages import set_stage
from tests.properties.world import FAULTS, World

EVENTS = ["PreToolUse", "PostToolUse", "SubagentStop", "UserPromptSubmit", "Stop", "StopFailure"]
MOST_MISHAPS = 8
MISHAPS = []
_PACE = {"second-opinion": 0.6, "battle-test": 0.6}  # Short runs would be over before most mishaps.


def mishap(act):
    MISHAPS.append(act)
    return act


class History:
    """All of it follows from its number and its protocol."""

    def __init__(self, number, protocol, folder):
        self.protocol, self.folder, self.dice = protocol, folder, random.Random(number)
        self.mishaps, self.traits = [], []
        self.needs_resume = False

    def play(self):
        """Returns words for how it went."""
        shutil.rmtree(self.folder, ignore_errors=True)
        with pytest.MonkeyPatch.context() as patch:
            try:
                self._start(patch)
                self._go_astray()
                self._settle()
            except BrokenPromise as failure:
                raise BrokenPromise(f"{failure}\nafter {self.stage.command} and {self.mishaps}") from None
            except Exception as error:
                raise BrokenPromise(f"no exception: {traceback.format_exc(-4)}after {self.mishaps}") from error
        return self.traits

    def _start(self, patch):
        patch.setenv("HOME", str(self.folder))
        patch.setenv("REBUT_STATE_DIR", str(self.folder / "state"))
        patch.setattr(os, "fsync", lambda _descriptor: None)  # Processes die here, not the machine.
        self.stage = set_stage(self.protocol, self.dice, self.folder / "project", patch)
        self.world = World(self.protocol, self.dice, self.stage.repo.root, patch)
        self.oracle = Oracle(self.world, self.stage, self.folder / "state")
        self.world.sloppiness = self.dice.choice([0, 0, 0.15, 0.3])
        if self.dice.random() < 0.05:
            self.world.fuse.light(self.dice.randrange(10), at_edit=False)
        self._command(self.stage.command)

    def _go_astray(self):
        """Some kinds are left out of each history and others repeat, which finds more than an even mix does."""
        kinds = self.dice.sample(MISHAPS, self.dice.randint(2, 6))
        for act in self.dice.choices(kinds, k=self.dice.randint(1, MOST_MISHAPS)):
            self.mishaps.append(act.__name__)
            for _ in range(round(self.dice.randint(0, 5) * _PACE.get(self.protocol, 1))):
                self.world.tick()
            self.oracle.read_log()
            act(self, self.world, self.dice)
            self.oracle.check()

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
            # An overdue run ends by its deadline before it hears this, and the user may still resume it.
            self.oracle.cancelled |= not self.oracle.overdue

    @mishap
    def a_seat_goes_missing_and_the_user_tries_again(self, world, dice):
        world.faults += [dice.choice(["dies", "blocked", "cut short"])] * dice.choice([2, 3])
        world.go_on()
        self._resume()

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

    def _under_way(self):
        """Once the edits are planned the review is over, and only their writing is left."""
        return bool(self.oracle.log) and not self.oracle.ended and not self.oracle.logged("planned")

    def _edit_target(self, world, dice):
        note = f"The user's note {len(self.oracle.notes)}."
        path, changes_target = self.stage.edit(dice, note)
        self.oracle.read_log()
        self.oracle.changed |= changes_target and not self.oracle.is_complete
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
                self.traits.append("never opened")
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
                self.traits.append("stalled")
                world.now += 6000
            world.idle = False
        promise("an end", oracle.ended, f"stuck after {[(each['event'], each.get('task')) for each in oracle.events]}")
        if world.crashed_in:
            world.type("/rebut status")
            oracle.check()
        result = oracle.check_copy()
        ending = result["status"] if result["status"] != "complete" else "clear" if result["clear"] else "not clear"
        extras = {
            "with a crash": world.crashes,
            "with edits": any(edit["state"] == "applied" for edit in result["edits"]),
            "with the target changed": oracle.changed,
            "in parts": result["coverage"]["parts"] > 1,
        }
        self.traits += [ending, self.stage.kind, *(reason["kind"] for reason in result["reasons"])]
        self.traits += [name for name, holds in extras.items() if holds]
