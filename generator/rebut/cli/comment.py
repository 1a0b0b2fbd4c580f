import click

from rebut.github.client import find_pull
from rebut.github.earlier import read_earlier
from rebut.github.posting import Posting
from rebut.projects import current_project, read_result
from rebut.reports.logs import inert, inert_json
from rebut_referee.errors import RefusalError
from rebut_referee.project import git
from rebut_referee.store.folders import find_run


@click.command("comment")
@click.argument("run", required=False)
@click.option("--pr", metavar="N", required=True, help="The pull request's number or URL.")
@click.option("--read", is_flag=True, help="Post nothing. Print the open findings that you posted before, as JSON.")
def command(run: str | None, pr: str, read: bool) -> None:
    """Post a run's result on a pull request, as one review with comments on the lines.

    RUN is the latest run by default. Posting again updates the review. It uses `gh` and its login, and never approves.
    """
    if read and run:
        raise RefusalError("--read takes no run", "rebut comment --pr N --read")
    if read:
        click.echo(inert_json(read_earlier(find_pull(pr)).still_open()), nl=False)
        return
    project = current_project()
    result, pull = read_result(find_run(project, run)), find_pull(pr)
    folder = git.line(project, "rev-parse", "--show-prefix") if git.is_repository(project) else ""
    posting = Posting(result, pull, folder)
    url = posting.post()
    for warning in posting.warnings:
        click.echo(inert(f"warning: {warning}"), err=True)
    counts = ", ".join(f"{number} {what}" for what, number in posting.tally.items() if number)
    click.echo(f"{url}\nComments on lines: {counts or 'none new or changed'}.")
