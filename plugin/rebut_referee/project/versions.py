"""One version of a file, from git's store or from the disk, in a form that lets the two be compared."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable
from typing import NamedTuple

from rebut_referee import limits
from rebut_referee.errors import RefusalError
from rebut_referee.project import git

ABSENT, PLAIN, EXECUTABLE, LINK, REPOSITORY = "000000", "100644", "100755", "120000", "160000"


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


def indexed(project: str) -> dict[str, Blob]:
    entries = (record.partition("\t") for record in git.records(project, "ls-files", "--stage"))
    return {path: Blob(*details.split()[:2]) for details, _, path in entries}


def modified(project: str) -> list[str]:
    return git.records(project, "ls-files", "--modified")


def untracked(project: str) -> list[str]:
    return [path.rstrip("/") for path in git.records(project, "ls-files", "--others", "--exclude-standard")]


def stored(folder: str, path: str, blob: Blob) -> Version:
    if blob.mode in (ABSENT, REPOSITORY):
        return Version(path, blob.mode)
    try:
        fits = int(git.line(folder, "cat-file", "-s", blob.id)) <= limits.FILE_BYTES
    except RefusalError:
        return Version(path, blob.mode, why_unread="not in git's store, as in a partial clone")
    return Version(path, blob.mode, git.run(folder, "cat-file", "blob", blob.id) if fits else None)


def on_disk(project: str, path: str) -> Version:
    """Follows no link, and opens nothing but a regular file."""
    absolute = os.path.join(project, path)
    mode = _mode_on_disk(absolute)
    if mode in (ABSENT, REPOSITORY):
        return Version(path, mode)
    try:
        if mode == LINK:
            return Version(path, mode, os.fsencode(os.readlink(absolute)))
        with open(absolute, "rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError:
        return Version(path, mode, why_unread="unreadable")
    return Version(path, mode, data if len(data) <= limits.FILE_BYTES else None)


class Checkout:
    """Reads the given paths as git would store them, so that a checkout's line ends and modes are no change."""

    def __init__(self, project: str, paths: Iterable[str]) -> None:
        self._project = project
        names = os.fsencode("".join(f"{path}\0" for path in paths))
        fields = git.records(project, "check-attr", "--stdin", "text", "eol", "filter", stdin=names)
        self._attributes = dict(zip(zip(fields[::3], fields[1::3]), fields[2::3]))
        self._filters = git.filter_names(project)
        self._autocrlf = (
            _setting(project, "core.autocrlf") == "input" or _setting(project, "core.autocrlf", "--bool") == "true"
        )
        self._has_modes = _setting(project, "core.fileMode", "--bool") != "false"

    def is_filtered(self, path: str) -> bool:
        return self._attributes[path, "filter"] in self._filters

    def read(self, path: str, known: Blob) -> Version:
        """`known` is what the index holds for the path."""
        _, mode, data, why_unread = on_disk(self._project, path)
        if mode in (PLAIN, EXECUTABLE) and not self._has_modes:
            mode = EXECUTABLE if known.mode == EXECUTABLE else PLAIN
        if data and b"\r\n" in data and b"\0" not in data and self._converts_line_ends(path, known):
            data = data.replace(b"\r\n", b"\n")
        return Version(path, mode, data, why_unread)

    def _converts_line_ends(self, path: str, known: Blob) -> bool:
        text = self._attributes[path, "text"]
        wanted = text in ("set", "auto") or self._attributes[path, "eol"] in ("lf", "crlf") or self._autocrlf
        return wanted and text != "unset" and b"\r\n" not in (stored(self._project, path, known).data or b"")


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
