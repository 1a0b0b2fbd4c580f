"""A copy of the user's uncommitted work, and the bringing back of what has been destroyed since."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from typing import NamedTuple, TypedDict

from rebut_referee import limits
from rebut_referee.core.salvage import lost_lines, with_lost_changes
from rebut_referee.project import disk, git, versions, withheld

_VERSION = 1
_VAULT = "rebut-kept-"
_MANIFEST = "kept.json"


class _Manifest(TypedDict):
    version: int
    root: str
    head: str | None
    branch: str | None
    copied: list[str]
    deleted: list[str]
    ignored: list[str]
    """Those of the copied files that git ignores, such as `.env`."""
    withheld: list[str]
    vault: str | None
    """Where those are. The state folder may be cached or uploaded, so it holds no secret."""
    bases: dict[str, list[str]]
    """For each file, the blobs that git would put back: the index's, then the last commit's."""


class Damage(NamedTuple):
    restored: list[str]
    restored_ignored: list[str]
    rewritten: list[str]
    """Uncommitted lines of these have other words now, which may be just what was asked for."""
    unrestored: list[str]
    moved_from: str | None
    """The branch or commit that was checked out, if HEAD has moved."""


def files_of(folder: str) -> str:
    return os.path.join(folder, "files")


@git.settled()
def keep(project: str, folder: str) -> list[str]:
    """Copies what git could not give back, from all of the repository. Returns the paths that were too large."""
    state = git.state(project)
    root = git.root_of(project) or project
    head, branch = (state["head"], state["branch"]) if state else (None, None)
    bases = _bases(root, head) if state else {os.path.relpath(path, root): [] for path in withheld.walk(root)}
    ignored = _loose_ignored(root) if state else []
    closed = list(withheld.withheld_among(root, [*bases, *ignored], withheld.denial_patterns(project, None)))
    manifest: _Manifest = {
        "version": _VERSION,
        "root": root,
        "head": head,
        "branch": branch,
        "copied": [],
        "deleted": [],
        "ignored": ignored,
        "withheld": closed,
        "vault": tempfile.mkdtemp(prefix=_VAULT) if closed else None,
        "bases": bases,
    }
    shutil.rmtree(folder, ignore_errors=True)
    os.makedirs(folder, mode=0o700)
    room, too_large = limits.KEPT_BYTES, []
    for path in sorted([*bases, *ignored], key=lambda path: _size(os.path.join(root, path))):
        source = os.path.join(root, path)
        room -= _size(source)
        if not os.path.lexists(source):
            manifest["deleted"].append(path)
        elif room < 0:
            too_large.append(path)
        elif os.path.islink(source) or (os.path.isfile(source) and os.access(source, os.R_OK)):
            _copy(source, _copy_of(path, manifest, folder))
            manifest["copied"].append(path)
    with open(os.path.join(folder, _MANIFEST), "w", encoding="ascii") as file:
        json.dump(manifest, file)
    return [_shown(project, root, path) for path in too_large if path not in ignored]


@git.settled()
def bring_back(project: str, folder: str) -> Damage:
    manifest = _manifest(folder)
    root, ignored, deleted = manifest["root"], set(manifest["ignored"]), set(manifest["deleted"])
    damage = Damage([], [], [], [], _moved_from(project, manifest))
    with git.Objects(root) as objects:
        for path in sorted([*manifest["copied"], *manifest["deleted"]]):
            shown = _shown(project, root, path)
            file_now = _File(os.path.join(root, path), _copy_of(path, manifest, folder))
            if path not in deleted and not os.path.lexists(file_now.copy):
                continue  # A secret's copy does not outlast a restart of the machine.
            if file_now.is_as_kept() or (path in ignored and os.path.lexists(file_now.path)):
                continue
            bases = [objects.read(blob, limits.KEPT_BYTES) or b"" for blob in manifest["bases"].get(path, [])]
            try:
                if file_now.restore(bases):
                    (damage.restored_ignored if path in ignored else damage.restored).append(shown)
                if file_now.is_rewritten(bases):
                    damage.rewritten.append(shown)
            except OSError:
                damage.unrestored.append(shown)
    return damage


def forget_secrets(folder: str) -> None:
    with contextlib.suppress(OSError, ValueError):
        vault = _manifest(folder)["vault"]
        if vault and os.path.basename(vault).startswith(_VAULT):
            shutil.rmtree(vault)


def _manifest(folder: str) -> _Manifest:
    with open(os.path.join(folder, _MANIFEST), encoding="ascii") as file:
        manifest: _Manifest = json.load(file)
    return manifest


def _copy_of(path: str, manifest: _Manifest, folder: str) -> str:
    return os.path.join(
        manifest["vault"] if manifest["vault"] and path in manifest["withheld"] else files_of(folder), path
    )


class _File(NamedTuple):
    path: str
    copy: str
    """Absent, if the user had deleted the file."""

    def is_as_kept(self) -> bool:
        return _content(self.path) == _content(self.copy)

    def restore(self, bases: list[bytes]) -> bool:
        """Whether there was anything to bring back."""
        if os.path.realpath(os.path.dirname(self.path)) != os.path.dirname(self.path):
            raise NotADirectoryError(self.path)
        now, kept = _content(self.path), _content(self.copy)
        if not now or _same_lines(now, bases):
            if kept is not None and now and _same_lines(kept, [now]):
                return False
            self._put_back(kept)
            return True
        if kept is None or not self._has_lines(now, kept):
            return False
        mended = now
        for base in bases:
            mended = with_lost_changes(base, kept, mended)
        if mended != now:
            disk.write(self.path, mended)
        return mended != now

    def is_rewritten(self, bases: list[bytes]) -> bool:
        now, kept = _content(self.path), _content(self.copy)
        return bool(kept and lost_lines(bases[-1] if bases else b"", kept, now or b""))

    def _has_lines(self, *contents: bytes) -> bool:
        is_text = all(len(data) <= limits.FILE_BYTES and b"\0" not in data for data in contents)
        return is_text and not os.path.islink(self.path) and not os.path.islink(self.copy)

    def _put_back(self, kept: bytes | None) -> None:
        if os.path.lexists(self.path) and (kept is None or os.path.islink(self.path) or os.path.islink(self.copy)):
            disk.remove(self.path)
        if os.path.islink(self.copy):
            _copy(self.copy, self.path)
        elif kept is not None:
            disk.write(self.path, kept)
            shutil.copymode(self.copy, self.path)


def _bases(root: str, head: str | None) -> dict[str, list[str]]:
    """For each path that differs from the last commit."""
    index = {path: blob.id for path, blob in versions.indexed(root).items()}
    committed = dict(_committed(root, head)) if head else {}
    staged = {path for path, _ in index.items() ^ committed.items()}
    # Git does not look at a file marked assume-unchanged, which -v tags in lower case.
    unwatched = [record[2:] for record in git.records(root, "ls-files", "-v") if record[0].islower()]
    paths = {*staged, *unwatched, *versions.modified(root), *versions.untracked(root)}
    return {path: list(dict.fromkeys(filter(None, [index.get(path), committed.get(path)]))) for path in paths}


def _committed(root: str, head: str) -> Iterator[tuple[str, str]]:
    for record in git.records(root, "ls-tree", "-r", head):
        details, _, path = record.partition("\t")
        yield path, details.split()[2]


def _loose_ignored(root: str) -> list[str]:
    """Not the folders that git ignores whole, which hold what a build or an installer makes."""
    listed = git.records(root, "ls-files", "--others", "--ignored", "--exclude-standard", "--directory")
    return [path for path in listed if not path.endswith("/") and _size(os.path.join(root, path)) <= limits.FILE_BYTES]


def _moved_from(project: str, manifest: _Manifest) -> str | None:
    state = git.state(project)
    now = (state["head"], state["branch"]) if state else (None, None)
    if now == (manifest["head"], manifest["branch"]):
        return None
    return " at ".join(filter(None, [manifest["branch"], (manifest["head"] or "no commit")[:10]]))


def _same_lines(data: bytes, others: list[bytes]) -> bool:
    return any(data.replace(b"\r\n", b"\n") == other.replace(b"\r\n", b"\n") for other in others)


def _content(path: str) -> bytes | None:
    """Of a link, where it leads, as git has it. None if there is no file."""
    if os.path.islink(path):
        return os.fsencode(os.readlink(path))
    if os.path.isfile(path):
        with contextlib.suppress(OSError), open(path, "rb") as file:
            return file.read()
    return None


def _size(path: str) -> int:
    try:
        status = os.lstat(path)
    except OSError:
        return 0
    return status.st_size if stat.S_ISREG(status.st_mode) else 0


def _copy(source: str, destination: str) -> None:
    os.makedirs(os.path.dirname(destination), exist_ok=True)
    shutil.copy(source, destination, follow_symlinks=False)


def _shown(project: str, root: str, path: str) -> str:
    return versions.printable(os.path.relpath(os.path.join(root, path), project))
