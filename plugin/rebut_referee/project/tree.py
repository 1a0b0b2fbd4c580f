"""Snapshots of the working tree, to tell afterwards what changed in it.

A snapshot lists each file's mode and git blob id. Git already holds the unmodified files, so only the others are
read and copied. A private index with alternates would not do: git touches the objects that it finds there.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from typing import TypedDict

from rebut_referee import limits
from rebut_referee.errors import RefusalError
from rebut_referee.project import files, git, unified, versions, withheld
from rebut_referee.project.versions import ABSENT, NO_BLOB, REPOSITORY, Blob, Checkout, LeftOutError, Version

_FORMAT = "rebut snapshot 1"
_NOTE_BYTES = 100


class Comparison(TypedDict):
    changed: list[str]
    diff: str


@git.settled()
def snapshot(project: str, scratch: str, watch: list[str]) -> str:
    """An id for the content of all that git does not ignore, and of the `watch` files even if it does."""
    os.makedirs(scratch, mode=0o700, exist_ok=True)
    scratch = os.path.realpath(scratch)
    listing = _list_folder(project, scratch)
    for relative in filter(None, (files.inside(project, path) for path in watch)):
        if relative not in listing and os.path.isfile(os.path.join(project, relative)):
            listing[relative] = _keep(project, scratch, versions.on_disk(project, relative))
    records = [f"{blob.mode} {blob.id} {path}" for path, blob in sorted(listing.items()) if blob.mode != ABSENT]
    return _store(scratch, os.fsencode("\0".join([_FORMAT, *records])), "sha256")


@git.settled()
def compare(project: str, scratch: str, before_id: str, after_id: str, *, apart_from: str = "") -> Comparison:
    before, after = _load(scratch, before_id), _load(scratch, after_id)
    changed = sorted({path for path, _ in before.items() ^ after.items()} - {apart_from})
    patches: list[str] = []
    room = limits.DIFF_BYTES - _NOTE_BYTES
    closed = withheld.withheld_among(project, changed[: limits.DIFF_FILES], withheld.denial_patterns(project, None))
    for path in changed[: limits.DIFF_FILES]:
        old, new = (_version(project, scratch, path, listing.get(path, NO_BLOB)) for listing in (before, after))
        patch = _patch_or_note(old, new, scratch, room, closed.get(path))
        room -= len(patch.encode("utf-8"))
        if room < 0:
            break
        patches.append(patch)
    if cut := len(changed) - len(patches):
        patches.append(f"Left out: {cut} more of the changed files (past the limits of a diff)\n")
    return {"changed": [versions.printable(path) for path in changed], "diff": "".join(patches)}


def _patch_or_note(old: Version, new: Version, scratch: str, room: int, why_withheld: str | None) -> str:
    try:
        if why_withheld or withheld.is_secret(old):
            raise LeftOutError(why_withheld or withheld.SECRET)
        patch = unified.render(old, new, scratch)
        if len(patch.encode("utf-8")) > room:
            raise LeftOutError(f"past the limit of {limits.DIFF_BYTES:,} bytes of diff")
    except LeftOutError as reason:
        return f"Left out: {versions.printable(new.path)!r} ({reason})\n"
    return patch


def _list_folder(folder: str, scratch: str) -> dict[str, Blob]:
    if not git.is_repository(folder):
        return {path: _keep(folder, scratch, versions.on_disk(folder, path)) for path in _walk(folder, scratch)}
    listing = _list_repository(folder, scratch)
    for path in [path for path, blob in listing.items() if blob.mode == REPOSITORY]:
        del listing[path]
        if versions.on_disk(folder, path).mode == REPOSITORY:
            nested = _list_folder(os.path.join(folder, path), scratch)
            listing.update({f"{path}/{name}": blob for name, blob in nested.items()})
    return listing


def _list_repository(folder: str, scratch: str) -> dict[str, Blob]:
    listing = versions.indexed(folder)
    # Git does not look at a file marked assume-unchanged or skip-worktree; -v tags the others with H.
    unwatched = [record[2:] for record in git.records(folder, "ls-files", "-v") if record[0] != "H"]
    suspects = {*versions.modified(folder), *versions.untracked(folder), *unwatched}
    checkout = Checkout(folder, suspects)
    algorithm = "sha256" if git.line(folder, "rev-parse", "--show-object-format") == "sha256" else "sha1"
    for path in suspects:
        if not os.path.join(folder, path).startswith(scratch + os.sep):
            listing[path] = _keep(folder, scratch, checkout.read(path, listing.get(path, NO_BLOB)), algorithm)
    return listing


def _walk(project: str, scratch: str) -> Iterator[str]:
    for folder, subfolders, names in os.walk(project):
        links = [name for name in subfolders if os.path.islink(os.path.join(folder, name))]
        subfolders[:] = [name for name in subfolders if name != ".git" and os.path.join(folder, name) != scratch]
        yield from (os.path.relpath(os.path.join(folder, name), project) for name in names + links)


def _keep(folder: str, scratch: str, version: Version, algorithm: str = "sha1") -> Blob:
    if version.mode in (ABSENT, REPOSITORY):
        return Blob(version.mode, "")
    if version.data is None or withheld.is_secret(version):  # A secret is not copied into the state folder.
        return Blob(version.mode, _id_on_disk(os.path.join(folder, version.path), algorithm))
    return Blob(version.mode, _store(scratch, version.data, algorithm))


def _id_on_disk(absolute: str, algorithm: str) -> str:
    try:
        with open(absolute, "rb") as file:
            digest = hashlib.new(algorithm, b"blob %d\0" % os.path.getsize(absolute))
            while block := file.read(1 << 20):
                digest.update(block)
    except OSError:
        return "unreadable"
    return digest.hexdigest()


def _store(scratch: str, data: bytes, algorithm: str) -> str:
    blob_id = hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data)).hexdigest()
    target = os.path.join(scratch, blob_id)
    if not os.path.exists(target):  # no fsync, which would cost more than all the rest
        with open(f"{target}.{os.getpid()}", "wb") as file:
            file.write(data)
        os.replace(file.name, target)
    return blob_id


def _fetch(scratch: str, blob_id: str) -> bytes | None:
    try:
        with open(os.path.join(scratch, blob_id), "rb") as file:
            return file.read()
    except FileNotFoundError:
        return None


def _load(scratch: str, snapshot_id: str) -> dict[str, Blob]:
    header, *records = os.fsdecode(_fetch(scratch, snapshot_id) or b"").split("\0")
    if header != _FORMAT:
        raise RefusalError(f"the snapshot {snapshot_id} of the working tree is gone", "start the run again")
    return {path: Blob(mode, blob_id) for mode, blob_id, path in (record.split(" ", 2) for record in records)}


def _version(project: str, scratch: str, path: str, blob: Blob) -> Version:
    if blob.mode == ABSENT:
        return Version(path, ABSENT)
    data = _fetch(scratch, blob.id)
    if data is not None:
        return Version(path, blob.mode, data, opening=data[: withheld.OPENING_BYTES])
    folder = os.path.dirname(path)  # asked from there, git finds the store of a nested repository
    while folder and not os.path.exists(os.path.join(project, folder, ".git")):
        folder = os.path.dirname(folder)
    return versions.stored(os.path.join(project, folder), path, blob)._replace(why_unread="too large, or unreadable")
