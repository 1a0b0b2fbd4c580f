"""The journal file as lines of bytes: appended under a lock, and read from either end in bounded memory."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterator

from rebut_referee.errors import RefusalError
from rebut_referee.journal.text import printable
from rebut_referee.locks import try_lock

LINE_BYTES = 100_000
LOCK_SECONDS = 10
_BLOCK_BYTES = 16_384


def journal_path(change_folder: str) -> str:
    return os.path.join(change_folder, "journal.jsonl")


def has_journal(change_folder: str) -> bool:
    return os.path.lexists(journal_path(change_folder))


def append_line(change_folder: str, make_line: Callable[[], bytes]) -> bytes:
    """The line is made under the lock, so that the times in the file never go backwards."""
    try:
        with _open_journal(change_folder, "a+") as file:
            if not try_lock(file, seconds=LOCK_SECONDS):
                raise _unusable(change_folder, f"another process has kept it locked for {LOCK_SECONDS} seconds")
            line = make_line()
            _write_whole(file, line)
    except OSError as error:
        raise _unusable(change_folder, error.strerror) from error
    return line


def lines_forwards(change_folder: str) -> Iterator[bytes]:
    """A line over the limit comes cut short, but still over the limit."""
    try:
        with io.BufferedReader(_open_journal(change_folder, "r")) as file:
            while line := file.readline(LINE_BYTES + 1):
                yield line.removesuffix(b"\n")
                while line and not line.endswith(b"\n"):
                    line = file.readline(LINE_BYTES)
    except OSError as error:
        raise _unusable(change_folder, error.strerror) from error


def lines_backwards(change_folder: str) -> Iterator[bytes]:
    """The lines that are not blank, last first, reading no further than is asked for."""
    try:
        with _open_journal(change_folder, "r") as file:
            partial = b""
            for start in reversed(range(0, file.seek(0, os.SEEK_END), _BLOCK_BYTES)):
                file.seek(start)
                partial, *whole = (file.read(_BLOCK_BYTES) + partial[: LINE_BYTES + 1]).split(b"\n")
                yield from filter(bytes.strip, reversed(whole))
            if partial.strip():
                yield partial
    except OSError as error:
        raise _unusable(change_folder, error.strerror) from error


def _open_journal(change_folder: str, mode: str) -> io.FileIO:
    path = journal_path(change_folder)
    if os.path.islink(change_folder) or os.path.islink(path):
        raise _unusable(change_folder, "a symbolic link could lead out of the change")
    if os.path.exists(path) and not os.path.isfile(path):
        raise _unusable(change_folder, "it is not a regular file")
    return io.FileIO(path, mode, opener=lambda name, flags: os.open(name, flags | os.O_NOFOLLOW, 0o666))


def _write_whole(file: io.FileIO, line: bytes) -> None:
    size = file.seek(0, os.SEEK_END)
    file.seek(max(size - 1, 0))
    rest = line if file.read(1) in (b"", b"\n") else b"\n" + line
    try:
        while rest:
            rest = rest[file.write(rest) :]
    except OSError:
        file.truncate(size)  # A full disk must not leave half a line.
        raise


def _unusable(change_folder: str, why: str | None) -> RefusalError:
    return RefusalError(f"cannot use {printable(journal_path(change_folder))}: {why}")
