"""The promises, judged from what really happened and from the log's raw lines. It shares no logic with the referee."""

import json
import re
import shutil
from collections import Counter

from rebut_referee.core.result import result_of
from rebut_referee.core.summary import summary
from rebut_referee.store.log import read_ledger
from tests.properties.blindness import SEES, TARGET_WORDS
from tests.properties.cast import CANARY, MISTYPED
from tests.properties.clearance import JUDGES, Hearing
from tests.properties.fates import Fates
from tests.properties.stages import SECRET
from tests.support.obedient import BRIEF
from tests.support.scripts import CHANGE, FILES

_DOCUMENTS = [*(path for path in FILES if path.endswith(".md")), f"{CHANGE}/battle-test.md"]
_MARK = re.compile(r"coverage_gaps[^c]{1,12}(canary\d+z)")
_CEILING = re.compile(r"at most (\d+) call")
_WEIGHED = ("returned", "finished", "missed")
_RANKS = {"minor": 0, "major": 1, "blocker": 2}
_NOT_THE_EDIT = re.compile(r"\A---\n.*?\n---\n+|\nThe user's note \d+\.\n| The user's note \d+\.", re.DOTALL)


class BrokenPromise(BaseException):
    """Not an Exception, so the referee cannot catch it."""


def promise(name, kept, detail):
    if not kept:
        raise BrokenPromise(f"{name}: {detail}")


