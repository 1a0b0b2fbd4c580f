from pathlib import Path

import click

from rebut import building
from rebut.watch import watch
from rebut_referee.text import counted


@click.command("build")
@click.option("--check", is_flag=True, help="Exit 1 if a generated file is out of date, and write nothing.")
@click.option("--watch", "watching", is_flag=True, help="Build again whenever a spec changes.")
def command(check: bool, watching: bool) -> None:
    """Regenerate this repository's bundle from plugin/specs."""
    root = building.repository_around(Path.cwd())
    if watching:
        watch([root / building.SPECS], lambda: _build(root, check))
    elif not _build(root, check):
        raise SystemExit(1)


def _build(root: Path, check: bool) -> bool:
    files = building.render_repository(root)
    changes = building.drift(root, files)
    if not check:
        building.mend(root, changes)
    written, removed = ("out of date", "stale") if check else ("wrote", "removed")
    for name, content in changes.items():
        click.echo(f"{removed if content is None else written}: {name}")
    if check and changes:
        click.echo("hint: run `rebut build`")
        return False
    click.echo(f"{counted(len(files), 'generated file')}, all current.")
    return True
