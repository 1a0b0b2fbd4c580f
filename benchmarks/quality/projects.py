"""Rebuild a case as a repository of its own. It holds files only: no message, author or later commit."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import click

from benchmarks.quality.loading import Case, Origin

_SAME_EVERY_TIME = {
    f"GIT_{who}_{what}": value
    for who in ("AUTHOR", "COMMITTER")
    for what, value in {"NAME": "case", "EMAIL": "case@example.invalid", "DATE": "2000-01-01T00:00:00Z"}.items()
}


def rebuild(case: Case, project: Path, mirror: str | None) -> None:
    """The project appears whole or not at all."""
    project.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=project.parent) as scratch:
        draft = Path(scratch, "project").resolve()
        _git(Path(scratch), "init", "--quiet", "--initial-branch=main", str(draft))
        if isinstance(case.source, Origin):
            revisions = [case.source.commit] if case.document else [f"{case.source.commit}~1", case.source.commit]
            trees = _fetch_trees(_address(case.source, mirror), revisions, case.source.only, draft)
        else:
            trees = [_copy_tree(case.source, draft)]
        parent: list[str] = []
        for tree, message in zip(trees, ("Base", "Change"), strict=False):
            commit = _git(draft, "commit-tree", "--no-gpg-sign", "-m", message, *parent, tree).strip()
            parent = ["-p", commit]
        _git(draft, "reset", "--quiet", "--hard", commit)
        if case.document and not (draft / case.document).is_file():
            raise click.ClickException(f"its commit has no {case.document}")
        draft.rename(project)


def check_untouched(project: Path) -> None:
    if not (project / ".git").is_dir():
        raise click.ClickException(f"there is no {project}; run `rebuild` first")
    if _git(project, "--no-optional-locks", "status", "--porcelain"):
        raise click.ClickException(f"{project} was edited; delete it, and run `rebuild`")


def target_text(case: Case, project: Path) -> str:
    if case.document:
        return (project / case.document).read_text(encoding="utf-8", errors="replace")
    return _git(project, "diff", "--no-color", "--no-ext-diff", "--find-renames", "HEAD~1", "HEAD")


def changed_lines(project: Path) -> int:
    rows = _git(project, "diff", "--numstat", "--find-renames", "HEAD~1", "HEAD").splitlines()
    return sum(int(count) for row in rows for count in row.split("\t")[:2] if count != "-")


def _address(origin: Origin, mirror: str | None) -> str:
    if not mirror:
        return origin.repository
    owner, name = f"/{origin.repository}".removesuffix(".git").split("/")[-2:]
    return mirror.replace("{owner}", owner).replace("{name}", name)


def _fetch_trees(address: str, revisions: list[str], only: list[str], draft: Path) -> list[str]:
    """From another repository, so that the commits themselves stay behind."""
    source = Path(address)
    if not source.is_dir():
        source = draft.with_name("fetched")
        _git(draft.parent, "init", "--quiet", "--bare", str(source))
        _git(source, "fetch", "--quiet", "--no-tags", f"--depth={len(revisions)}", "--", address, revisions[-1])
    trees = []
    for revision in revisions:
        listing = _git_bytes(source, "ls-tree", "-z", "--full-tree", revision, "--", *only)
        entries = [entry.split() for entry in listing.split(b"\0") if entry]
        wanted = b"".join(name + b"\n" for _, kind, name, *_ in entries if kind != b"commit")
        pack = _git_bytes(source, "pack-objects", "--quiet", "--revs", "--stdout", stdin=wanted)
        _git(draft, "index-pack", "--stdin", stdin=pack)
        trees.append(_git(draft, "mktree", "-z", stdin=listing).strip())
    return trees


def _copy_tree(folder: Path, draft: Path) -> str:
    shutil.copytree(folder, draft, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".git"))
    _git(draft, "add", "--all")
    return _git(draft, "write-tree").strip()


def _git(folder: Path, *arguments: str, stdin: bytes = b"") -> str:
    return _git_bytes(folder, *arguments, stdin=stdin).decode("utf-8", "replace")


def _git_bytes(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    environment = {**os.environ, **_SAME_EVERY_TIME}
    done = subprocess.run(
        ["git", *arguments], cwd=folder, env=environment, input=stdin, capture_output=True, check=False
    )
    if done.returncode:
        raise click.ClickException(f"git failed: {done.stderr.decode('utf-8', 'replace').strip()}")
    return done.stdout
