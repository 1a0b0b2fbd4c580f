import math
import re
import sys
from pathlib import Path

import click

from rebut.headless.progress import Progress
from rebut.headless.starting import Terms, go_on, run_again, run_anew
from rebut.projects import current_project, folder_in_repository
from rebut.reports import unread
from rebut.reports.formats import FORMATS, render
from rebut_referee.core.clearance import exit_status
from rebut_referee.core.ledger import Ledger
from rebut_referee.core.result import result_of
from rebut_referee.core.tasks import EVERY_SEAT
from rebut_referee.errors import EmptyTargetError, RefusalError
from rebut_referee.project.skipping import NothingToReadError
from rebut_referee.vendors.choosing import read_seats

_SECONDS = {"s": 1, "m": 60, "h": 3600}


@click.command("run", context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="PROTOCOL ARGS...", nargs=-1, type=click.UNPROCESSED)
@click.option("--format", "form", type=click.Choice(FORMATS), default="text", help="The form of the report.")
@click.option("--apply", is_flag=True, help="Make the protocol's edits. Without it they are kept as a diff.")
@click.option("--deadline", metavar="TIME", help="Stop after this long: 90s, 20m, 1h. By default, the protocol's own.")
@click.option("--budget", metavar="USD", type=float, help="Stop when the Claude Code seats have spent this much.")
@click.option("--seat-command", metavar="CMD", help="Run every seat on this shell command: brief in, report out.")
@click.option("--seat", "seats", metavar="SEAT=CMD", multiple=True, help="Run one seat on codex, gemini or a command.")
@click.option(
    "--earlier",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Take over the open findings that `rebut comment --read` printed.",
)
@click.option("--resume", is_flag=True, help="Go on with the latest run, or with the one named in place of PROTOCOL.")
def command(
    words: tuple[str, ...],
    form: str,
    apply: bool,
    deadline: str | None,
    budget: float | None,
    seat_command: str | None,
    seats: tuple[str, ...],
    earlier: Path | None,
    resume: bool,
) -> None:
    """Run a review with no lead. ARGS are those of the protocol's command; `-` is standard input.

    `--fail-on blocker` lets major findings pass. `--fix` goes on to mend the serious ones, and takes `--check CMD`.

    Exits 0 if clear, 1 if something needs attention, 2 on wrong use, and 3 if the review is incomplete.
    """
    if budget is not None and not 0 < budget < math.inf:
        raise RefusalError("--budget must be a number of dollars above 0")
    seconds = None if deadline is None else _seconds(deadline)
    terms = Terms(_commands(seat_command, seats), apply, budget, seconds, earlier)
    progress = Progress(sys.stderr)
    try:
        ledger = go_on(_run(words, resume, terms, progress), terms, progress)
    except NothingToReadError as nothing:
        _print(unread.render(nothing, form))
        sys.exit(nothing.exit_status)
    except EmptyTargetError as emptiness:
        for line in f"incomplete: {emptiness}".split("\n"):
            progress.say(line)
        sys.exit(emptiness.exit_status)
    result = result_of(ledger)
    if not ledger.is_final:
        progress.say(f"Stopped: {ledger.reason}. To go on: rebut run --resume {result['run']}")
    _print(render(result, form, folder_in_repository(ledger.opening["project"])))
    sys.exit(exit_status(result["reasons"]))


def _print(report: str) -> None:
    click.echo(report.encode("utf-8", "replace"), nl=False)


def _run(words: tuple[str, ...], resume: bool, terms: Terms, progress: Progress) -> Ledger:
    if resume and len(words) > 1:
        raise RefusalError("--resume takes a run's id, and no other arguments", "`rebut runs` lists them")
    if resume:
        return run_again(current_project(), words[0] if words else None, terms, progress)
    if not words or words[0].startswith("-"):
        raise RefusalError("name a protocol first", "rebut run second-opinion --diff")
    return run_anew(current_project(), words[0], words[1:], terms, progress)


def _commands(for_all: str | None, seats: tuple[str, ...]) -> dict[str, str]:
    commands = read_seats(list(seats))
    if for_all is not None:
        commands[EVERY_SEAT] = for_all
    if not all(line.strip() for line in commands.values()):
        raise RefusalError("a seat's command is empty")
    return commands


def _seconds(time: str) -> float:
    found = re.fullmatch(r"(\d{1,6}(?:\.\d+)?)([smh])", time)
    if not found or not float(found[1]):
        raise RefusalError("--deadline must be a time above 0, with its unit", "such as 90s, 20m or 1h")
    return float(found[1]) * _SECONDS[found[2]]
