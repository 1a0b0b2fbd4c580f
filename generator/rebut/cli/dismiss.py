import click

from rebut.projects import current_project
from rebut_referee.errors import RefusalError
from rebut_referee.runs.recall import dismiss, reinstate
from rebut_referee.runs.run import Run
from rebut_referee.store.folders import find_run
from rebut_referee.text import one_line


@click.command("dismiss")
@click.argument("finding", metavar="ID")
@click.option("--why", metavar="REASON", help="Why it should not block. Later results show this beside it.")
@click.option("--run", metavar="RUN", help="The run that raised it. By default, the latest.")
@click.option("--undo", is_flag=True, help="Take the dismissal back.")
def command(finding: str, why: str | None, run: str | None, undo: bool) -> None:
    """Keep a finding from blocking later runs, until the text that it quotes changes."""
    if undo == (why is not None):
        raise RefusalError("give one of --why and --undo", 'for example: rebut dismiss C1 --why "We restart nightly."')
    with Run(find_run(current_project(), run)) as opened:
        if why is None:
            trace = reinstate(opened.ledger, finding)
            note, effect = f"The dismissal of {trace['id']} was taken back.", "It counts again from the next run."
        else:
            trace = dismiss(opened.ledger, finding, why)
            note = f"{trace['id']} is dismissed from the next run on: {one_line(why)}"
            effect = f"That lasts while {trace['path']} says: {trace['quote']}" if trace["quote"] else ""
        opened.note(note)
    click.echo("\n".join(filter(None, [note, one_line(effect, 300)])).encode())
