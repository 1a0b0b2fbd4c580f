"""Runs an action again whenever a file changes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import click
import watchfiles

from rebut.sources.diagnostics import SourceError
from rebut_referee.errors import RefusalError

LOOK_FOR_FOLDERS_MS = 200


def watch(folders: Sequence[Path], action: Callable[[], object]) -> None:
    """Runs `action` at once, then after each change, until Ctrl-C. A folder need not exist yet."""
    click.echo(f"Watching {', '.join(map(str, folders))}. Press Ctrl-C to stop.", err=True)
    with suppress(KeyboardInterrupt):
        for _ in _changes(folders):
            try:
                action()
            except RefusalError as refusal:
                click.echo(refusal if isinstance(refusal, SourceError) else f"error: {refusal}", err=True)


def _changes(folders: Sequence[Path]) -> Iterator[None]:
    """The first comes once the watcher is up, so that no edit falls between the first run and the watching."""
    while True:
        present = _present(folders)
        batches = watchfiles.watch(*present, rust_timeout=LOOK_FOR_FOLDERS_MS, yield_on_timeout=True)
        with suppress(FileNotFoundError):
            for number, batch in enumerate(batches):
                if _present(folders) != present:
                    break
                if batch or not number:
                    yield


def _present(folders: Sequence[Path]) -> dict[Path, int]:
    """With inodes, since switching branch can replace a folder, and the watcher would stay on the old one."""
    return {folder: folder.stat().st_ino for folder in folders if folder.is_dir()}
