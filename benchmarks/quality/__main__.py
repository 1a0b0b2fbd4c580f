"""Score a protocol against one plain reviewer. README.md in this folder gives the method."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from benchmarks.quality.loading import Case, load_cases
from benchmarks.quality.scoring import Score, score
from rebut_referee.core.data import Json
from rebut_referee.text import one_line

BASELINE = "plain"
_REBUT = [sys.executable, "-I", "-c", "from rebut.cli import main; main()"]


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("protocol")
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
@click.option("--repeat", type=click.IntRange(1), default=1, help="Runs of each case, since models vary.")
def main(folder: Path, protocol: str, options: tuple[str, ...], repeat: int) -> None:
    """Review each case in FOLDER with PROTOCOL and with one plain reviewer. OPTIONS go to `rebut run`."""
    cases = load_cases(folder) * repeat
    scores = {name: [_trial(case, name, options) for case in cases] for name in (protocol, BASELINE)}
    click.echo("| reviewer | recall | findings that do not hold | tokens | incomplete runs |\n|---|---|---|---|---|")
    for name, each in scores.items():
        click.echo(f"| {' | '.join([name, *_totals(each)])} |")


def _trial(case: Case, protocol: str, options: tuple[str, ...]) -> Score:
    earned = score(case, _review(case, protocol, options))
    for label, texts in {"found": earned.found, "missed": earned.missed, "does not hold": earned.unfounded}.items():
        for text in texts:
            click.echo(one_line(f"{case.name}, {protocol}: {label}: {text}"))
    return earned


def _review(case: Case, protocol: str, options: tuple[str, ...]) -> Json:
    """In a copy, so that seats find no answers beside the project, and no run remembers another."""
    with tempfile.TemporaryDirectory() as folder:
        project = shutil.copytree(case.project, Path(folder, "project"))
        if protocol == BASELINE:
            shutil.copytree(Path(__file__).parent / BASELINE, project / ".rebut", dirs_exist_ok=True)
        subprocess.run(["git", "init", "--quiet"], cwd=project, check=True)
        done = subprocess.run(
            [*_REBUT, "run", protocol, case.target, "--format=json", *options],
            cwd=project,
            env={**os.environ, "REBUT_STATE_DIR": str(Path(folder, "state"))},
            stdout=subprocess.PIPE,
            check=False,
        )
    if not done.stdout:
        raise click.ClickException(f"{protocol} did not run on {case.name}")
    return dict(json.loads(done.stdout))


def _totals(scores: list[Score]) -> list[str]:
    found, missed = sum(len(each.found) for each in scores), sum(len(each.missed) for each in scores)
    tokens = [each.tokens for each in scores]
    return [
        f"{found}/{found + missed}",
        str(sum(len(each.unfounded) for each in scores)),
        "unknown" if None in tokens else f"{sum(filter(None, tokens)):,}",
        str(sum(not each.complete for each in scores)),
    ]


if __name__ == "__main__":
    main()
