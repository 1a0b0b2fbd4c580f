import click

from rebut.projects import current_project, read_result
from rebut.reports.formats import FORMATS, render
from rebut_referee.store.folders import find_run


@click.command("show")
@click.argument("run", required=False)
@click.option(
    "--format", "form", type=click.Choice(FORMATS), default="text", show_default=True, help="How to print it."
)
def command(run: str | None, form: str) -> None:
    """Show a run's result.

    RUN is the start or the end of an id from `rebut runs`. By default it is the latest run.
    """
    click.echo(render(read_result(find_run(current_project(), run)), form).encode(), nl=False)
