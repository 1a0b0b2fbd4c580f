"""Decide which files of a target no seat reads, and whether the review is complete without them."""

from __future__ import annotations

import hashlib
import os
from functools import cached_property

from rebut_referee import limits
from rebut_referee.core.target import LeftOut
from rebut_referee.errors import EmptyTargetError
from rebut_referee.project import contents, git, rulebook, withheld
from rebut_referee.project.versions import ABSENT, LINK, REPOSITORY, Version, printable
from rebut_referee.project.where import Where
from rebut_referee.text import counted, one_line

OUR_OUTPUT = "takes this run's output"
_LOCK_FILES = (
    "package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock Cargo.lock go.sum "
    "go.work.sum poetry.lock uv.lock pdm.lock pixi.lock Pipfile.lock pylock.toml conda-lock.yml Gemfile.lock "
    "composer.lock mix.lock pubspec.lock Podfile.lock Package.resolved packages.lock.json paket.lock gradle.lockfile "
    "flake.lock Chart.lock .terraform.lock.hcl MODULE.bazel.lock renv.lock stack.yaml.lock conan.lock"
)
_MARKS = {"linguist-generated": "generated", "linguist-vendored": "vendored"}
_LONGEST_LINE = limits.BRIEF_CHARACTERS // 4


class NothingToReadError(EmptyTargetError):
    """The target has files, and all are left out."""

    def __init__(self, headline: str, left_out: list[LeftOut]) -> None:
        listed = "".join(f"\n  {one_line(each['path'])} ({each['why']})" for each in left_out)
        super().__init__(f"{headline}:{listed}")
        self.headline, self.left_out = headline, left_out


class AllSkippedError(NothingToReadError):
    """Every path may be skipped, so there is no review and nothing is amiss."""

    exit_status = 0


class UnreadableError(NothingToReadError):
    """No path can be read, and some should have been."""

    exit_status = 1


class Screen:
    """Judges these paths, from `root`, by the rules of a commit or else of the checkout."""

    def __init__(self, where: Where, root: str, paths: list[str], rules_from: str | None, denied: list[str]) -> None:
        self._where, self._root = where, root
        self._denied = withheld.denied_among([os.path.join(root, path) for path in paths], denied)
        globs = rulebook.config_of(where.project, rules_from)["ignore"]
        self._ignored = git.matching([name for name in map(self.shown, paths) if not name.startswith("../")], globs)
        self._marked = _marked(root, paths, rules_from) if git.root_of(root) else {}

    def shown(self, path: str) -> str:
        """As the project names it."""
        if self._root == self._where.project:
            return printable(path)
        return printable(os.path.relpath(os.path.join(self._root, path), self._where.project))

    def left_out(self, path: str, why: str, *, unreviewed: bool = False) -> LeftOut:
        return {"path": self.shown(path), "why": why, "unreviewed": unreviewed}

    def verdict(self, old: Version, new: Version, *, tracked: bool, named: bool = False) -> LeftOut | None:
        """None if the file is to be read. A renamed file is skipped only if both of its names would be."""
        paths = {old.path, new.path}
        ignored = all(self.shown(path) in self._ignored for path in paths)
        if why := self._why_withheld(old) or self._why_withheld(new):
            return self.left_out(new.path, why, unreviewed=tracked and new.mode != ABSENT and not ignored)
        if not named and all(map(self._why_skipped, paths)):
            return self.left_out(new.path, self._why_skipped(new.path))
        if not named and len(paths) == 1 and self._is_installed(new):
            return self.left_out(new.path, "installed by rebut")
        present = old if new.mode == ABSENT else new
        if _is_binary(present):
            was_text = old is not present and old.data and not _is_binary(old)
            if was_text or (present is new and contents.opens_as_text(new.path, new.opening)):
                return self.left_out(new.path, "text mixed with binary data", unreviewed=True)
            return self.left_out(new.path, "binary")
        why = _why_unreadable(new) or ("" if _is_binary(old) else _why_unreadable(old))
        return self.left_out(new.path, why, unreviewed=True) if why else None

    def _why_withheld(self, version: Version) -> str:
        if os.path.join(self._root, version.path) in self._denied:
            return withheld.DENIED
        return withheld.SECRET if withheld.is_secret(version) else ""

    def _why_skipped(self, path: str) -> str:
        if os.path.basename(path) in _LOCK_FILES.split():
            return "a lock file"
        if self.shown(path) in self._ignored:
            return 'matches "ignore"'
        return self._marked.get(path, "")

    def _is_installed(self, version: Version) -> bool:
        if version.data is None or version.mode == LINK or not self.shown(version.path).startswith(".claude/"):
            return False
        return self._installed.get(self.shown(version.path)) == hashlib.sha256(version.data).hexdigest()

    @cached_property
    def _installed(self) -> dict[str, str]:
        return self._where.installed()


def readable_text(version: Version) -> str | None:
    """Of a file that the screen let through. An old side that was binary is taken for empty."""
    if version.mode == ABSENT:
        return None
    return "" if _is_binary(version) else contents.text_of(version.data or b"")


def is_our_output(absolute: str) -> bool:
    """The shell makes the file of `> review.md` before we start."""
    try:
        file = os.lstat(absolute)
        return any(os.path.samestat(os.fstat(descriptor), file) for descriptor in (1, 2))
    except OSError:
        return False


def nothing_to_read(label: str, left_out: list[LeftOut]) -> NothingToReadError:
    if unreviewed := sum(each["unreviewed"] for each in left_out):
        return UnreadableError(
            f"nothing in {label} can be read, so {counted(unreviewed, 'file')} went unreviewed", left_out
        )
    return AllSkippedError(f"nothing was reviewed, because every file of {label} is skipped", left_out)


def _is_binary(version: Version) -> bool:
    return contents.is_binary(version.path, version.data or version.opening)


def _why_unreadable(version: Version) -> str:
    if version.mode == REPOSITORY:
        return "a submodule or nested repository"
    if version.data is None:
        return "" if version.mode == ABSENT else version.why_unread
    if len(version.data) > _LONGEST_LINE and max(map(len, version.data.split(b"\n"))) > _LONGEST_LINE:
        return f"has a line of more than {_LONGEST_LINE:,} characters"
    return ""


def _marked(root: str, paths: list[str], commit: str | None) -> dict[str, str]:
    if commit == rulebook.NOTHING:
        return {}
    values = git.attributes(root, paths, list(_MARKS), commit)
    return {path: _MARKS[name] for (path, name), value in values.items() if value in ("set", "true")}
