import os
from pathlib import Path

import click

from rebut.authoring.completion import shipped_protocols
from rebut.authoring.scaffold import starter, write_spec
from rebut.compiler.library import load_library
from rebut.projects import current_project


@click.command("new")
@click.argument("name")
@click.option("--from", "source", metavar="PROTOCOL", shell_complete=shipped_protocols, help="Copy a shipped protocol.")
def command(name: str, source: str | None) -> None:
    """Start a protocol of your own in .rebut/protocols/NAME.yaml.

    It runs as it is. With a shipped protocol's own NAME, it is a small override of that protocol. No spec is ever
    overwritten; the schemas for your editor in .rebut/schemas/ are brought up to date.
    """
    path = write_spec(Path(current_project()), name, starter(name, source, load_library(None)))
    click.echo(f"Wrote {os.path.relpath(path)}.")
    click.echo(f"Edit it, check it with `rebut explain {name}`, and put it to work with `rebut install`.")
