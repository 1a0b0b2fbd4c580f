from pathlib import Path

import click

from rebut import shipped
from rebut.compiler.library import load_library
from rebut.install import report
from rebut.install.apply import apply, refusing_disk_faults
from rebut.install.diff import diff
from rebut.install.plan import Plan
from rebut.install.planner import plan_install
from rebut.install.site import Site, choose_site
from rebut.render.bundle import render_bundle
from rebut.render.hooks import hook_settings
from rebut.watch import watch
from rebut_referee.errors import RefusalError


@click.command("install")
@click.option(
    "--project",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The project to install into. By default, the one around the current folder.",
)
@click.option("--user", is_flag=True, help="Install for all your projects, without any project's own specs.")
@click.option("--teams", is_flag=True, help="Turn agent teams on, so that seats are named teammates.")
@click.option("--dry-run", is_flag=True, help="Print the diff, and write nothing.")
@click.option("--check", is_flag=True, help="Exit 1 if the install is stale, and write nothing.")
@click.option("--watch", "watching", is_flag=True, help="Install again whenever a spec changes.")
@click.option("--force", is_flag=True, help="Move edited and foreign files that are in the way to backups.")
def command(
    project: Path | None, user: bool, teams: bool, dry_run: bool, check: bool, watching: bool, force: bool
) -> None:
    """Render the protocols, with the project's own from .rebut/, into .claude/."""
    if watching and (dry_run or check):
        raise RefusalError("--watch installs, which --dry-run and --check do not", "give one or the other")
    site = choose_site(project, user)

    @refusing_disk_faults()
    def run() -> bool:
        files = render_bundle(load_library(site.project), site.layout)
        plan = plan_install(site, files, hook_settings(site.layout), teams=teams, force=force and not check)
        return _carry_out(plan, dry_run, check)

    if watching:
        watch(_spec_folders(site), run)
    elif not run():
        raise SystemExit(1)


def _carry_out(plan: Plan, dry_run: bool, check: bool) -> bool:
    """Says whether all is well."""
    if dry_run:
        click.echo(diff(plan).encode("utf-8"), nl=False)
    if check:
        click.echo(report.checked(plan), err=dry_run)
    elif dry_run:
        click.echo(report.previewed(plan), err=True)
    else:
        apply(plan)
        click.echo(report.installed(plan))
    return not (plan.incomplete or (check and plan.stale))


def _spec_folders(site: Site) -> list[Path]:
    return [site.project / ".rebut", shipped.SPECS] if site.project else [shipped.SPECS]
