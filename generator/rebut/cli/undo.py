import click

from rebut.cli.editing import edit_and_report
from rebut_referee.runs.editing import undo


@click.command("undo")
@click.argument("run", required=False)
def command(run: str | None) -> None:
    """Take a run's edits back, if its files have not changed since.

    RUN is the start or the end of an id from `rebut runs`. By default it is the latest run.
    """
    edit_and_report(run, undo, "Took back")
