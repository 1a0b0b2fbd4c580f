"""Run one reviewer on one case, or go on from where it stopped."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from benchmarks.quality.loading import Case
from benchmarks.quality.projects import check_untouched, target_text
from benchmarks.quality.reviews import BASELINE, REPLY, RESULT, load_review, store
from benchmarks.quality.seats import Seats
from rebut_referee.locks import try_lock

_EFFORTS = ("low", "normal", "high")
_REBUT = [sys.executable, "-I", "-c", "from rebut.cli import main; main()"]


def usual_reviewers(case: Case) -> list[str]:
    return [BASELINE, "debate"] if case.document else [BASELINE, "low", "normal"]


def suits(reviewer: str, case: Case) -> bool:
    return bool(case.document) or _untagged(reviewer) != "debate"


def review(case: Case, reviewer: str, project: Path, folder: Path, seats: Seats, deadline: str) -> str:
    with sole_use(folder):
        stored = load_review(folder)
        if stored and stored.complete:
            return "already reviewed"
        check_untouched(project)
        if _untagged(reviewer) == BASELINE:
            _empty(folder)
            store(folder / REPLY, seats.ask(_one_line_prompt(case, project), project, folder))
        elif not ((folder / "state").is_dir() and _run(["--resume"], project, folder, seats)):
            _empty(folder)
            if not _run([*_arguments(case, _untagged(reviewer)), "--deadline", deadline], project, folder, seats):
                raise click.ClickException((folder / "progress.log").read_text(encoding="utf-8").strip()[-500:])
        stored = load_review(folder)
        if not (stored and stored.complete):
            raise click.ClickException(f"incomplete; see {folder / 'progress.log'}, and run this again to go on")
        return "reviewed"


@contextmanager
def sole_use(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    with folder.with_name(f".{folder.name}.lock").open("wb") as lock:
        if not try_lock(lock):
            raise click.ClickException("another process is at work on it")
        yield


def _untagged(reviewer: str) -> str:
    """`normal@short` is `normal`, stored apart, so that two wordings of a prompt can be judged together."""
    return reviewer.partition("@")[0]


def _one_line_prompt(case: Case, project: Path) -> str:
    subject = case.document or "this change"
    return f"Review {subject}, and report any problems.\n\n{target_text(case, project)}"


def _arguments(case: Case, reviewer: str) -> list[str]:
    target = case.document or "--diff=HEAD~1"
    return ["second-opinion", target, "--effort", reviewer] if reviewer in _EFFORTS else [reviewer, target]


def _run(arguments: list[str], project: Path, folder: Path, seats: Seats) -> bool:
    """Whether `rebut run` gave a result."""
    options, environment = seats.for_rebut(folder)
    with (folder / "progress.log").open("ab") as progress:
        done = subprocess.run(
            [*_REBUT, "run", *arguments, "--format=json", *options],
            cwd=project,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=progress,
            encoding="utf-8",
            check=False,
        )
    if done.stdout:
        store(folder / RESULT, done.stdout)
    return bool(done.stdout)


def _empty(folder: Path) -> None:
    shutil.rmtree(folder)
    folder.mkdir()
