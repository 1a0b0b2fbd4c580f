import click

from rebut.projects import current_project, folder_in_repository, read_result
from rebut.reports import gfm, wording
from rebut.reports.as_markdown import paragraphs
from rebut.reports.as_text import in_full
from rebut.reports.formats import FORMATS, render
from rebut.reports.logs import inert, inert_json
from rebut_referee.core.records import Result
from rebut_referee.errors import RefusalError
from rebut_referee.runs.showing import later_notes, to_show


@click.command("show")
@click.argument("words", metavar="[RUN] [ID]", nargs=-1)
@click.option("--run", metavar="RUN", hidden=True)
@click.option(
    "--format", "form", type=click.Choice(FORMATS), default="text", show_default=True, help="How to print it."
)
def command(words: tuple[str, ...], run: str | None, form: str) -> None:
    """Show a run's result, or the finding ID in full.

    RUN is the start or the end of an id from `rebut runs`. By default it is the latest run.
    """
    project = current_project()
    folder, finding = to_show(project, [run, *words] if run else list(words), None)
    result = read_result(folder)
    if finding:
        click.echo(_one_finding(result, finding, form).encode(), nl=False)
        return
    click.echo(render(result, form, folder_in_repository(project)).encode(), nl=False)
    for note in later_notes(folder):
        click.echo(inert(note), err=True)


def _one_finding(result: Result, name: str, form: str) -> str:
    [entry] = [each for each in wording.entries(result) if each.finding["id"] == name]
    if form == "json":
        return inert_json(entry.finding)
    if form == "markdown":
        return inert("\n\n".join(filter(None, [*paragraphs(entry), gfm.text(wording.ending(entry.finding))])) + "\n")
    if form != "text":
        raise RefusalError(f"one finding cannot be shown as {form}", "use text, markdown or json")
    return inert("\n".join(in_full(entry)) + "\n")
