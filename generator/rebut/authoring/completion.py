"""Names for the shell to complete. They come from file names, so a faulty spec does not get in the way."""

from pathlib import Path

import click

from rebut.projects import current_project
from rebut.shipped import SPECS


def shipped_protocols(_context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
    return _names(start, SPECS)


def protocols(_context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
    return _names(start, SPECS, Path(current_project(), ".rebut"))


def _names(start: str, *folders: Path) -> list[str]:
    stems = {path.stem for folder in folders for path in folder.glob("protocols/[a-z]*.y*ml")}
    return sorted(stem for stem in stems if stem.startswith(start) and stem.replace("-", "").isalnum())
