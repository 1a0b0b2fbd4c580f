"""Reading single files, within the bounds that the referee sets itself."""

from __future__ import annotations

import os
import stat

from rebut_referee import limits
from rebut_referee.errors import RefusalError
from rebut_referee.project import git

_PROTECTED = {".claude", ".git", ".rebut", "claude.md", "claude.local.md"}


def inside(project: str, path: str) -> str | None:
    """The path from the project's root with links resolved, or None if it leads outside."""
    try:
        real = os.path.realpath(os.path.join(project, path))
        # At a loop of links realpath gives up, and may leave later links unresolved.
        if os.path.realpath(real) != real or os.path.commonpath([project, real]) != project:
            return None
    except (ValueError, RecursionError):
        return None
    return os.path.relpath(real, project).replace(os.sep, "/")


def is_protected(relative: str) -> bool:
    return not _PROTECTED.isdisjoint(relative.casefold().split("/"))


def read_text(absolute: str) -> str:
    """The file's exact text, with its byte order mark and line ends."""
    return _read_text(absolute, absolute)


def read_cited(project: str, path: str) -> tuple[str, str]:
    """The relative path and text of a file that a model named."""
    relative = inside(project, path)
    if relative is None or not _may_be_cited(project, relative):
        # One message for every cause, so that it tells nothing of what exists out of bounds.
        raise RefusalError(
            f"{path!r} is missing, outside the project, or ignored by git",
            "cite a file of the project by its path from the project's root",
        )
    return relative, _read_text(os.path.join(project, relative), relative)


def _may_be_cited(project: str, relative: str) -> bool:
    return (
        ".git" not in relative.casefold().split("/")
        and os.path.exists(os.path.join(project, relative))
        and not git.is_ignored(project, relative)
    )


def _read_text(absolute: str, name: str) -> str:
    data = _read_bytes(absolute, name)
    if len(data) > limits.FILE_BYTES:
        raise RefusalError(f"{name} is larger than {limits.FILE_BYTES:,} bytes", "copy the part that matters to a file")
    if b"\0" in data:
        raise RefusalError(f"{name} is binary or UTF-16, not UTF-8 text", "name a text file, saved as UTF-8")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        number = data.count(b"\n", 0, error.start) + 1
        raise RefusalError(f"{name} is not UTF-8 at line {number}", "save it as UTF-8") from None


def _read_bytes(absolute: str, name: str) -> bytes:
    try:
        mode = os.stat(absolute).st_mode
        if not stat.S_ISREG(mode):
            kind = "a folder" if stat.S_ISDIR(mode) else "not a regular file"
            raise RefusalError(f"{name} is {kind}", "name a text file")
        with open(absolute, "rb") as file:
            return file.read(limits.FILE_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise RefusalError(f"{name} does not exist", "check the path") from None
    except OSError as error:
        raise RefusalError(f"{name} cannot be read: {error.strerror}", "check the path and its permissions") from None
