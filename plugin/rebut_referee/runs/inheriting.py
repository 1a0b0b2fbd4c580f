"""A finding is never closed by silence: each run on a target takes over from the last one."""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Callable

from rebut_referee.core.bequest import bequest_of
from rebut_referee.core.events import Opening, Parent
from rebut_referee.core.flow import Flow
from rebut_referee.core.grafts import Graft, grafted
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.memory import same, trace_of
from rebut_referee.core.protocol import Protocol, every_step
from rebut_referee.core.rulings import raises_findings
from rebut_referee.core.takeover import ReadBeside, add_finding, only_the_open, reopened, taken_over
from rebut_referee.core.target import Target
from rebut_referee.errors import RefusalError
from rebut_referee.runs.recall import text_beside
from rebut_referee.store.folders import run_folders
from rebut_referee.store.log import DAMAGE, read_ledger


def follow(opening: Opening, parent: Ledger) -> Parent:
    """Give a follow-up all of its parent's findings."""
    return _adopt(opening, _brought_up_to(opening, bequest_of(Flow(parent)), parent.target))


def take_over(opening: Opening, graft: Graft | None, posted: Callable[[Target], Parent | None]) -> None:
    """Give a review the open findings of the last run on its target, and a step that rules on them.

    `posted` gives those that were kept elsewhere, such as in a pull request's comments.
    """
    if not _is_a_review(opening["protocol"]):
        return
    last = last_run_on(opening["project"], opening["target"])
    elsewhere = posted(opening["target"])
    left = _joined(bequest_of(Flow(last)), elsewhere) if last else elsewhere
    if left is None:
        return
    parent = _adopt(opening, only_the_open(_brought_up_to(opening, left, last.target if last else None)))
    if parent["findings"] and graft:
        opening["protocol"] = grafted(opening["protocol"], graft)
        parent["step"] = opening["protocol"]["steps"][-1]["id"]


def brought_up_to(project: str, left: Parent, earlier: Target | None, target: Target) -> Parent:
    """What has changed between two freezings of a target, for the findings and for the seats."""
    return taken_over(left, earlier, target, _reader(project, target))


def refuse_if_overtaken(ledger: Ledger) -> None:
    """The target's findings are with its latest run, which would never hear what this one went on to find."""
    run = ledger.opening["run"]
    if _holds_findings(ledger) and (later := last_run_on(ledger.opening["project"], ledger.target, since=run)):
        raise RefusalError(f"run {later.opening['run']} has taken over from run {run}", "start a new run")


def last_run_on(project: str, target: Target, *, since: str = "") -> Ledger | None:
    """However it ended, since even a run that was cut short holds all that it took over."""
    for folder in run_folders(project):
        if os.path.basename(folder) <= since:
            break
        with contextlib.suppress(RefusalError, OSError, *DAMAGE):
            ledger = read_ledger(folder)
            if _holds_findings(ledger) and _is_same(ledger.target, target):
                bequest_of(Flow(ledger))  # A log too damaged for this gives way to the one before it.
                return ledger
    return None


def _reader(project: str, target: Target) -> ReadBeside:
    return functools.cache(functools.partial(text_beside, project, target))


def _holds_findings(ledger: Ledger) -> bool:
    return ledger.is_follow_up or _is_a_review(ledger.protocol)


def _is_a_review(protocol: Protocol) -> bool:
    return not protocol["builds"] and any(map(raises_findings, every_step(protocol["steps"])))


def _is_same(earlier: Target, target: Target) -> bool:
    if (earlier["kind"] == "diff") != (target["kind"] == "diff"):
        return False
    source = target["source"]
    if source and source["of"] == "index" and earlier["base"] != target["base"]:
        return False  # What was staged then has been committed, and this is another change.
    if earlier["identity"] == target["identity"]:
        return True
    if not target["paths"] or _extent(earlier) != _extent(target):
        return False
    return target["kind"] != "diff" or (earlier["base"], earlier["head"]) == (target["base"], target["head"])


def _extent(target: Target) -> dict[str, list[list[int]]]:
    return {file["path"]: file["ranges"] for file in target["files"] if not file["context"]}


def _brought_up_to(opening: Opening, left: Parent, earlier: Target | None) -> Parent:
    target = opening["target"]
    read = _reader(opening["project"], target)
    return reopened(taken_over(left, earlier, target, read), opening["memory"]["dismissals"], target, read)


def _adopt(opening: Opening, parent: Parent) -> Parent:
    traces = [trace_of(finding) for finding in parent["findings"] if finding["open"] and not finding["merged_into"]]
    opening["parent"], opening["memory"]["previous"] = parent, {"run": parent["run"], "findings": traces}
    return parent


def _joined(left: Parent, posted: Parent | None) -> Parent:
    """What this machine knows of a finding is at least as new as what was posted of it."""
    if posted is None:
        return left
    known = [*left["findings"], *(each["finding"] for each in left["resting"])]
    for finding in posted["findings"]:
        if not any(each["title"] == finding["title"] and same(trace_of(each), trace_of(finding)) for each in known):
            add_finding(left, finding, posted["stood"][finding["id"]])
    return left
