"""Carries a plan out, in steps that each happen whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rebut.install.manifest import MANIFEST, ROOT, Manifest
from rebut.install.plan import Change, Move, Plan, Write
from rebut.install.settings_file import SETTINGS
from rebut.install.site import Site
from rebut.sources.diagnostics import printable
from rebut_referee.errors import RefusalError
from rebut_referee.project import disk


@contextmanager
def refusing_disk_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = printable(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        raise RefusalError(message, "mend that, then run the same command again") from None


def apply(plan: Plan) -> None:
    site, recorded = plan.site, plan.before
    _refuse_read_only(plan)
    _sweep(site, recorded or Manifest())
    if plan.changes and plan.during != recorded:
        _record(site, recorded := plan.during)
    for change in plan.changes:
        _make(site, change)
    _prune(site, set(plan.during.folders) - set(plan.after.folders if plan.after else [ROOT]))
    if plan.after and plan.after != recorded:
        _record(site, plan.after)
    elif recorded and not plan.after:
        _forget(site, recorded)


def _refuse_read_only(plan: Plan) -> None:
    """Before the first step, so that a refusal leaves nothing half done."""
    paths = [change.path for change in plan.changes if isinstance(change, Write) and change.before is not None]
    for path in [*paths, MANIFEST] if plan.stale else []:
        disk.writable(str(plan.site.root / path))


def _make(site: Site, change: Change) -> None:
    place = _place(site, change.path)
    if isinstance(change, Move):
        os.rename(place, site.root / change.to)
    elif change.after is None:
        disk.remove(str(place))
    else:
        disk.write(str(place), change.after, durable=change.path == SETTINGS)


def _record(site: Site, manifest: Manifest) -> None:
    if site.root.exists():
        _write_manifest(site.root, manifest)
    else:
        # The folder appears with the manifest in it, or no later run could know that we made it.
        _write_manifest(_draft(site.root), manifest)
        os.rename(_draft(site.root), site.root)


def _write_manifest(folder: Path, manifest: Manifest) -> None:
    _discard_link(folder / MANIFEST)
    disk.write(str(folder / MANIFEST), manifest.to_bytes(), durable=False)


def _forget(site: Site, manifest: Manifest) -> None:
    if ROOT in manifest.folders and os.listdir(site.root) == [MANIFEST]:
        os.rename(site.root, _draft(site.root))
        _sweep_root(site)
    else:
        os.unlink(site.root / MANIFEST)


def _prune(site: Site, folders: set[str]) -> None:
    """A folder that the user has put files in stays."""
    for folder in sorted(folders, reverse=True):
        cache = f"{folder}/__pycache__"
        if site.obstacle(f"{cache}/*"):
            continue
        if folder.startswith("hooks/rebut"):
            for compiled in sorted((site.root / cache).glob("*.pyc")):
                os.unlink(compiled)
            _remove_if_empty(site.root / cache)
        _remove_if_empty(site.root / folder)


def _sweep(site: Site, manifest: Manifest) -> None:
    """Removes the drafts of a run that was killed."""
    _sweep_root(site)
    for path in sorted({MANIFEST, SETTINGS, *manifest.paths}):
        if not site.obstacle(path):
            disk.remove_leftovers(str(_place(site, path)))


def _sweep_root(site: Site) -> None:
    draft = _draft(site.root)
    if draft.is_dir() and not draft.is_symlink():
        disk.remove_leftovers(str(draft / MANIFEST))
        _discard(draft / MANIFEST)
        _remove_if_empty(draft)
    else:
        _discard(draft)


def _place(site: Site, path: str) -> Path:
    """A linked settings file is written through, so that the link stays."""
    return Path(os.path.realpath(site.root / path)) if path == SETTINGS else site.root / path


def _draft(place: Path) -> Path:
    return place.with_name(f"{place.name}.rebut-draft")


def _discard(place: Path) -> None:
    if os.path.lexists(place):
        os.unlink(place)


def _discard_link(place: Path) -> None:
    """A clone could aim it at any file."""
    if place.is_symlink():
        os.unlink(place)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        os.rmdir(folder)
