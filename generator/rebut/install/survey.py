"""Whose is the file at a path, judged by the bundle, the manifest and the bytes on disk."""

import os
from dataclasses import dataclass
from enum import Enum, auto

from rebut.install.manifest import Manifest, digest
from rebut.install.site import Site


class State(Enum):
    ABSENT = auto()
    CURRENT = auto()
    OUTDATED = auto()
    """Ours and untouched, but not what the bundle holds now."""
    EDITED = auto()
    FOREIGN = auto()


@dataclass(frozen=True)
class Found:
    state: State
    content: bytes | None = None


def survey(site: Site, manifest: Manifest, path: str, wanted: bytes | None) -> Found:
    place = site.root / path
    if not os.path.lexists(place):
        return Found(State.ABSENT)
    if place.is_symlink() or not place.is_file():
        return Found(State.FOREIGN)
    content = place.read_bytes()
    return Found(_state(site, manifest, path, content, wanted), content)


def _state(site: Site, manifest: Manifest, path: str, content: bytes, wanted: bytes | None) -> State:
    found = digest(content)
    if wanted is not None and found == digest(wanted):
        # sh cannot run a script with CRLF line ends.
        return State.OUTDATED if path.endswith(".sh") and content != wanted else State.CURRENT
    if found in manifest.hashes(path):
        return State.OUTDATED
    # A run was killed before it moved this file aside, or after it moved it back.
    in_its_own_place = path in manifest.backups and not os.path.lexists(site.root / manifest.backups[path])
    return State.EDITED if manifest.hashes(path) and not in_its_own_place else State.FOREIGN
