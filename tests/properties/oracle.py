"""The promises, judged from what really happened and from the log's raw lines. It shares no logic with the referee."""

import json
import re
import shutil
from collections import Counter

from rebut_referee.core.result import result_of
from rebut_referee.core.summary import summary
from rebut_referee.store.log import read_ledger
from tests.properties.blindness import SEES, TARGET_WORDS
from tests.properties.cast import CANARY
from tests.properties.clearance import JUDGES, Hearing
from tests.support.obedient import BRIEF
from tests.support.scripts import CHANGE, FILES

_DOCUMENTS = [*(path for path in FILES if path.endswith(".md")), f"{CHANGE}/battle-test.md"]
_NOT_THE_EDIT = re.compile(r"\A---\n.*?\n---\n+|\nThe user's note \d+\.\n", re.DOTALL)


class BrokenPromise(BaseException):
    """Not an Exception, or Hypothesis would replay the mishaps alone, without the history that they befell."""


def promise(name, kept, detail):
    if not kept:
        raise BrokenPromise(f"{name}: {detail}")


class Oracle:
    def __init__(self, world, state):
        self.world, self.state = world, state
        self.log, self.events, self._lines = None, [], b""
        self.cancelled = self.overdue = False
        self.notes, self.blurred = [], set()
        """What the user added to which file, and the files that they edited between a crash and its mending."""
        self._briefs_read, self._cut_off, self._result = 0, set(), None
        self._documents = {path: world.project / path for path in _DOCUMENTS}
        world.on_reply = self._hear

    def read_log(self):
        self.log = self.log or next(self.state.glob("projects/*/*/log.jsonl"), None)
        content = self.log.read_bytes() if self.log else b""
        promise("replay", content.startswith(self._lines), "a whole line of the log was changed")
        lines = content[: content.rfind(b"\n") + 1]
        self.events += map(json.loads, lines[len(self._lines) :].splitlines())
        self._result = self._result if lines == self._lines else None
        self._lines = lines

    def logged(self, name):
        return [event for event in self.events if event["event"] == name]

    @property
    def ended(self):
        return [event["event"] for event in self.events if event["event"] in ("ended", "resumed")][-1:] == ["ended"]

    def waits_for_the_user(self):
        finished = {event["task"] for event in self.logged("finished")}
        return self.world.protocol == "spikes" and "frame/lead" in finished and "agree/lead" not in finished

    def result(self):
        self._result = self._result or result_of(read_ledger(str(self.log.parent)))
        return self._result

    def excuse_calls_in_flight(self):
        """The user has broken in, which is no seat's fault."""
        launched = {launch.call for launch in self.world.launches}
        latest = {event["task"]: event["call"] for event in self.logged("claimed") if event["call"] in launched}
        self._cut_off.update(latest.values())

    def check(self):
        self.read_log()
        self._check_briefs()
        self._check_calls()
        if self.log and not self.world.crashed_in:
            result = self.result() if self.ended or self.logged("planned") else {"edits": [], "clear": False}
            self._check_edits(result)
            if result["clear"]:
                self._check_clear()

    def check_copy(self):
        """Elsewhere and later, the log alone gives the result."""
        result, copy = self.result(), self.state / "copy"
        copy.mkdir(exist_ok=True)
        shutil.copy(self.log, copy)
        self.world.now += 86400
        promise("replay", result_of(read_ledger(str(copy))) == result, "a copy of the log gives another result")
        return result

    def _hear(self, reply):
        promise("no fault of its own", "cannot go on (" not in reply.notice, reply.notice)
        if "[rebut] Result: " in reply.context:
            self.read_log()
            promise("replay", summary(self.result()) in reply.context, f"the lead was told {reply.context}")

    def _check_briefs(self):
        world = self.world
        for launch in world.launches[self._briefs_read :]:
            _, step, seat = BRIEF.match(launch.brief).groups()
            allowed = SEES[world.protocol][step]
            promise("blindness", "target" in allowed or TARGET_WORDS not in launch.brief, f"{step} saw the target")
            for source, speaker in (world.cast.origins[word] for word in CANARY.findall(launch.brief)):
                may = source in allowed or (f"own {source}" in allowed and speaker == seat)
                promise("blindness", may, f"{step}/{seat} saw {source} ({speaker})")
            seats = {BRIEF.match(each.brief)[3] for each in world.launches if each.agent == launch.agent}
            promise("blindness", seats == {seat}, f"one agent sat as {seats}")
        self._briefs_read = len(world.launches)

    def _check_calls(self):
        """Each call may be restarted once. So may one that the user cut off, or whose launch no hook heard of."""
        tasks = {event["call"]: event["task"] for event in self.logged("claimed")}
        calls = [launch.call for launch in self.world.launches]
        promise("ceiling", set(calls) <= set(tasks), "a seat was briefed off the record")
        counted = Counter(tasks[call] for call in calls if call not in {*self.world.unseen, *self._cut_off})
        promise("ceiling", max(counted.values(), default=0) <= 2, f"a call was restarted twice: {counted}")
        if calls:
            most, asked = self.events[0]["protocol"]["calls"]["most"], {tasks[call] for call in calls}
            promise("ceiling", len(asked) <= most, f"more than {most} calls: {asked}")

    def _texts(self):
        return {path: file.read_bytes().decode() if file.exists() else "" for path, file in self._documents.items()}

    def _check_edits(self, result):
        texts = self._texts()
        planned = {change["path"]: change for event in self.logged("planned") for change in event["changes"]}
        applied = {edit["path"] for edit in result["edits"] if edit["state"] == "applied"}
        for path, note in self.notes:
            promise("whole edits", note in texts[path], f"the user's own edit to {path} was lost")
        for path in set(texts) - (self.blurred - applied):
            wanted = planned[path]["after"] if path in applied else FILES.get(path, "")
            same = _NOT_THE_EDIT.sub("", texts[path]) == _NOT_THE_EDIT.sub("", wanted)
            promise("whole edits", same, f"{path} is not as the result says: {result['edits']}\n{texts[path]}")
        together = {path in applied for path, change in planned.items() if not change["held"]}
        promise("whole edits", len(together) < 2, f"only {applied} of {list(planned)} were edited")
        stuck = self.ended and any("status: auto-review" in text for text in texts.values())
        promise("whole edits", not stuck, "the plan is still marked as under review")

    def _check_clear(self):
        world = self.world
        promise("no false clear", not self.cancelled and not self.overdue, "it was cancelled, or its deadline passed")
        finished = {event["task"]: event["value"] for event in self.logged("finished")}
        unheard = {event["task"] for event in self.logged("claimed")} - set(finished)
        promise("no false clear", not unheard, f"{unheard} never reported")
        speeches = [self._speech(task, value) for task, value in finished.items() if "coverage_gaps" in value]
        checks = [
            world.checks.get(word) for value in finished.values() for word in CANARY.findall(value.get("output", ""))
        ]
        heard = Hearing(speeches, "".join(self._texts().values()), checks[-1:] == [True], world.user_agreed)
        try:
            deserved = JUDGES[world.protocol](heard)
        except LookupError:
            deserved = False
        promise("no false clear", deserved, f"these reports do not earn it: {speeches}")

    def _speech(self, task, value):
        """What was really said, by one who had been given this very task."""
        speech = self.world.cast.speeches.get(value["coverage_gaps"][0])
        promise("no false clear", speech and speech.sound, f"{task} counted {value}")
        calls = {event["call"] for event in self.logged("claimed") if event["task"] == task}
        briefed = any(f"ticket {speech.ticket}" in each.brief for each in self.world.launches if each.call in calls)
        its_own = [speech.step, speech.seat] == task.split("/")[:2] and (briefed or speech.seat == "lead")
        promise("no false clear", its_own, f"{task} counted another task's report: {speech}")
        return speech
