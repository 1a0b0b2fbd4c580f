from pathlib import Path

import click

from rebut.doctor.examination import examine
from rebut.install.site import project_around
from rebut_referee.text import counted


@click.command("doctor")
@click.option(
    "--project",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The project to check. By default, the one around the current folder.",
)
def command(project: Path | None) -> None:
    """Fire each hook in a throw-away project, and say what is wrong and the fix. Exit 1 if there is a problem."""
    problems = 0
    for note in examine((project or project_around(Path.cwd())).resolve()):
        click.echo(str(note))
        problems += note.level == "problem"
    click.echo(f"{counted(problems, 'problem')} found." if problems else "No problem found.")
    if problems:
        raise SystemExit(1)
