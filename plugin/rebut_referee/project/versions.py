"""One version of a file, from git's store or from the disk, in a form that lets the two be compared."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable
from typing import NamedTuple

from rebut_referee import limits
from rebut_referee.project import git

ABSENT, PLAIN, EXECUTABLE, LINK, REPOSITORY = "000000", "100644", "100755", "120000", "160000"
_OPENING_BYTES = 8_000


class LeftOutError(Exception):
    """A file cannot be shown in a diff. The message says why."""


class Blob(NamedTuple):
    mode: str
    id: str


NO_BLOB = Blob(ABSENT, "")


class Version(NamedTuple):
    path: str
    mode: str
    data: bytes | None = None
    why_unread: str = f"larger than {limits.FILE_BYTES:,} bytes"
    opening: bytes = b""
    """Its first bytes, even if it is too large to read."""

    def text(self) -> str | None:
        """None if the file is absent."""
        if self.mode == ABSENT:
            return None
        if self.mode in (LINK, REPOSITORY):
            raise LeftOutError("a symbolic link" if self.mode == LINK else "a submodule or nested repository")
        if self.data is None:
            raise LeftOutError(self.why_unread)
        if b"\0" in self.data:
            raise LeftOutError("binary")
        try:
            self.path.encode("utf-8")
            return self.data.decode("utf-8")
        except UnicodeError:
            raise LeftOutError("not UTF-8") from None


def printable(path: str) -> str:
    """A file's name may be any bytes, but a report is UTF-8."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def indexed(project: str, *pathspecs: str) -> dict[str, Blob]:
    entries = (record.partition("\t") for record in git.records(project, "ls-files", "--stage", "--", *pathspecs))
    return {path: Blob(*details.split()[:2]) for details, _, path in entries}


def modified(project: str, *pathspecs: str) -> list[str]:
    return git.records(project, "ls-files", "--modified", "--", *pathspecs)


def untracked(project: str, *pathspecs: str) -> list[str]:
    listed = git.records(project, "ls-files", "--others", "--exclude-standard", "--", *pathspecs)
    return [path.rstrip("/") for path in listed]


def stored(folder: str, path: str, blob: Blob) -> Version:
    with git.Objects(folder) as objects:
        return stored_in(objects, path, blob)


def stored_in(objects: git.Objects, path: str, blob: Blob) -> Version:
    if blob.mode in (ABSENT, REPOSITORY):
        return Version(path, blob.mode)
    data = objects.read(blob.id, limits.FILE_BYTES + 1)
    if data is None:
        return Version(path, blob.mode, why_unread="not in git's store, as in a partial clone")
    return _holding(path, blob.mode, data)


def _holding(path: str, mode: str, data: bytes) -> Version:
    return Version(path, mode, data if len(data) <= limits.FILE_BYTES else None, opening=data[:_OPENING_BYTES])


def on_disk(project: str, path: str) -> Version:
    """Follows no link, and opens nothing but a regular file."""
    absolute = os.path.join(project, path)
    mode = _mode_on_disk(absolute)
    if mode in (ABSENT, REPOSITORY):
        return Version(path, mode)
    try:
        if mode == LINK:
            return _holding(path, mode, os.fsencode(os.readlink(absolute)))
        with open(absolute, "rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError:
        return Version(path, mode, why_unread="unreadable")
    return _holding(path, mode, data)


class Checkout:
    """Reads the given paths as git would store them, so that a checkout's line ends and modes are no change."""

    def __init__(self, project: str, paths: Iterable[str], objects: git.Objects | None = None) -> None:
        self._project, self._objects = project, objects
        self._attributes = git.attributes(project, list(paths), ["text", "eol", "filter"])
        self._filters = git.filter_names(project)
        self._autocrlf = (
            _setting(project, "core.autocrlf") == "input" or _setting(project, "core.autocrlf", "--bool") == "true"
        )
        self._has_modes = _setting(project, "core.fileMode", "--bool") != "false"

    def is_filtered(self, path: str) -> bool:
        return self._attributes[path, "filter"] in self._filters

    def read(self, path: str, known: Blob) -> Version:
        """`known` is what the index holds for the path."""
        version = on_disk(self._project, path)
        if version.mode in (PLAIN, EXECUTABLE) and not self._has_modes:
            version = version._replace(mode=EXECUTABLE if known.mode == EXECUTABLE else PLAIN)
        data = version.data
        if data and b"\r\n" in data and b"\0" not in data and self._converts_line_ends(path, known):
            return _holding(path, version.mode, data.replace(b"\r\n", b"\n"))
        return version

    def _converts_line_ends(self, path: str, known: Blob) -> bool:
        text = self._attributes[path, "text"]
        wanted = text in ("set", "auto") or self._attributes[path, "eol"] in ("lf", "crlf") or self._autocrlf
        if not wanted or text == "unset":
            return False
        before = stored_in(self._objects, path, known) if self._objects else stored(self._project, path, known)
        return b"\r\n" not in (before.data or b"")


def _setting(project: str, name: str, *options: str) -> str:
    return git.line(project, "config", *options, "--get", name).lower()


def _mode_on_disk(absolute: str) -> str:
    folder = os.path.dirname(absolute)
    if os.path.realpath(folder) != folder or not os.path.lexists(absolute):
        return ABSENT
    mode = os.lstat(absolute).st_mode
    if stat.S_ISREG(mode):
        return EXECUTABLE if mode & stat.S_IXUSR else PLAIN
    if stat.S_ISLNK(mode):
        return LINK
    return REPOSITORY if os.path.exists(os.path.join(absolute, ".git")) else ABSENT
