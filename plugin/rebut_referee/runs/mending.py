"""When a review's findings may be mended, going on to that for --fix, and the target as the mending leaves it."""

from __future__ import annotations

import hashlib
import os

from rebut_referee.core.data import Json
from rebut_referee.core.events import Opening
from rebut_referee.core.findings import is_serious
from rebut_referee.core.flow import Flow
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.protocol import Option, Protocol, every_step
from rebut_referee.core.target import Target
from rebut_referee.core.texts import marks_of
from rebut_referee.core.verdict import final_verdict
from rebut_referee.errors import EmptyTargetError, RefusalError
from rebut_referee.project import git, versions
from rebut_referee.project.arguments import Exact, Word, refuse_loose_values
from rebut_referee.project.named import frozen_file, of_files
from rebut_referee.project.refreezing import refreeze
from rebut_referee.project.surroundings import with_surroundings
from rebut_referee.project.where import Where
from rebut_referee.runs.inheriting import brought_up_to
from rebut_referee.runs.run import Run

FIX = "fix"
"""The flag, and the name of the follow-up that it goes on to."""
_CHECK = "check"


def options_of(protocol: Protocol) -> dict[str, Option]:
    """Those that every review takes, unless it has its own of these names."""
    rules = protocol["arguments"]
    if protocol["builds"] or {FIX, _CHECK} & {*rules["options"], rules.get("after_bar")}:
        return {}
    return {FIX: {"bare": True}, _CHECK: {}}


def refuse_a_loose_check(protocol: Protocol, words: list[Word]) -> None:
    """Of `--check npm test` only `npm` would run."""
    flags = {f"--{step['check'][2]}" for step in every_step(protocol["steps"]) if "check" in step}
    if options_of(protocol) and any(word.raw == f"--{FIX}" for word in words):
        flags.add(f"--{_CHECK}")
    refuse_loose_values(words, flags)


def refuse_what_cannot_be_mended(project: str, target: Target) -> None:
    source = target["source"]
    if not target["paths"] or (target["kind"] == "diff" and source is None):
        raise RefusalError(f"{target['label']} is no file of the project, so it cannot be fixed", "review the files")
    if source and source["of"] in ("revisions", "pull") and git.commit_of(project, "HEAD") != target["head"]:
        raise RefusalError(
            f"the head of {target['label']} is not what is checked out",
            f"check out {(target['head'] or '')[:10]}, or review the checkout",
        )


def notes_on(reviewed: Target) -> list[str]:
    is_staged = reviewed["source"] and reviewed["source"]["of"] == "index"
    return ["Fixes go to the working tree, which is what is re-checked: stage them with git add."] if is_staged else []


def plan_onward(opening: Opening, *, may_write: bool) -> None:
    """Takes --fix and --check out of a review's arguments, and refuses now what would be refused after the review."""
    if not options_of(opening["protocol"]):
        return
    is_wanted, check = opening["args"].pop(FIX) is not None, opening["args"].pop(_CHECK)
    if not is_wanted:
        if check is not None:
            raise RefusalError(f"--{_CHECK} goes with --{FIX}", "if it is part of a question, put that in quotes")
        return
    if not may_write:
        raise RefusalError(f"--{FIX} changes the project", "leave plan mode, and type the command yourself")
    refuse_what_cannot_be_mended(opening["project"], opening["target"])
    opening["onward"] = [f"--{_CHECK}", check] if check else []


def onward_words(review: Ledger) -> list[Word] | None:
    """The arguments of the follow-up that the user asked for, or None if there is to be none."""
    if "onward" not in review.opening or review.status != "complete":
        return None
    findings = final_verdict(Flow(review)).findings
    ids = [finding["id"] for finding in findings if is_serious(finding) and not finding["merged_into"]]
    words = [*ids, "--run", review.opening["run"], *review.opening["onward"]]
    return [Exact(word, " ") for word in words] if ids else None


def freeze_again(run: Run) -> Json:
    """From here on the run reviews the target with what the referee has written."""
    ledger, earlier = run.ledger, run.ledger.target
    assert ledger.parent
    target = _as_it_is_now(run)
    left = ledger.parent.copy()
    if set(marks_of(target)) & set(marks_of(earlier)):
        # All that was written lies beside the target, so the target's own state no longer tells whether they stand.
        left["stood"] = {name: marks for name, marks in left["stood"].items() if not ledger.writes.of(name)}
    run.record({"event": "refrozen", "target": target, "parent": brought_up_to(run.project, left, earlier, target)})
    return {"label": target["label"]}


def _as_it_is_now(run: Run) -> Target:
    earlier = run.ledger.target
    where = Where(run.project, run.project, installed=lambda: _installed(run.project, earlier))
    try:
        return refreeze(where, earlier, working=True)
    except EmptyTargetError:
        # The fix has taken the whole change back, and its findings must still be ruled on.
        files = [frozen_file(where, os.path.join(run.project, edit["path"])) for edit in run.ledger.writes.edits]
        return with_surroundings(run.project, {**of_files("files", files), "identity": earlier["identity"]})


def _installed(project: str, earlier: Target) -> dict[str, str]:
    """What was skipped as rebut's own when the run opened. The referee writes none of it."""
    paths = [each["path"] for each in earlier["left_out"] if each["why"] == "installed by rebut"]
    return {path: hashlib.sha256(versions.on_disk(project, path).data or b"").hexdigest() for path in paths}
