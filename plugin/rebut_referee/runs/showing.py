"""Which run, and which of its findings, the user asked to see."""

from __future__ import annotations

from rebut_referee.core.dossier import finding_named, looks_like_an_id
from rebut_referee.core.flow import Flow
from rebut_referee.core.verdict import final_verdict
from rebut_referee.errors import RefusalError
from rebut_referee.runs.inheriting import last_run_on
from rebut_referee.store.folders import find_run, run_folders
from rebut_referee.store.log import read_ledger


def to_show(project: str, words: list[str], last_run: str | None) -> tuple[str, str | None]:
    """A run's folder, and a finding's id or None. The end of a run's id may look like a finding's, as ab12 does."""
    ids = [word for word in words if looks_like_an_id(word) and not _ends_a_run(project, word)]
    runs = [word for word in words if word not in ids]
    if len(ids) > 1 or len(runs) > 1:
        raise RefusalError("name one run, one finding, or one of each", "`rebut runs` lists the runs")
    folder = last_run if last_run and not runs else find_run(project, *runs)
    if not ids:
        return folder, None
    ledger = read_ledger(folder)
    return folder, finding_named(final_verdict(Flow(ledger)).findings, ids[0], ledger.opening["run"])["id"]


def later_notes(folder: str) -> list[str]:
    """A result that has been overtaken says where its findings went."""
    ledger = read_ledger(folder)
    later = last_run_on(ledger.opening["project"], ledger.target, since=ledger.opening["run"])
    if later is None or later.parent is None:
        return []
    run = later.opening["run"]
    return [f"A {later.protocol['name']} has looked at this since. `rebut show {run}` has where the findings stand."]


def _ends_a_run(project: str, word: str) -> bool:
    return any(folder.endswith(f"-{word}") for folder in run_folders(project))
