"""A copy of the project for seats to read: at the head under review, with no withheld file, and links as plain text."""

from __future__ import annotations

import os
from collections.abc import Iterator

from rebut_referee.core.target import Target
from rebut_referee.project import files, git, rulebook, versions, withheld
from rebut_referee.project.versions import Version


def make_copy(project: str, target: Target, folder: str) -> str:
    """Fills `folder` with the whole repository, and returns the project's place in it."""
    root = git.root_of(project) or project
    denied = [*target["denied"], *withheld.denial_patterns(project, None, "ask")]
    only = os.path.relpath(os.path.join(project, target["path"]), root) if target["path"] else None
    os.makedirs(folder, mode=0o700, exist_ok=True)
    folder = os.path.realpath(folder)
    for version in _versions(root, target, denied, only):
        if version.data is not None and (version.path == only or not withheld.is_secret(version)):
            _write(folder, version.path, version.data)
    place = os.path.normpath(os.path.join(folder, os.path.relpath(project, root)))
    os.makedirs(place, exist_ok=True)
    return place


def needs_base_rules(target: Target) -> bool:
    """Whether the checkout holds the change's own rules, which Claude Code hands to a seat that reads nearby."""
    changed = [*target["paths"], *(each["path"] for each in target["left_out"])]
    return bool(target["rules_from"]) and any(map(rulebook.instructs, changed))


def _versions(root: str, target: Target, denied: list[str], only: str | None) -> Iterator[Version]:
    """Files that govern the review are the base's, so that no program takes the change's version for its orders."""
    source, base = target["source"], target["rules_from"]
    on_disk: list[str]
    if source and source["of"] in ("revisions", "pull"):
        stored, on_disk = rulebook.listing(root, target["head"] or "HEAD", ["."]), []
    elif source and source["of"] == "index":
        stored, on_disk = versions.indexed(root), []
    elif git.root_of(root):
        stored, on_disk = {}, [*versions.indexed(root), *versions.untracked(root)]
    else:
        stored, on_disk = {}, [os.path.relpath(path, root) for path in withheld.walk(root)]
    if base:
        stored = {path: blob for path, blob in stored.items() if not rulebook.governs(path)}
        stored |= {path: blob for path, blob in rulebook.listing(root, base, ["."]).items() if rulebook.governs(path)}
        on_disk = [path for path in on_disk if not rulebook.governs(path)]
    closed = withheld.denied_among([os.path.join(root, path) for path in (*stored, *on_disk)], denied)
    with git.Objects(root) as objects:
        for path, blob in stored.items():
            if os.path.join(root, path) not in closed:
                yield versions.stored_in(objects, path, blob)
    yield from (versions.on_disk(root, path) for path in on_disk if os.path.join(root, path) not in closed)
    if only and not only.startswith("../"):
        yield versions.on_disk(root, only)


def _write(folder: str, path: str, data: bytes) -> None:
    """A commit may name any path, and two of its names may be one on this disk."""
    if ".git" in path.casefold().split("/") or files.inside(folder, path) != path:
        return
    try:
        os.makedirs(os.path.dirname(os.path.join(folder, path)), exist_ok=True)
        with open(os.path.join(folder, path), "wb") as file:
            file.write(data)
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        return
