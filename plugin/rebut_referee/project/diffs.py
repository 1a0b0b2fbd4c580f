"""Freezing a diff as a target: its text, both sides of each file, and what was left out."""

from __future__ import annotations

import contextlib
import os

from rebut_referee import limits
from rebut_referee.core.target import LeftOut, Target, TargetFile, indexed_patches, new_target
from rebut_referee.errors import EmptyTargetError, RefusalError
from rebut_referee.project import git, unified, versions
from rebut_referee.project.bases import find_base
from rebut_referee.project.changes import Change, staged_changes, working_changes
from rebut_referee.project.sides import entries
from rebut_referee.project.versions import ABSENT, Checkout, LeftOutError, Version

LEFT_OUT_LISTED = 50
FILES_EXAMINED = 2_000


def freeze_diff(project: str, base: str | None = None, staged: bool = False) -> Target:
    """The working tree against its merge base with `base` or the default branch; or the index against HEAD."""
    if staged and base is not None:
        raise RefusalError("staged changes are always compared with HEAD", "use --staged or --diff=BASE, not both")
    if not git.is_repository(project):
        git.run(project, "version")  # if git itself is missing, say that instead
        raise RefusalError("there is no diff, because this is not a git repository", "name the files to review")
    head = git.commit_of(project, "HEAD")
    base_name, commit = ("HEAD", head) if staged else find_base(project, head, base)
    target = diff_since(project, commit, staged=staged, base_name=base_name)
    if state := git.state(project):
        target["head"], target["branch"], target["dirty"] = state["head"], state["branch"], state["dirty"]
    target["identity"] = f"{target['label']} on {target['branch']}"
    target["source"] = {"of": "index" if staged else "checkout", "base": base, "head": None}
    return target


def diff_since(project: str, commit: str | None, *, staged: bool, base_name: str = "HEAD") -> Target:
    changes = (staged_changes if staged else working_changes)(project, commit)
    selection = _select(project, [change for change in changes if not _is_our_output(project, change)])
    if not selection.patches:
        raise _nothing_to_review(selection.left_out, base_name, staged)
    label = "the staged changes" if staged else f"the diff against {base_name}"
    text = "".join(patch for _, _, patch in selection.patches)
    target = new_target("diff", label, text=text, files=list(selection.files.values()))
    target["patches"] = indexed_patches(selection.patches)
    target["base"], target["left_out"] = commit, _shortened(selection.left_out)
    return target


def _is_our_output(project: str, change: Change) -> bool:
    """The shell makes the file of `> review.md` before we start."""
    for descriptor in (1, 2):
        with contextlib.suppress(OSError):
            if change.on_disk and os.path.samestat(os.fstat(descriptor), os.lstat(os.path.join(project, change.path))):
                return True
    return False


class _Selection:
    """The files that fit within the limits, first come first served."""

    def __init__(self) -> None:
        self.patches: list[tuple[str, str, str]] = []
        self.files: dict[str, TargetFile] = {}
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
        self.patches.append((old.path, new.path, patch))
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
            why = str(reason)
            selection.left_out.append(
                LeftOut(path=versions.printable(change.path), why=why, unreviewed=why != "binary")
            )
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
    unreviewed = any(entry["unreviewed"] for entry in rest)
    return [*left_out[:LEFT_OUT_LISTED], {"path": f"and {len(rest)} more", "why": reasons, "unreviewed": unreviewed}]


def _nothing_to_review(left_out: list[LeftOut], base_name: str, staged: bool) -> EmptyTargetError:
    if left_out:
        examples = ", ".join(f"{entry['path']!r} ({entry['why']})" for entry in left_out[:3])
        more = f" and {len(left_out) - 3} more" if len(left_out) > 3 else ""
        return EmptyTargetError(f"every changed file was left out: {examples}{more}", "name the text files to review")
    if staged:
        return EmptyTargetError("nothing is staged", "run `git add`, or use --diff for the working tree")
    return EmptyTargetError(f"nothing has changed since {base_name}", "name an earlier base, as in --diff=HEAD~1")
