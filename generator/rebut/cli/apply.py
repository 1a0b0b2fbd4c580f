import click

from rebut.projects import current_project
from rebut_referee.core.result import result_of
from rebut_referee.runs import editing
from rebut_referee.runs.run import Run
from rebut_referee.store.folders import find_run
from rebut_referee.text import one_line


@click.command("apply")
@click.argument("run", required=False)
def command(run: str | None) -> None:
    """Apply the edits that a run kept as a diff, if its files have not changed since.

    RUN is the start or the end of an id from `rebut runs`. By default it is the latest run.
    """
    with Run(find_run(current_project(), run)) as opened:
        paths = one_line(", ".join(editing.apply(opened)))
        headline = one_line(result_of(opened.ledger)["headline"])
    click.echo(f"Applied the edits to {paths}.\nThe result is now {headline}".encode())
