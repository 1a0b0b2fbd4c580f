"""The one way to write or remove a user's file. It keeps its links, owner and mode, and a read-only one is refused."""

from __future__ import annotations

import contextlib
import errno
import os
import stat
import sys

from rebut_referee.core.chance import token


def write(path: str, data: bytes, *, durable: bool = True) -> None:
    """Leaves the old content or the new. What can be made again need not be `durable`, and is quicker."""
    target = os.path.realpath(path)
    old = writable(target)
    if old is None:
        os.makedirs(os.path.dirname(target), exist_ok=True)
    # A new file under the old name would part it from its other names.
    if (old and old.st_nlink > 1) or not _replace(target, data, old, durable):
        _overwrite(target, data)


def remove(path: str) -> None:
    if not os.path.islink(path):
        writable(path)
    os.unlink(path)


def writable(path: str) -> os.stat_result | None:
    """The file's status, or None if there is no file yet. Raises OSError if it is not ours to change."""
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "Not a regular file", path)
    # Replacing needs only the folder's permission, and root has them all: so ask the mode too.
    if not status.st_mode & 0o222 or not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "The file is read-only", path)
    return status


def remove_leftovers(path: str) -> None:
    """What a write to this file left beside it when its process was killed."""
    folder, stem = os.path.split(_draft_stem(os.path.realpath(path)))
    for name in os.listdir(folder) if os.path.isdir(folder) else []:
        if name.startswith(stem) and name.endswith(".tmp"):
            os.unlink(os.path.join(folder, name))


def _replace(target: str, data: bytes, old: os.stat_result | None, durable: bool) -> bool:
    """False if we may not put in its place a file that is like it in all but content."""
    draft = f"{_draft_stem(target)}{os.urandom(8).hex()}.tmp"
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if old else 0o666), "wb") as file:
            file.write(data)
            file.flush()
            if old:
                _copy_attributes(target, old, file.fileno())
            if durable:
                os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        # A file that is mounted by itself, as in a container, is busy.
        if old and error.errno in (errno.EPERM, errno.EACCES, errno.EBUSY):
            return False
        raise OSError(error.errno, error.strerror, target) from error
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(draft)
    return True


def _copy_attributes(source: str, old: os.stat_result, descriptor: int) -> None:
    new = os.fstat(descriptor)
    if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
        os.fchown(descriptor, old.st_uid, old.st_gid)
    os.fchmod(descriptor, stat.S_IMODE(old.st_mode))
    if sys.platform == "linux":
        with contextlib.suppress(OSError):  # Access lists are among these. Not every file system has them.
            for name in os.listxattr(source):
                os.setxattr(descriptor, name, os.getxattr(source, name))


def _overwrite(target: str, data: bytes) -> None:
    """The file grows first, so that a full disk stops us before any of the old content is gone."""
    with open(target, "r+b", buffering=0) as file:
        size = os.fstat(file.fileno()).st_size
        try:
            _write_at(file.fileno(), data[size:], size)
        except OSError:
            file.truncate(size)
            raise
        _write_at(file.fileno(), data[:size], 0)
        file.truncate(len(data))
        os.fsync(file.fileno())


def _write_at(descriptor: int, data: bytes, offset: int) -> None:
    while data:
        written = os.pwrite(descriptor, data, offset)
        data, offset = data[written:], offset + written


def _draft_stem(target: str) -> str:
    folder, name = os.path.split(target)
    return os.path.join(folder, f".rebut-{token(name, size=4)}-")
