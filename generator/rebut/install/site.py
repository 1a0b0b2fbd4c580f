"""Which `.claude/` folder is meant."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rebut.layout import Layout
from rebut_referee.errors import RefusalError

MARKS_OF_A_PROJECT = (".git", ".claude", ".rebut")


@dataclass(frozen=True)
class Site:
    folder: Path
    project: Path | None
    """None for the user's own configuration."""

    @property
    def layout(self) -> Layout:
        return Layout.PROJECT if self.project else Layout.USER

    @cached_property
    def root(self) -> Path:
        return Path(os.path.realpath(self.folder))

    def label(self, path: str) -> str:
        return f"{self.folder.name}/{path}"

    def obstacle(self, path: str) -> tuple[str, str] | None:
        """A folder above `path` that cannot hold files of ours, and why."""
        for above in reversed(folders_above(path)):
            place = self.root / above
            if os.path.lexists(place) and not place.is_dir():
                return above, "is not a folder"
            # A project's links come from a clone, like its manifest: together they could reach any file.
            if self.project and place.is_symlink() and not place.resolve().is_relative_to(self.root):
                return above, f"is a link that leads out of {self.label('')}"
        return None


def folders_above(path: str) -> list[str]:
    """Innermost first, without the root."""
    return [above.as_posix() for above in Path(path).parents][:-1]


def choose_site(project: Path | None, user: bool) -> Site:
    if project and user:
        raise RefusalError("--project and --user name different places", "give one of them")
    return user_site() if user else project_site(project or project_around(Path.cwd()))


def user_site() -> Site:
    return Site(Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude").absolute(), None)


def project_site(project: Path) -> Site:
    site = Site(project.resolve() / ".claude", project.resolve())
    if site.root == user_site().root:
        raise RefusalError(f"{site.folder} holds your user settings, not a project's", "add --user, or --project DIR")
    return site


def project_around(start: Path) -> Path:
    """The home folder has a `.claude` too, and sometimes a `.git`, but it is no project."""
    for folder in (start, *start.parents):
        if folder == Path.home().resolve():
            break
        if any(os.path.lexists(folder / mark) for mark in MARKS_OF_A_PROJECT):
            return folder
    return start
