"""The steps that put a finding's test and its fix into the project, and weigh them by the check's real results."""

from __future__ import annotations

from typing import NamedTuple, cast

from rebut_referee.core import proofs
from rebut_referee.core.checks import Check
from rebut_referee.core.data import Json
from rebut_referee.core.differences import unified_diff
from rebut_referee.core.events import Patching, Purpose, Swap
from rebut_referee.core.expressions import evaluate
from rebut_referee.core.operations import items
from rebut_referee.core.progress import DONE
from rebut_referee.core.records import Patch, Proof, Trial
from rebut_referee.core.tasks import Task
from rebut_referee.core.writes import after, joined
from rebut_referee.errors import RefusalError
from rebut_referee.project.patching import fitted, missing_folders
from rebut_referee.runs.run import Run
from rebut_referee.text import listed


class _Ran(NamedTuple):
    command: str
    result: Check


def fit(run: Run, patches: list[Patch]) -> dict[str, Swap]:
    """Raises RefusalError if they cannot be written."""
    titles = run.ledger.protocol["arguments"].get("earlier_reviews", [])
    return fitted(run.project, run.ledger.target, patches, titles)


def write(run: Run, task: Task) -> Json:
    """All of the patches, or none and the reason."""
    finding, purpose = _subject(task)
    if task.key not in run.ledger.writes.done:
        _expect_as_written(run)
        try:
            swaps = fit(run, items(evaluate(task.step["trial"]["given"], task.scope)))
            _check_allowed(run, finding, purpose, swaps)
        except RefusalError as refusal:
            return {"written": False, "why": refusal.message, "paths": [], "diff": ""}
        if why := _put(run, task.key, finding, purpose, swaps):
            return {"written": False, "why": why, "paths": [], "diff": ""}
    swaps = run.ledger.writes.done[task.key]["files"]
    diffs = [unified_diff(path, swap["before"], swap["after"] or "") for path, swap in swaps.items()]
    return {"written": True, "why": "", "paths": list(swaps), "diff": "".join(diffs)}


def weigh(run: Run, task: Task) -> Json:
    """What does not hold is taken out. After a crash it may be out already, so all is read from the earlier steps."""
    finding, purpose = _subject(task)
    history = _History(run, task, finding)
    if purpose == "test":
        holds, proof, trial = history.weigh_test(str(evaluate(task.step["trial"]["given"], task.scope) or ""))
    else:
        holds, proof, trial = history.weigh_fix()
    if task.key not in run.ledger.writes.done:
        _expect_as_written(run)
    if not holds and (why := _take_out(run, task.key, finding)):
        raise RefusalError(f"what was written for {finding} could not be taken out: {why}")
    return {"finding": finding, "holds": holds, "proof": proof, "why": trial["why"], "trial": trial}


def leave(run: Run, *, for_good: bool) -> None:
    """A run is ending. Unless it can be resumed, it leaves no test or fix that was not weighed and kept."""
    weighed = [task for task in run.flow.tasks if task.kind == "weigh" and task.progress.state == DONE]
    kept = {task.progress.value["finding"] for task in weighed if _subject(task)[1] == "fix"}
    for finding in dict.fromkeys(each["finding"] for each in reversed(run.ledger.writes.standing)):
        if finding not in kept and (not for_good or _take_out(run, f"end/{finding}", finding)):
            paths = listed(list(joined(run.ledger.writes.of(finding))))
            run.note(f"The work on {finding} was unfinished when the run stopped, and was left in {paths}.")


def changed_meanwhile(run: Run) -> list[str]:
    """The files that no longer hold what the referee wrote."""
    writer = run.landing.writer
    return [edit["path"] for edit in run.ledger.writes.edits if writer.differs(edit["path"], edit["after"])]


