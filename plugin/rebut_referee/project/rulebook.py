"""What governs a review: `.rebut/` and the team's rules. A diff's are its base's, so it cannot excuse itself."""

from __future__ import annotations

import os
import posixpath
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rebut_referee import limits
from rebut_referee.core.data import Json
from rebut_referee.core.target import Target
from rebut_referee.errors import RefusalError
from rebut_referee.project import files, git
from rebut_referee.project.config import load_config
from rebut_referee.project.contents import text_of
from rebut_referee.project.versions import LINK, REPOSITORY, Blob

OWN_FOLDER = ".rebut"
TEAM_RULES = ("REVIEW.md", "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md")
NOTHING = "nothing"
"""Stands for the base of a first commit, which has no rules."""


@contextmanager
def rules_folder(project: str, commit: str | None) -> Iterator[str]:
    """A stand-in for the project that holds the commit's `.rebut/` and lenses. With no commit, the project itself."""
    if commit is None:
        yield project
        return
    with tempfile.TemporaryDirectory(prefix="rebut-rules-") as temporary:
        folder = os.path.realpath(temporary)
        _export(project, commit, [OWN_FOLDER], folder)
        try:
            lenses = load_config(folder)["lenses"]
        except RefusalError as refusal:
            raise RefusalError(f"in the base, {refusal.message}", "use --rules checkout") from None
        _export(project, commit, [path for path in lenses if files.inside(folder, path)], folder)
        yield folder


def config_of(project: str, commit: str | None) -> Json:
    with rules_folder(project, commit) as folder:
        return load_config(folder)


def rule_text(project: str, commit: str | None, path: str) -> str | None:
    """One governing file, such as `.rebut/dismissals.jsonl`. `commit` is a target's `rules_from`."""
    if commit:
        return stored_texts(project, commit, [path]).get(path)
    if files.inside(project, path) is None or not os.path.isfile(os.path.join(project, path)):
        return None
    with open(os.path.join(project, path), "rb") as file:
        return text_of(file.read(limits.FILE_BYTES))


def team_rules(project: str, commit: str | None, paths: list[str]) -> dict[str, tuple[str, str]]:
    """For each file of rules beside or above these paths: the file that really holds them, and their text."""
    candidates = [posixpath.normpath(f"{folder}/{name}") for folder in _folders(project, paths) for name in TEAM_RULES]
    if commit:
        blobs = _resolved(project, commit, candidates)
        texts = _texts(project, dict(blobs.values()))
        return {path: (real, texts[real]) for path, (real, _) in blobs.items() if real in texts}
    root = git.root_of(project) or project
    found = {}
    for path in candidates:
        if os.path.isfile(os.path.join(project, path)) and (real := files.inside(root, os.path.join(project, path))):
            with suppress(OSError):
                found[path] = (os.path.relpath(os.path.join(root, real), project), rule_text(root, None, real) or "")
    return found


def only_in_the_change(protocol: str) -> str:
    return f"The base has no protocol {protocol}, so the checkout's ran."


def notes_on(target: Target) -> list[str]:
    """What a reader must know about whose rules held."""
    if target["source"] and target["source"]["rules"] == "checkout":
        return ["The rules are the checkout's, not the base's."]
    edited = [path for path in target["paths"] if governs(path)] if target["rules_from"] else []
    return [f"The change edits {', '.join(edited[:3])}; the base's rules governed this review."] if edited else []


def governs(path: str) -> bool:
    """Whether a file of this name has a say in a review."""
    return OWN_FOLDER in path.split("/") or posixpath.basename(path) == ".gitattributes" or instructs(path)


def instructs(path: str) -> bool:
    """Whether a model's host, or we, would take a file of this name for instructions."""
    return posixpath.basename(path) in (*TEAM_RULES, "CLAUDE.local.md") or "/.claude/rules/" in f"/{path}"


def stored_texts(project: str, commit: str, paths: list[str]) -> dict[str, str]:
    """The files at or under these paths, as the commit has them. Links are followed within it."""
    blobs = _resolved(project, commit, paths)
    return _texts(project, {path: blob for path, (_, blob) in blobs.items()})


def listing(folder: str, commit: str, paths: list[str]) -> dict[str, Blob]:
    blobs = {}
    for start in range(0, len(paths) if commit != NOTHING else 0, 500):
        wanted = [f":(literal){path}" for path in paths[start : start + 500]]
        for record in git.records(folder, "ls-tree", "-r", commit, "--", *wanted):
            details, _, path = record.partition("\t")
            mode, _, blob_id = details.split()
            blobs[path] = Blob(mode, blob_id)
    return blobs


def _resolved(project: str, commit: str, paths: list[str]) -> dict[str, tuple[str, Blob]]:
    blobs = {path: (path, blob) for path, blob in listing(project, commit, paths).items() if blob.mode != REPOSITORY}
    links = _texts(project, {path: blob for path, (_, blob) in blobs.items() if blob.mode == LINK})
    for path, leads_to in links.items():
        del blobs[path]
        real = posixpath.normpath(posixpath.join(posixpath.dirname(path), leads_to))
        with suppress(RefusalError, ValueError):  # it leads out of the repository
            blob = listing(project, commit, [real]).get(real)
            if blob and blob.mode not in (LINK, REPOSITORY):
                blobs[path] = (real, blob)
    return blobs


def _texts(project: str, blobs: dict[str, Blob]) -> dict[str, str]:
    texts = {}
    with git.Objects(project) as objects:
        for path, blob in blobs.items():
            data = objects.read(blob.id, limits.FILE_BYTES)
            if data is None:
                raise RefusalError(f"this partial clone lacks the base's {path}", "clone without --filter")
            texts[path] = text_of(data)
    return texts


def _export(project: str, commit: str, paths: list[str], folder: str) -> None:
    for path, text in stored_texts(project, commit, paths).items():
        if relative := files.inside(folder, path):
            os.makedirs(os.path.dirname(os.path.join(folder, relative)), exist_ok=True)
            with open(os.path.join(folder, relative), "wb") as file:
                file.write(text.encode("utf-8"))


def _folders(project: str, paths: list[str]) -> list[str]:
    """From the repository's root down to the project and to each path, as the project names them."""
    root = git.root_of(project) or project
    folders = {root}
    for folder in {project, *(os.path.dirname(os.path.normpath(os.path.join(project, path))) for path in paths)}:
        above = folder
        while above.startswith(root.rstrip("/") + "/") and above not in folders:
            folders.add(above)
            above = os.path.dirname(above)
    return [os.path.relpath(folder, project) for folder in sorted(folders)]
