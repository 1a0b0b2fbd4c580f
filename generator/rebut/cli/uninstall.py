from pathlib import Path

import click

from rebut.install import report
from rebut.install.apply import apply, refusing_disk_faults
from rebut.install.diff import diff
from rebut.install.planner import plan_uninstall
from rebut.install.site import choose_site


@click.command("uninstall")
@click.option(
    "--project",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The project to remove it from. By default, the one around the current folder.",
)
@click.option("--user", is_flag=True, help="Remove the install that was made with --user.")
@click.option("--dry-run", is_flag=True, help="Print the diff, and write nothing.")
@click.option("--force", is_flag=True, help="Move files that were edited by hand to backups.")
def command(project: Path | None, user: bool, dry_run: bool, force: bool) -> None:
    """Take rebut out of .claude/, and leave the rest as it was."""
    with refusing_disk_faults():
        plan = plan_uninstall(choose_site(project, user), force=force)
        if dry_run:
            click.echo(diff(plan).encode("utf-8"), nl=False)
            click.echo(report.previewed(plan), err=True)
        else:
            apply(plan)
            click.echo(report.uninstalled(plan))
    if plan.incomplete:
        raise SystemExit(1)
