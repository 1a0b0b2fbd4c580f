"""The user's last word on a finding. Only a command that the user typed may lead here."""

from __future__ import annotations

import os

from rebut_referee.core.dossier import finding_named
from rebut_referee.core.memory import as_dismissed, has_a_place, same
from rebut_referee.core.records import Dismissal, Finding
from rebut_referee.core.verdict import final_verdict
from rebut_referee.errors import RefusalError
from rebut_referee.project import disk, files, git, withheld
from rebut_referee.runs.recall import homes_of
from rebut_referee.runs.run import Run
from rebut_referee.store.dismissals import (
    SHARED,
    add_dismissal,
    as_line,
    dismissals_in,
    read_dismissals,
    remove_dismissals,
)
from rebut_referee.text import one_line

_LONGEST_REASON = 1000


def dismiss(run: Run, finding_id: str, why: str, *, share: bool = False) -> list[str]:
    """Returns what to tell the user."""
    finding, why = _finding(run, finding_id), why.strip()
    if not 0 < len(why) <= _LONGEST_REASON:
        raise RefusalError(
            f"a dismissal needs a reason, of at most {_LONGEST_REASON:,} characters",
            "results show it beside the finding",
        )
    dismissal = as_dismissed(finding, why)
    said = [f"{finding['id']} is dismissed: {one_line(why)}"]
    if share:
        _share(run, finding, dismissal)
    if has_a_place(finding):
        add_dismissal(homes_of(run.project)[0], dismissal)
        said.append(one_line(f"That lasts while {dismissal['path']} says: {dismissal['quote']}", 300))
    else:
        said.append("It quotes no file, so that holds only for this run and its follow-ups.")
    run.record({"event": "dismissed", "finding": finding["id"], "why": why})
    if share:
        said.append(f"Commit {SHARED}. For a diff it counts in other clones once it is in the base.")
    return [*said, _standing(run)]


def reinstate(run: Run, finding_id: str) -> list[str]:
    """Take back every dismissal of the words that this finding quotes."""
    finding = _finding(run, finding_id)
    like = as_dismissed(finding, "")
    homes = [home for home in homes_of(run.project) if any(same(each, like) for each in read_dismissals(home))]
    was_shared = _unshare(run.project, like)
    if not (homes or was_shared or finding["dismissed"]):
        raise RefusalError(f"{finding['id']} is not dismissed")
    for home in homes:
        remove_dismissals(home, like)
    run.record({"event": "dismissed", "finding": finding["id"], "why": None})
    said = [f"The dismissal of {finding['id']} was taken back."]
    if was_shared:
        said.append(f"Commit {SHARED}.")
    return [*said, _standing(run)]


def _finding(run: Run, finding_id: str) -> Finding:
    if run.running:
        raise RefusalError("the run has not ended, so its findings may yet change", "wait for it, or cancel it")
    return finding_named(final_verdict(run.flow).findings, finding_id, run.ledger.opening["run"])


def _standing(run: Run) -> str:
    verdict = final_verdict(run.flow)
    return one_line(f"The run is now {verdict.word}: {verdict.meaning}", 900)


def _share(run: Run, finding: Finding, dismissal: Dismissal) -> None:
    path = dismissal["path"] or ""
    if not has_a_place(finding) or not _is_published(run.project, path):
        raise RefusalError(f"{finding['id']} quotes no file that other clones have", "leave out --share")
    _write_shared(run.project, [*_shared_lines(run.project), as_line(dismissal)])


def _is_published(project: str, path: str) -> bool:
    """The quote would be committed with the dismissal, so it must not come from a secret or an ignored file."""
    if files.inside(project, path) != path:
        return False
    return not git.is_ignored(project, path) and not withheld.withheld_among(project, [path], [])


def _unshare(project: str, like: Dismissal) -> bool:
    lines = _shared_lines(project)
    kept = [line for line in lines if not any(same(each, like) for each in dismissals_in(line, shared=True))]
    if kept != lines:
        _write_shared(project, kept)
    return kept != lines


def _shared_lines(project: str) -> list[str]:
    if files.inside(project, SHARED) != SHARED:
        raise RefusalError(f"{SHARED} is a link, or lies behind one", "make it a plain file")
    path = os.path.join(project, SHARED)
    text = files.read_text(path) if os.path.exists(path) else ""
    return [line for line in text.removeprefix("\ufeff").split("\n") if line.strip()]


def _write_shared(project: str, lines: list[str]) -> None:
    disk.write(os.path.join(project, SHARED), "".join(f"{line}\n" for line in lines).encode())