class Oracle:
    def __init__(self, world, stage, state):
        self.world, self.stage, self.state = world, stage, state
        self.log, self.events, self._lines = None, [], b""
        self.cancelled = self.overdue = self.changed = False
        self.heard, self._answers, self._weighed = [], {}, 0
        """Each reply that the referee weighed, with its task; and the lead's answers that are on their way."""
        self.notes, self.blurred = [], set()
        """What the user added to which file, and the files that they edited between a crash and its mending."""
        self._briefs_read, self._cut_off, self._result = 0, set(), None
        self._judged, self._void = None, set()
        self._documents = {path: world.project / path for path in _DOCUMENTS}
        world.on_event = self._hear

    def read_log(self):
        self.log = self.log or next(self.state.glob("projects/*/*/log.jsonl"), None)
        content = self.log.read_bytes() if self.log else b""
        promise("replay", content.startswith(self._lines), "a whole line of the log was changed")
        promise("no secret", SECRET.encode() not in content[len(self._lines) :], "it is in the log")
        lines = content[: content.rfind(b"\n") + 1]
        self.events += map(json.loads, lines[len(self._lines) :].splitlines())
        self._result = self._result if lines == self._lines else None
        self._lines = lines

    def logged(self, name):
        return [event for event in self.events if event["event"] == name]

    @property
    def ended(self):
        return [event["event"] for event in self.events if event["event"] in ("ended", "resumed")][-1:] == ["ended"]

    @property
    def is_complete(self):
        return any(event["status"] == "complete" for event in self.logged("ended"))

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
            result = self.result() if self.ended or self.logged("planned") else {"edits": []}
            self._check_edits(result)
            if self.ended:
                self._check_verdict(result)

    def check_copy(self):
        """Elsewhere and later, the log alone gives the result."""
        result, copy = self.result(), self.state / "copy"
        copy.mkdir(exist_ok=True)
        shutil.copy(self.log, copy)
        self.world.now += 86400
        promise("replay", result_of(read_ledger(str(copy))) == result, "a copy of the log gives another result")
        return result

    def _hear(self, payload, reply):
        if "last_assistant_message" in payload or payload.get("tool_name") in ("SubagentHandback", "Bash"):
            self._note_what_was_weighed(payload)
        promise("no fault of its own", "cannot go on (" not in reply.notice, reply.notice)
        if "[rebut] Result: " in reply.context:
            self.read_log()
            promise("replay", summary(self.result()) in reply.context, f"the lead was told {reply.context}")

    def _note_what_was_weighed(self, payload):
        self.read_log()
        mark = _MARK.search(str(payload))
        for event in self.events[self._weighed :]:
            if event["event"] == "resumed":
                self._void |= {id(speech) for task, speech in self.heard if task in event["again"]}
            elif event["event"] == "claimed" and "verdict" in event:
                self._answers[event["task"]] = mark
            elif event["event"] in _WEIGHED and ("draft" in event or "coverage_gaps" in event.get("value", ())):
                said = mark or self._answers.get(event["task"])
                promise("its own report", said, f"{event['task']} counted what no briefed seat said: {payload}")
                speech = self.world.cast.speeches[said[1]]
                # An answer has no ticket, so a lead that gives an old one again is only sent back.
                if speech.seat != "lead" or event["event"] == "finished" or event["task"].startswith(speech.step):
                    self._check_speaker(event["task"], speech)
                    self.heard.append((event["task"], speech))
        self._weighed = len(self.events)

    def _check_briefs(self):
        world = self.world
        for launch in world.launches[self._briefs_read :]:
            _, step, seat = BRIEF.match(launch.brief).groups()
            promise("no secret", SECRET not in launch.brief, f"{step} saw it")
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
        excused = {*self.world.unseen, *self._cut_off, *self._paid_for_again()}
        counted = Counter(tasks[call] for call in calls if call not in excused)
        promise("ceiling", max(counted.values(), default=0) <= 2, f"a call was restarted twice: {counted}")
        asked = {tasks[call] for call in calls}
        for most in _CEILING.findall(" ".join(self.world.notices[:1])):
            promise("ceiling", len(asked) <= int(most), f"more than {most} calls: {asked}")

    def _paid_for_again(self):
        """The calls from before the user last took up a run that had stopped."""
        calls, before, stopped = [], [], False
        for event in self.events:
            if event["event"] == "claimed":
                calls.append(event["call"])
            elif event["event"] == "ended":
                stopped = True
            elif event["event"] == "resumed" and stopped:
                before, stopped = list(calls), False
        return before

    def _texts(self):
        return {path: file.read_bytes().decode() if file.exists() else "" for path, file in self._documents.items()}

    def _check_edits(self, result):
        texts = self._texts()
        planned = {change["path"]: change for event in self.logged("planned") for change in event["changes"]}
        applied = {edit["path"] for edit in result["edits"] if edit["state"] == "applied"}
        for path, note in self.notes:
            promise(
                "whole edits",
                note in (self.world.project / path).read_text(),
                f"the user's own edit to {path} was lost",
            )
        for path in set(texts) - (self.blurred - applied):
            wanted = planned[path]["after"] if path in applied else self.stage.files.get(path, "")
            same = _NOT_THE_EDIT.sub("", texts[path]) == _NOT_THE_EDIT.sub("", wanted)
            promise("whole edits", same, f"{path} is not as the result says: {result['edits']}\n{texts[path]}")
        together = {path in applied for path, change in planned.items() if not change["held"]}
        promise("whole edits", len(together) < 2, f"only {applied} of {list(planned)} were edited")
        stuck = self.ended and any("status: auto-review" in text for text in texts.values())
        promise("whole edits", not stuck, "the plan is still marked as under review")

    def _check_verdict(self, result):
        if result is self._judged:
            return
        self._judged = result
        self._note_what_was_weighed({})
        asked, finished = self._tasks()
        counted = [(task, speech) for task, speech in self.heard if task in finished and id(speech) not in self._void]
        fates = Fates(
            [speech for _, speech in self.heard], [speech for _, speech in counted], "".join(self._texts().values())
        )
        self._check_findings(result, fates)
        is_stale = "stale" in [reason["kind"] for reason in result["reasons"]]
        promise("no false alarm", self.notes or not is_stale, f"nobody changed the target: {result['reasons']}")
        if result["clear"]:
            self._check_clear(asked - set(finished), counted, fates)
            self._check_deserved(finished, counted)

    def _tasks(self):
        """Those that were asked, and the values of those that finished, but for what a resume has set back."""
        asked, finished = set(), {}
        for event in self.events:
            if event["event"] == "claimed":
                asked.add(event["task"])
            elif event["event"] == "finished":
                finished[event["task"]] = event["value"]
            elif event["event"] == "resumed":
                asked -= set(event["again"])
                finished = {task: value for task, value in finished.items() if task not in event["again"]}
        return asked, finished

    def _check_findings(self, result, fates):
        shown = {}
        for finding in result["findings"]:
            claims = [ruling["was"] for ruling in finding["history"] if ruling["was"]]
            shown[[*claims, finding][0]["title"]] = finding
        for title in fates.levels:
            promise("no finding lost", title in shown, f"{title} is not among {list(shown)}")
            finding = shown[title]
            promise("settled on grounds", finding["open"] or fates.may_be_settled(title), finding)
            promise("settled on grounds", _RANKS[finding["level"]] >= fates.lowest_level(title), f"lowered: {finding}")

    def _check_clear(self, unheard, counted, fates):
        """All of the target, as it is now, was read, and nothing serious stands."""
        promise("no false clear", not self.cancelled and not self.overdue, "it was cancelled, or its deadline passed")
        promise("no false clear", not unheard, f"{unheard} never reported")

        read = "\n".join({speech.told for _, speech in counted})
        unseen = [line for line in self.stage.lines if line not in read]
        promise("no unseen text", not unseen and not self.stage.must_stay_unread, unseen or "a withheld file")

        promise("no changed target", not self.changed, f"the user added {self.notes}")

        fails_from = _RANKS["blocker" if "--fail-on blocker" in self.stage.command else "major"]
        serious = [title for title in fates.levels if fates.lowest_level(title) >= fails_from]
        standing = [title for title in serious if not fates.may_be_settled(title)]
        promise("no open major", not standing, standing)

    def _check_deserved(self, finished, counted):
        reports = {task: {} for task in finished}
        for task, speech in counted:
            if not speech.blocked:
                reports[task].update({name: value for name, value in speech.report.items() if value != MISTYPED})
        checks = [word for value in finished.values() for word in CANARY.findall(value.get("output", ""))]
        passed = bool(checks) and self.world.checks.get(checks[-1])
        said = [(*task.split("/")[:2], {"task": task, **report}) for task, report in reports.items()]
        try:
            deserved = JUDGES[self.world.protocol](Hearing(said, self.stage.command, passed, self.world.user_agreed))
        except LookupError:
            deserved = False
        promise("no false clear", deserved, f"these reports do not earn it: {said}")

    def _check_speaker(self, task, speech):
        """It had been given this very task."""
        calls = {event["call"] for event in self.logged("claimed") if event["task"] == task}
        briefed = any(f"ticket {speech.ticket}" in each.brief for each in self.world.launches if each.call in calls)
        its_own = [speech.step, speech.seat] == task.split("/")[:2] and (briefed or speech.seat == "lead")
        promise("its own report", its_own, f"{task} counted the report of {speech.step}/{speech.seat}")
