"""The two ends of a diff, from the revisions that name them."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from rebut_referee.core.target import Source
from rebut_referee.errors import RefusalError
from rebut_referee.project import git

_USUAL_DEFAULTS = ("main", "master", "develop", "trunk")
_DEEPEN = "run `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`"


class Ends(NamedTuple):
    base: str | None
    """None is the nothing before a first commit."""
    head: str | None
    rules_from: str | None
    """The commit whose rules govern the review: the tip of what the change is to join."""
    branch: str | None
    label: str
    identity: str


class _Base(NamedTuple):
    name: str
    commit: str | None
    tip: str | None


def ends_of(project: str, source: Source) -> Ends:
    if source["of"] == "revisions":
        return _of_revisions(project, source)
    head, branch = git.commit_of(project, "HEAD"), branch_named(project, "HEAD")
    identity = _identity(branch, head)
    if source["of"] == "index":
        return Ends(head, head, head, branch, "the staged changes", f"staged on {identity}")
    base = _base(project, head, branch, source["base"])
    return Ends(base.commit, head, base.tip, branch, f"the diff against {base.name}", identity)


def is_revision(project: str, word: str) -> bool:
    """A commit, a branch, a tag or a range. Short words such as "added" are no ids, though git may read them so."""
    if len(word) < 7 and all(letter in "0123456789abcdefABCDEF" for letter in word):
        return bool(word and _reference(project, word))
    left, dots, right = split_range(word)
    names = [left, right] if dots else [word]
    return word.strip(".") != "" and all(_commit(project, name) for name in names)


def split_range(word: str) -> tuple[str, str, str]:
    left, dots, right = word.partition("..." if "..." in word else "..")
    return left or "HEAD", dots, right or "HEAD"


def pinned(project: str, word: str) -> str:
    """The revision as it will mean the same later. A branch may move on, but HEAD~1 is one commit."""
    left, dots, right = split_range(word)
    if dots:
        return f"{_lasting_name(project, left)}{dots}{_lasting_name(project, right)}"
    return named_commit(project, word) if word in ("HEAD", "@") else _lasting_name(project, word)


def named_commit(project: str, name: str) -> str:
    if commit := _commit(project, name):
        return commit
    hint = _DEEPEN if _is_shallow(project) else "name one from `git branch --all`, or fetch it first"
    raise RefusalError(f"git knows no branch or commit {name!r}", hint)


def branch_named(project: str, name: str) -> str | None:
    reference = _reference(project, name)
    return _short(reference) if reference.startswith(("refs/heads/", "refs/remotes/")) else None


def merge_base(project: str, head: str | None, tips: list[str], name: str) -> str:
    """With several tips, the latest commit that `head` shares with any of them."""
    if head and (base := git.line(project, "merge-base", head, *tips)):
        return base
    if _is_shallow(project):
        raise RefusalError(f"this shallow clone holds no commit that the change shares with {name}", _DEEPEN)
    raise RefusalError(f"the change shares no history with {name}", "name another base with --diff=BASE")


def reference_names(project: str) -> list[str]:
    return git.line(project, "for-each-ref", "--count=2000", "--format=%(refname:short)").split("\n")


def _of_revisions(project: str, source: Source) -> Ends:
    word = source["head"] or "HEAD"
    left, dots, right = split_range(word)
    tip = right if dots else word
    head, branch = named_commit(project, tip), branch_named(project, tip)
    identity = _identity(branch, head)
    if dots:
        start = named_commit(project, left)
        base = merge_base(project, head, [start], _short(left)) if dots == "..." else start
        return Ends(base, head, start, branch, f"{_short(left)}{dots}{_short(right)}", identity)
    if branch:
        found = _base(project, head, branch, None)
        return Ends(found.commit, head, found.tip, branch, f"the branch {branch} against {found.name}", identity)
    parent = _parent(project, head)
    return Ends(parent, head, parent, None, f"the commit {_short(word)}", identity)


def _parent(project: str, commit: str) -> str | None:
    """Read from the commit itself, since a shallow clone passes its oldest commit off as a first one."""
    second_line = git.line(project, "cat-file", "commit", commit).split("\n")[1]
    if not second_line.startswith("parent "):
        return None
    if parent := _commit(project, second_line.removeprefix("parent ")):
        return parent
    raise RefusalError(f"this shallow clone lacks the parent of {commit[:10]}", _DEEPEN)


def _base(project: str, head: str | None, branch: str | None, name: str | None) -> _Base:
    if name is not None:
        tip = named_commit(project, name)
        return _Base(_short(name), merge_base(project, head, [tip], _short(name)), tip)
    if head is None:
        return _Base("an empty repository", None, None)
    tips = _default_branch(project, branch)
    commit = merge_base(project, head, list(tips.values()), next(iter(tips)))
    # The local branch may be ahead of the remote one, or behind it.
    nearest = next(each for each, tip in tips.items() if git.line(project, "merge-base", commit, tip) == commit)
    return _Base(nearest, commit, tips[nearest])


def _default_branch(project: str, branch: str | None) -> dict[str, str]:
    """Each copy of it, the remote ones first, with its commit. A branch is its own base only if it has no other."""
    listing = git.line(
        project, "for-each-ref", "--format=%(refname) %(objectname) %(symref)", "refs/heads", "refs/remotes"
    )
    rows = [row.split(" ") for row in listing.split("\n") if row]
    commits = {reference: commit for reference, commit, _ in rows}
    links = {reference: link for reference, _, link in rows if link}
    all_remotes = git.line(project, "remote").split()
    remotes = [name for name in ("origin", "upstream") if name in all_remotes] or all_remotes or ["origin"]
    announced = [links.get(f"refs/remotes/{remote}/HEAD", "").split("/", 3)[-1] for remote in remotes]
    only = [branch] if branch and not all_remotes and len(commits) == 1 else []
    configured = git.line(project, "config", "--get", "init.defaultBranch")
    for name in filter(None, (*announced, *_USUAL_DEFAULTS, configured, *only)):
        copies = [*(f"refs/remotes/{remote}/{name}" for remote in remotes), f"refs/heads/{name}"]
        tips = {_short(reference): commits[reference] for reference in copies if reference in commits}
        if tips:
            return {each: tip for each, tip in tips.items() if each != branch} or tips
    hint = "name it with --diff=BASE; if this clone lacks it, run `git fetch origin BASE:BASE` first"
    raise RefusalError("the default branch, which this change is compared with, cannot be found", hint)


def _identity(branch: str | None, head: str | None) -> str:
    return f"branch {branch}" if branch else f"commit {head}"


def _lasting_name(project: str, name: str) -> str:
    reference = _reference(project, name)
    return reference if reference.startswith("refs/") else named_commit(project, name)


def _reference(project: str, name: str) -> str:
    if name in ("HEAD", "@"):
        return git.line(project, "symbolic-ref", "--quiet", "HEAD")
    if not _commit(project, name):
        return ""
    return git.line(project, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", name)


def _commit(project: str, name: str) -> str | None:
    with suppress(RefusalError):  # git dies on some unknown names, such as @{upstream} with none set
        return git.commit_of(project, name)
    return None


def _short(name: str) -> str:
    if name.startswith("refs/"):
        return name.split("/", 2)[-1]
    return name[:10] if len(name) in (40, 64) and name.isalnum() else name


def _is_shallow(project: str) -> bool:
    return git.line(project, "rev-parse", "--is-shallow-repository") == "true"
