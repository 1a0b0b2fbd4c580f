"""Choosing the commit that a diff starts from."""

from __future__ import annotations

from contextlib import suppress

from rebut_referee.errors import RefusalError
from rebut_referee.project import git

_USUAL_BRANCHES = ("refs/remotes/origin/main", "refs/remotes/origin/master", "refs/heads/main", "refs/heads/master")


def find_base(project: str, head: str | None, name: str | None) -> tuple[str, str | None]:
    """The name of the given or the default branch, and its merge base with `head`."""
    if name is None:
        name, tip = _default_branch(project) if head else ("HEAD", None)
    else:
        tip = _named_commit(project, name)
    if tip is None:
        return name, head
    base = head and git.line(project, "merge-base", tip, head)
    if base:
        return name, base
    if git.line(project, "rev-parse", "--is-shallow-repository") == "true":
        raise RefusalError(
            f"this shallow clone holds no commit that HEAD shares with {name}",
            "run `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`",
        )
    raise RefusalError(f"HEAD shares no history with {name}", "name another base with --diff=BASE, or use --staged")


def _named_commit(project: str, name: str) -> str:
    with suppress(RefusalError):  # git dies on some unknown names, such as @{upstream} with none set
        if commit := git.commit_of(project, name):
            return commit
    raise RefusalError(f"git knows no branch or commit {name!r}", "name one from `git branch --all`, or fetch it first")


def _default_branch(project: str) -> tuple[str, str | None]:
    announced = git.line(project, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD")
    for reference in (announced or "refs/remotes/origin/HEAD", *_USUAL_BRANCHES):
        if commit := git.commit_of(project, reference):
            return reference.split("/", 2)[-1], commit
    return "HEAD", None
