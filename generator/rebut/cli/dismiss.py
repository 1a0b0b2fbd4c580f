import os

import click

from rebut.projects import current_project
from rebut.reports.logs import inert
from rebut_referee.errors import RefusalError
from rebut_referee.runs.dismissing import dismiss, reinstate
from rebut_referee.runs.run import Run
from rebut_referee.store.folders import find_run


@click.command("dismiss")
@click.argument("finding", metavar="ID")
@click.option("--why", metavar="REASON", help="Why it should not block. Results show this beside it.")
@click.option("--share", is_flag=True, help="Also add it to .rebut/dismissals.jsonl, for you to commit.")
@click.option("--run", metavar="RUN", help="The run that has it. By default, the latest.")
@click.option("--undo", is_flag=True, help="Take the dismissal back.")
def command(finding: str, why: str | None, share: bool, run: str | None, undo: bool) -> None:
    """Settle a finding yourself, in its run and in later ones, until the text that it quotes changes."""
    if undo == (why is not None):
        raise RefusalError("give one of --why and --undo", 'for example: rebut dismiss C1 --why "We restart nightly."')
    if not undo and os.environ.get("CLAUDECODE"):
        hint = "the user can type /rebut dismiss ID WHY, or run this in a terminal of their own"
        raise RefusalError("only the user dismisses a finding, and this is Claude Code's shell", hint)
    with Run(find_run(current_project(), run)) as opened:
        said = reinstate(opened, finding) if why is None else dismiss(opened, finding, why, share=share)
    click.echo(inert("\n".join(said)).encode())
