"""Score reviewers against a one-line prompt, on real changes and documents. README.md here gives the method."""

import re
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.quality import judging, projects, reviewing, scoring
from benchmarks.quality.loading import HALVES, Case, load_cases
from benchmarks.quality.reviews import reviews_in
from benchmarks.quality.seats import Seats

_FOLDER = click.Path(file_okay=False, resolve_path=True, path_type=Path)
_projects = click.argument("rebuilt", metavar="PROJECTS", type=_FOLDER)
_output = click.argument("output", type=_FOLDER)
_jobs = click.option("--jobs", type=click.IntRange(1), default=4, help="How many to run side by side.")
_seat_command = click.option("--seat-command", metavar="CMD", help="Use this shell command in place of Claude Code.")
_model = click.option("--model", default="opus", help="The model of the baseline or the judge, on Claude Code.")
_budget = click.option("--budget", type=click.FloatRange(0, min_open=True), help="Dollars for each, on Claude Code.")


class _Job(NamedTuple):
    label: str
    work: Callable[[], str]


@click.group(help=__doc__)
@click.option("--cases", "folder", type=_FOLDER, default=Path(__file__).with_name("cases"), help="Your own cases.")
@click.option("--half", type=click.Choice(HALVES), help="Only this half.")
@click.option("--case", "names", metavar="NAME", multiple=True, help="Only this case; may be repeated.")
@click.pass_context
def main(context: click.Context, folder: Path, half: str | None, names: tuple[str, ...]) -> None:
    cases = [case for case in load_cases(folder) if half in (None, case.half)]
    if unknown := set(names) - {case.name for case in cases}:
        raise click.UsageError(f"there is no case {min(unknown)} among those chosen")
    context.obj = [case for case in cases if not names or case.name in names]


@main.command()
@_projects
@click.option("--mirror", metavar="PLACE", help="Fetch from this folder or URL; {owner} and {name} are filled in.")
@_jobs
@click.pass_obj
def rebuild(cases: list[Case], rebuilt: Path, mirror: str | None, jobs: int) -> None:
    """Make each case's repository in PROJECTS/NAME."""

    def work(case: Case) -> str:
        if (rebuilt / case.name).exists():
            return "already there"
        projects.rebuild(case, rebuilt / case.name, mirror)
        return "rebuilt"

    _side_by_side([_Job(case.name, partial(work, case)) for case in cases], jobs)


@main.command()
@_projects
@_output
@click.option("--reviewer", "reviewers", multiple=True, help="baseline, low, normal, high or a protocol; repeatable.")
@click.option("--deadline", metavar="TIME", default="12h", help="For each `rebut run`.")
@_seat_command
@_model
@_budget
@_jobs
@click.pass_obj
def review(
    cases: list[Case],
    rebuilt: Path,
    output: Path,
    reviewers: tuple[str, ...],
    deadline: str,
    seat_command: str | None,
    model: str,
    budget: float | None,
    jobs: int,
) -> None:
    """Review each case, into OUTPUT. What is there is kept, and what was stopped goes on."""
    for name in reviewers:
        if name == judging.JUDGE or not re.fullmatch(r"\w[\w-]*(@[\w.-]+)?", name):
            raise click.UsageError(f'"{name}" cannot name a reviewer; give NAME or NAME@TAG')
    seats = Seats(seat_command, model, budget)
    todo = []
    for case in cases:
        for name in dict.fromkeys(reviewers or reviewing.usual_reviewers(case)):
            if reviewing.suits(name, case):
                folder = output / case.name / name
                work = partial(reviewing.review, case, name, rebuilt / case.name, folder, seats, deadline)
                todo.append(_Job(f"{case.name}, {name}", work))
    _side_by_side(todo, jobs)


@main.command()
@_projects
@_output
@_seat_command
@_model
@_budget
@_jobs
@click.pass_obj
def judge(
    cases: list[Case],
    rebuilt: Path,
    output: Path,
    seat_command: str | None,
    model: str,
    budget: float | None,
    jobs: int,
) -> None:
    """Grade the reviews in OUTPUT, with one call for each case whose reviews have changed."""
    seats = Seats(seat_command, model, budget)
    todo = []
    for case in cases:
        todo.append(_Job(case.name, partial(judging.judge, case, rebuilt / case.name, output / case.name, seats)))
    _side_by_side(todo, jobs)


@main.command()
@_output
@click.pass_obj
def score(cases: list[Case], output: Path) -> None:
    """Print the figures as Markdown. This calls no model."""
    scores, unjudged = [], []
    for case in cases:
        reviews = reviews_in(output / case.name)
        if judgement := judging.load_judgement(case, output / case.name, reviews):
            scores += [scoring.score(case, name, each, judgement) for name, each in reviews.items()]
        elif reviews:
            unjudged.append(case.name)
    for table in scoring.tables(scores):
        click.echo(table)
    if unjudged:
        raise click.ClickException(f"left out, until `judge` has seen their present reviews: {', '.join(unjudged)}")
    if not scores:
        raise click.ClickException(f"{output} has no reviews of these cases")


def _side_by_side(todo: list[_Job], jobs: int) -> None:
    """One failure stops no other job."""

    def succeeds(job: _Job) -> bool:
        try:
            click.echo(f"{job.label}: {job.work()}", err=True)
        except click.ClickException as error:
            click.echo(f"{job.label}: failed: {error.message}", err=True)
            return False
        return True

    with ThreadPoolExecutor(jobs) as pool:
        outcomes = list(pool.map(succeeds, todo))
    if not all(outcomes):
        sys.exit(1)


if __name__ == "__main__":
    main()
