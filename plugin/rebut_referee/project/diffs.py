"""Freezing a diff as a target: its text, both sides of each file, and every path that was left out."""

from __future__ import annotations

import os
from collections.abc import Iterator

from rebut_referee import limits
from rebut_referee.core.patches import within_lines
from rebut_referee.core.target import LeftOut, Selector, Source, Target, TargetFile, indexed_patches, new_target
from rebut_referee.errors import EmptyTargetError, RefusalError
from rebut_referee.project import git, pathspecs, rulebook, unified, versions, withheld
from rebut_referee.project.changes import Change, committed_changes, staged_changes, working_changes
from rebut_referee.project.pulls import ends_of_pull
from rebut_referee.project.revisions import Ends, ends_of
from rebut_referee.project.sides import entries, sides_of
from rebut_referee.project.skipping import OUR_OUTPUT, Screen, is_our_output, nothing_to_read, readable_text
from rebut_referee.project.unified import Side
from rebut_referee.project.versions import ABSENT, Checkout, Version
from rebut_referee.project.where import Where

_BATCH_CHARACTERS = 1_000_000
_NARROW = "name a folder beside it, or review a shorter range"


def freeze_diff(where: Where, source: Source) -> Target:
    ends = find_ends(where, source)
    target = diff_between(where, source, ends)
    # `| tee review.md` makes an empty file too, which cannot be told from any other.
    if all(file["text"] == "" and file["old"] is None for file in target["files"]):
        raise _nothing_to_review(target, source)
    if _is_committed(source):
        target["dirty"] = False
    elif state := git.state(where.project):
        target["dirty"] = state["dirty"]
    return target


def find_ends(where: Where, source: Source) -> Ends:
    if not git.is_repository(where.project):
        git.run(where.project, "version")  # if git itself is missing, say that instead
        raise RefusalError("there is no diff, because this is not a git repository", "name the files to review")
    ends = ends_of_pull(where, source["head"] or "") if source["of"] == "pull" else ends_of(where.project, source)
    return ends._replace(rules_from=ends.rules_from or rulebook.NOTHING)


def diff_between(where: Where, source: Source, ends: Ends) -> Target:
    """It may be empty."""
    root = git.root_of(where.project) or where.project
    changes = _changes(root, source, ends, source["paths"])
    if len(changes) > limits.CHANGED_PATHS:
        raise RefusalError(f"{ends.label} has more than {limits.CHANGED_PATHS:,} paths", _NARROW)
    rules_from = ends.rules_from if source["rules"] == "base" else None
    denied = withheld.denial_patterns(where.project, ends.rules_from)
    paths = [path for change in changes for path in {change.old_path, change.path}]
    screen = Screen(where, root, paths, rules_from, denied)
    reading = _Reading(ends.label, screen, pathspecs.ranges_by_path(source["paths"]))
    with git.Objects(root) as objects:
        for batch in _batches(reading.screened(root, changes, objects)):
            reading.add(batch)
    label, identity = pathspecs.described(ends.label, ends.identity, source["paths"])
    text = "".join(patch for _, _, patch in reading.patches)
    target = new_target("diff", label, text=text, files=list(reading.files.values()))
    target["patches"], target["left_out"] = indexed_patches(reading.patches), reading.left_out
    target["base"], target["head"], target["branch"] = ends.base, ends.head, ends.branch
    target["identity"], target["source"] = identity, source
    target["rules_from"], target["denied"] = rules_from, denied
    return target


def is_checkout(project: str, target: Target) -> bool:
    """Whether the files on disk are the head that is reviewed."""
    if target["source"] is None or not _is_committed(target["source"]):
        return True
    state = git.state(git.root_of(project) or project)
    return bool(state and state["head"] == target["head"] and not state["dirty"])


def matches_nothing(where: Where, source: Source, selector: Selector) -> bool:
    root = git.root_of(where.project) or where.project
    return not _changes(root, source, find_ends(where, source), [selector])


def _is_committed(source: Source) -> bool:
    return source["of"] in ("revisions", "pull")


def _changes(root: str, source: Source, ends: Ends, selectors: list[Selector]) -> list[Change]:
    specs = [selector["pathspec"] for selector in selectors]
    if _is_committed(source):
        return committed_changes(root, ends.base, ends.head or "HEAD", specs)
    return (staged_changes if source["of"] == "index" else working_changes)(root, ends.base, specs)


def _batches(pairs: Iterator[tuple[Side, Side]]) -> Iterator[list[tuple[Side, Side]]]:
    batch, size = [], 0
    for old, new in pairs:
        batch.append((old, new))
        size += len(old.text or "") + len(new.text or "")
        if size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch


