import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from rebut_referee.text import counted


@click.command("build")
@click.option("--check", is_flag=True, help="Exit 1 if a generated file is out of date, and write nothing.")
@click.option("--watch", "watching", is_flag=True, help="Build again whenever a spec changes.")
def command(check: bool, watching: bool) -> None:
    """Regenerate this repository's bundle from plugin/specs."""
    if watching:
        _watch(check)
        return
    with _no_garbage_collection():
        if not _build(check):
            raise SystemExit(1)


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """A build keeps nearly all that it makes, imports included, so looking for garbage only slows it and its exit."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _watch(check: bool) -> None:
    from rebut import building
    from rebut.watch import watch

    watch([building.repository_around(Path.cwd()) / building.SPECS], lambda: _build(check))


def _build(check: bool) -> bool:
    from rebut import building

    root = building.repository_around(Path.cwd())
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
