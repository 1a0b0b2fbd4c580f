"""Everything a run will do, as data: shown by `--dry-run`, judged by `--check`, carried out by `apply`."""

from dataclasses import dataclass, field

from rebut.install.manifest import Manifest
from rebut.install.site import Site


@dataclass(frozen=True)
class Write:
    """None stands for no file. Paths are relative to the site."""

    path: str
    before: bytes | None
    after: bytes | None


@dataclass(frozen=True)
class Move:
    path: str
    to: str


Change = Write | Move


@dataclass(frozen=True)
class Kept:
    """Something of the user's that stands where we would have written or removed."""

    path: str
    reason: str
    incomplete: bool = True
    forceable: bool = False


@dataclass
class Plan:
    site: Site
    before: Manifest | None
    during: Manifest
    """Written first. It knows the files on both sides of the run, so a run that is killed can be finished or undone."""
    after: Manifest | None
    changes: list[Change] = field(default_factory=list)
    kept: list[Kept] = field(default_factory=list)
    teams_turned_on: bool = False

    @property
    def incomplete(self) -> bool:
        return any(kept.incomplete for kept in self.kept)

    @property
    def manifest_is_stale(self) -> bool:
        """Backups and folders do not count: a clone need not have them."""
        before, after = self.before or Manifest(), self.after or Manifest()
        return (before.files, before.outgoing) != (after.files, after.outgoing)

    @property
    def stale(self) -> bool:
        return bool(self.changes) or self.manifest_is_stale
