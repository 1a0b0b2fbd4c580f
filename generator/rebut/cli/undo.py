import click

from rebut.projects import current_project
from rebut_referee.core.result import result_of
from rebut_referee.runs import editing
from rebut_referee.runs.run import Run
from rebut_referee.store.folders import find_run
from rebut_referee.text import one_line


@click.command("undo")
@click.argument("run", required=False)
def command(run: str | None) -> None:
    """Take a run's edits back, if its files have not changed since.

    RUN is the start or the end of an id from `rebut runs`. By default it is the latest run.
    """
    with Run(find_run(current_project(), run)) as opened:
        paths = one_line(", ".join(editing.undo(opened)))
        headline = one_line(result_of(opened.ledger)["headline"])
    click.echo(f"Took back the edits to {paths}.\nThe result is now {headline}".encode())
