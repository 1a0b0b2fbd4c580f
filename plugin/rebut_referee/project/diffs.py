"""Freezing a diff as a target: its text, both sides of each file, and what was left out."""

from __future__ import annotations

from typing import TypedDict

from rebut_referee import limits
from rebut_referee.errors import EmptyTargetError, RefusalError
from rebut_referee.project import git, unified, versions
from rebut_referee.project.bases import find_base
from rebut_referee.project.changes import Change, staged_changes, working_changes
from rebut_referee.project.sides import Sides, entries, sides_of
from rebut_referee.project.versions import ABSENT, Checkout, LeftOutError, Version

__all__ = ["FrozenDiff", "LeftOut", "Sides", "freeze_diff", "sides_of"]

LEFT_OUT_LISTED = 50
FILES_EXAMINED = 2_000


class LeftOut(TypedDict):
    path: str
    why: str


class FrozenDiff(TypedDict):
    text: str
    files: list[Sides]
    base: str | None
    head: str | None
    base_name: str
    left_out: list[LeftOut]


def freeze_diff(project: str, base: str | None = None, staged: bool = False) -> FrozenDiff:
    """The working tree against its merge base with `base` or the default branch; or the index against HEAD."""
    if staged and base is not None:
        raise RefusalError("staged changes are always compared with HEAD", "use --staged or --diff=BASE, not both")
    if not git.is_repository(project):
        git.run(project, "version")  # if git itself is missing, say that instead
        raise RefusalError("there is no diff, because this is not a git repository", "name the files to review")
    head = git.commit_of(project, "HEAD")
    base_name, commit = ("HEAD", head) if staged else find_base(project, head, base)
    selection = _select(project, (staged_changes if staged else working_changes)(project, commit))
    if not selection.patches:
        raise _nothing_to_review(selection.left_out, base_name, staged)
    return {
        "text": "".join(selection.patches),
        "files": list(selection.files.values()),
        "base": commit,
        "head": head,
        "base_name": base_name,
        "left_out": _shortened(selection.left_out),
    }


class _Selection:
    """The files that fit within the limits, first come first served."""

    def __init__(self) -> None:
        self.patches: list[str] = []
        self.files: dict[str, Sides] = {}
        self.left_out: list[LeftOut] = []
        self._diff_bytes = self._side_bytes = 0

    def add(self, old: Version, new: Version) -> None:
        sides = entries(old.path, old.text(), new.path, new.text())
        side_bytes = self._side_bytes + len(old.data or b"") * len(sides) + len(new.data or b"")
        if side_bytes > limits.SNAPSHOT_BYTES:
            raise LeftOutError(f"past the limit of {limits.SNAPSHOT_BYTES:,} bytes of files")
        patch = unified.render(old, new)
        diff_bytes = self._diff_bytes + len(patch.encode("utf-8"))
        if diff_bytes > limits.DIFF_BYTES:
            raise LeftOutError(f"past the limit of {limits.DIFF_BYTES:,} bytes of diff")
        self._diff_bytes, self._side_bytes = diff_bytes, side_bytes
        self.patches.append(patch)
        for entry in sides:  # a new file may stand where a renamed one was
            self.files.setdefault(entry["path"], entry)["text"] = entry["text"]


def _select(project: str, changes: list[Change]) -> _Selection:
    selection = _Selection()
    checkout = Checkout(project, (change.path for change in changes[:FILES_EXAMINED]))
    for position, change in enumerate(changes):
        try:
            if len(selection.patches) >= limits.DIFF_FILES:
                raise LeftOutError(f"past the limit of {limits.DIFF_FILES} files")
            if position >= FILES_EXAMINED:
                raise LeftOutError(f"past the first {FILES_EXAMINED:,} changed files")
            old, new = _both_sides(project, checkout, change)
            if _may_differ(old, new):
                selection.add(old, new)
        except LeftOutError as reason:
            selection.left_out.append({"path": versions.printable(change.path), "why": str(reason)})
    return selection


def _both_sides(project: str, checkout: Checkout, change: Change) -> tuple[Version, Version]:
    if change.unmerged:
        raise LeftOutError("has a merge conflict")
    if change.on_disk and checkout.is_filtered(change.path):
        raise LeftOutError("needs a git filter, which rebut does not run")
    old = versions.stored(project, change.old_path, change.old)
    if not change.on_disk:
        return old, versions.stored(project, change.path, change.indexed)
    new = checkout.read(change.path, change.indexed)
    return old, new._replace(path=old.path) if new.mode == ABSENT else new


def _may_differ(old: Version, new: Version) -> bool:
    return old != new or (new.data is None and new.mode != ABSENT)


def _shortened(left_out: list[LeftOut]) -> list[LeftOut]:
    rest = left_out[LEFT_OUT_LISTED:]
    if not rest:
        return left_out
    reasons = "; ".join(dict.fromkeys(entry["why"] for entry in rest))
    return [*left_out[:LEFT_OUT_LISTED], {"path": f"and {len(rest)} more", "why": reasons}]


def _nothing_to_review(left_out: list[LeftOut], base_name: str, staged: bool) -> EmptyTargetError:
    if left_out:
        examples = ", ".join(f"{entry['path']!r} ({entry['why']})" for entry in left_out[:3])
        more = f" and {len(left_out) - 3} more" if len(left_out) > 3 else ""
        return EmptyTargetError(f"every changed file was left out: {examples}{more}", "name the text files to review")
    if staged:
        return EmptyTargetError("nothing is staged", "run `git add`, or use --diff for the working tree")
    return EmptyTargetError(f"nothing has changed since {base_name}", "name an earlier base, as in --diff=HEAD~1")