class _History:
    """The writes and checks that came before a task. The checker makes them take turns."""

    def __init__(self, run: Run, task: Task, finding: str) -> None:
        self._finding = finding
        self._standing: list[Patching] = []
        self._checks: dict[tuple[str, ...], _Ran] = {}
        self._earlier: Json = {}
        for each in run.flow.tasks:
            if each.key == task.key:
                break
            if each.kind == "check" and each.progress.state == DONE:
                command = str(evaluate(each.step["check"], each.scope))
                self._checks[_state(self._standing)] = _Ran(command, cast(Check, each.progress.value))
            if each.kind == "weigh" and each.progress.value.get("finding") == finding:
                self._earlier = each.progress.value
            if each.key in run.ledger.writes.done:
                self._standing = after(self._standing, run.ledger.writes.done[each.key])

    def weigh_test(self, quote: str) -> tuple[bool, Proof, Trial]:
        test, now, before = self._files("test"), self._with(self._standing), self._without_it()
        if not test or not now or self._files("fix"):
            return False, "none", _trial("no test was tried for it")
        trial = _trial("", now.command)
        if now.result["passed"]:
            trial["why"] = "its test passed with no fix, and was taken out"
            return False, "not-reproduced", trial
        trial["why"] = proofs.why_not_shown(test, before.result if before else None, now.result, quote)
        if trial["why"]:
            return False, "none", trial
        trial["tests"], trial["quote"] = list(test), quote
        trial["failing"] = {"status": now.result["status"], "output": now.result["output"]}
        trial["why"] = "its test fails, and it has no fix yet"
        return True, "none", trial

    def weigh_fix(self) -> tuple[bool, Proof, Trial]:
        mended, now = list(self._files("fix")), self._with(self._standing)
        trial: Trial = self._earlier.get("trial", _trial("no test was tried for it" if self._checks else "")).copy()
        if not mended or (self._checks and not (now and now.result["passed"])):
            fate = "no fix passed the check" if mended else "no fix could be made"
            trial["why"], trial["tests"] = fate + ", so its test was taken out too" * bool(trial["tests"]), []
            return False, "none", trial
        before = self._without_it()
        failing = self._with([each for each in self._standing if not self._is_ours(each, "fix")])
        if now:
            trial["check"], trial["passing"] = now.command, {"status": 0, "output": now.result["output"]}
        if not (self._earlier.get("holds") and trial["failing"] and before and failing and now):
            return True, "none", trial
        if len({before.command, failing.command, now.command}) > 1:
            trial["why"] = "the check was not the same command each time"
        else:
            trial["why"] = proofs.why_not_proved(mended, now.command, before.result, failing.result, now.result)
        return True, "none" if trial["why"] else "proved", trial

    def _is_ours(self, write: Patching, purpose: Purpose) -> bool:
        return (write["finding"], write["purpose"]) == (self._finding, purpose)

    def _files(self, purpose: Purpose) -> dict[str, Swap]:
        return joined([each for each in self._standing if self._is_ours(each, purpose)])

    def _with(self, writes: list[Patching]) -> _Ran | None:
        """The check as it last ran with just these in the project."""
        return self._checks.get(_state(writes))

    def _without_it(self) -> _Ran | None:
        return self._with([each for each in self._standing if each["finding"] != self._finding])


def _state(writes: list[Patching]) -> tuple[str, ...]:
    return tuple(each["by"] for each in writes)


def _trial(why: str, command: str | None = None) -> Trial:
    return {"why": why, "check": command, "tests": [], "quote": "", "failing": None, "passing": None}


def _subject(task: Task) -> tuple[str, Purpose]:
    trial = task.step["trial"]
    return str(evaluate(trial["finding"], task.scope)), trial["of"]


def _expect_as_written(run: Run) -> None:
    """Otherwise an undo would take another's change back with ours, and a test might not be the one that failed."""
    if changed := changed_meanwhile(run):
        raise RefusalError(f"{listed(changed)} changed after the referee wrote there, by the check or by someone else")


def _check_allowed(run: Run, finding: str, purpose: Purpose, swaps: dict[str, Swap]) -> None:
    if not swaps:
        raise RefusalError("there was no patch")
    for test in (each for each in run.ledger.writes.standing if each["purpose"] == "test"):
        for path in test["files"].keys() & swaps.keys():
            if purpose == "fix" or proofs.weakens(test["files"][path], swaps[path]["after"] or ""):
                raise RefusalError(f"{path} holds the test of {test['finding']}, which must stay untouched")
    quotes = [quote for each in run.flow.docket.standing() if each["id"] == finding for quote in each["evidence"][:1]]
    if purpose == "test" and any(quote.get("path") in swaps for quote in quotes):
        raise RefusalError("a test may not change the file that its finding is about")


def _take_out(run: Run, by: str, finding: str) -> str:
    swaps = joined(run.ledger.writes.of(finding))
    back: dict[str, Swap] = {path: {"before": each["after"], "after": each["before"]} for path, each in swaps.items()}
    return _put(run, by, finding, "removal", back) if back else ""


def _put(run: Run, by: str, finding: str, purpose: Purpose, swaps: dict[str, Swap]) -> str:
    folders = missing_folders(run.project, list(swaps))
    run.record(
        {"event": "patching", "by": by, "finding": finding, "purpose": purpose, "files": swaps, "folders": folders}
    )
    return run.landing.patch()