class _Reading:
    """Takes the changes in batches, so that it never holds all of their files at once."""

    def __init__(self, label: str, screen: Screen, ranges: dict[str, list[list[int]]]) -> None:
        self.patches: list[tuple[str, str, str]] = []
        self.files: dict[str, TargetFile] = {}
        self.left_out: list[LeftOut] = []
        self._label, self._screen, self._ranges = label, screen, ranges
        self._diff_bytes = self._side_characters = 0
        self._padding = limits.SNAPSHOT_BYTES

    def screened(self, root: str, changes: list[Change], objects: git.Objects) -> Iterator[tuple[Side, Side]]:
        checkout = Checkout(root, [change.path for change in changes if change.on_disk], objects)
        for change in changes:
            if change.on_disk and is_our_output(os.path.join(root, change.path)):
                self.left_out.append(self._screen.left_out(change.path, OUR_OUTPUT))
                continue
            old, new = _both_sides(change, checkout, objects)
            if old == new and (new.data is not None or new.mode == ABSENT):
                continue
            if verdict := self._screen.verdict(old, new, tracked=change.stored.mode != ABSENT or change.unmerged):
                self.left_out.append(verdict)
                if old.path != new.path:
                    self.left_out.append({**verdict, "path": self._screen.shown(old.path)})
            else:
                yield self._side(old), self._side(new)

    def add(self, batch: list[tuple[Side, Side]]) -> None:
        for (old, new), rendered in zip(batch, unified.render_all(batch)):
            patch = within_lines(rendered, self._ranges[new.path]) if new.path in self._ranges else rendered
            if not patch:
                continue
            self.patches.append((old.path, new.path, patch))
            self._diff_bytes += len(patch.encode("utf-8"))
            if len(self.patches) > limits.TARGET_FILES:
                raise RefusalError(f"{self._label} has more than {limits.TARGET_FILES:,} files to read", _NARROW)
            if self._diff_bytes > limits.TARGET_BYTES:
                raise RefusalError(f"{self._label} is larger than {limits.TARGET_BYTES:,} bytes", _NARROW)
            for entry in self._kept(old, new, patch):  # a new file may stand where a renamed one was
                earlier = self.files.setdefault(entry["path"], entry)
                earlier["text"] = earlier["text"] if entry["text"] is None else entry["text"]
                earlier["old"] = earlier["old"] if entry["old"] is None else entry["old"]

    def _kept(self, old: Side, new: Side, patch: str) -> list[TargetFile]:
        """Both sides whole while there is room, and after that the lines that the patch shows."""
        size = 2 * len(old.text or "") if old.path != new.path else len(old.text or "")
        size += len(new.text or "")
        if self._side_characters + size <= limits.SIDES_CHARACTERS:
            self._side_characters += size
            return entries(old.path, old.text, new.path, new.text)
        shown = next(iter(sides_of(patch, self._padding)), None)
        before, after = (shown["old"], shown["text"]) if shown else ("", "")
        self._padding = max(0, self._padding - (before or "").count("\n") - (after or "").count("\n"))
        return entries(old.path, old.text and before, new.path, new.text and after)

    def _side(self, version: Version) -> Side:
        return Side(self._screen.shown(version.path), version.mode, readable_text(version))


def _both_sides(change: Change, checkout: Checkout, objects: git.Objects) -> tuple[Version, Version]:
    old = versions.stored_in(objects, change.old_path, change.old)
    if change.unmerged:
        return old, Version(change.path, versions.PLAIN, why_unread="has a merge conflict")
    if not change.on_disk:
        return old, versions.stored_in(objects, change.path, change.stored)
    new = checkout.read(change.path, change.stored)
    if new.mode == ABSENT:
        return old, new._replace(path=old.path)
    if checkout.is_filtered(change.path):
        why = "needs a git filter, which rebut does not run"
        return old._replace(data=None), new._replace(data=None, why_unread=why)
    return old, new


def _nothing_to_review(target: Target, source: Source) -> EmptyTargetError:
    if left_out := [each for each in target["left_out"] if each["why"] != OUR_OUTPUT]:
        return nothing_to_read(target["label"], left_out)
    if source["of"] == "index" and not source["paths"]:
        return EmptyTargetError("nothing is staged", "run `git add`, or use --diff for the working tree")
    hint = "name a commit or a range, such as HEAD or HEAD~3.., or another base with --diff=BASE"
    return EmptyTargetError(f"nothing has changed in {target['label']}, so there is nothing to review", hint)
