"""The one way to run git: it writes nothing, fetches nothing and starts no program that a repository names."""

from __future__ import annotations

import os
import subprocess
from typing import TypedDict

from rebut_referee.errors import RefusalError

TIMEOUT_SECONDS = 30

_SETTINGS = ("core.fsmonitor=", f"core.hooksPath={os.devnull}", "core.quotePath=false", "color.ui=false")
_INHERITED = ("GIT_CONFIG_", "GIT_CEILING_DIRECTORIES", "GIT_DISCOVERY_ACROSS_FILESYSTEM", "GIT_EXEC_PATH")
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",  # stops a partial clone's fetch where git predates GIT_NO_LAZY_FETCH
    "LC_ALL": "C",
}
_NO_REPOSITORY_OR_CONFIG = {"GIT_DIR": os.devnull, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
_NEVER_FILTER = {"cat-file", "check-attr", "check-ignore", "config", "merge-base", "rev-parse", "symbolic-ref"}


class GitMissingError(RefusalError):
    """No git is on the PATH."""


class State(TypedDict):
    head: str | None
    branch: str | None
    dirty: bool


def run(folder: str, command: str, *arguments: str, stdin: bytes = b"", isolated: bool = False) -> bytes:
    """What the command printed. Status 1 is git's "no" or "they differ"; anything worse is refused.

    An `isolated` command sees no repository and none of the user's configuration.
    """
    settings = [*_SETTINGS, *([] if isolated or command in _NEVER_FILTER else _filters_off(folder))]
    options = [word for setting in settings for word in ("-c", setting)]
    try:
        done = subprocess.run(
            ["git", "--no-pager", "-C", folder, *options, command, *arguments],
            input=stdin,
            capture_output=True,
            env=_environment(isolated),
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    except (FileNotFoundError, PermissionError):
        raise GitMissingError("git is not installed", "install git, or name the files to review") from None
    except subprocess.TimeoutExpired:
        raise RefusalError(f"git {command} took more than {TIMEOUT_SECONDS} seconds", "try again") from None
    if done.returncode not in (0, 1):
        cause = done.stderr.decode("utf-8", "replace").strip().partition("\n")[0]
        raise RefusalError(f"git {command} failed: {cause}", "run `git status` in the project to see what is wrong")
    return done.stdout


def line(folder: str, command: str, *arguments: str) -> str:
    return os.fsdecode(run(folder, command, *arguments)).rstrip("\n")


def records(folder: str, command: str, *arguments: str, stdin: bytes = b"") -> list[str]:
    return os.fsdecode(run(folder, command, "-z", *arguments, stdin=stdin)).split("\0")[:-1]


def is_repository(folder: str) -> bool:
    """False with no git as well. A repository that git will not open is refused, in git's words."""
    try:
        return line(folder, "rev-parse", "--is-inside-work-tree") == "true"
    except RefusalError as error:
        if isinstance(error, GitMissingError) or "not a git repository" in error.message:
            return False
        raise


def commit_of(project: str, revision: str) -> str | None:
    if revision.startswith("-") or not revision.isprintable():
        return None
    found = line(project, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")
    return found if found.isalnum() else None  # a range or a negation prints more than an id


def state(project: str) -> State | None:
    """None outside a repository. The head is None before the first commit, and the branch when detached."""
    if not is_repository(project):
        return None
    branch = line(project, "symbolic-ref", "--quiet", "HEAD").removeprefix("refs/heads/")
    # Looking into a submodule would run the filters of its own configuration.
    changes = run(project, "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty", "--", ".")
    return {"head": commit_of(project, "HEAD"), "branch": branch or None, "dirty": bool(changes)}


def is_ignored(project: str, relative: str) -> bool:
    """Whether the project's repository, or one nested on the way, ignores this path. It need not exist."""
    parts = relative.split("/")
    for depth in range(1, len(parts)):
        folder = os.path.join(project, *parts[:depth])
        if os.path.exists(os.path.join(folder, ".git")):
            return is_ignored(project, "/".join(parts[:depth])) or is_ignored(folder, "/".join(parts[depth:]))
    return is_repository(project) and _ignores(project, relative)


def filter_names(folder: str) -> set[str]:
    keys = records(folder, "config", "--name-only", "--get-regexp", r"^filter\..*\.(clean|smudge|process)$")
    return {key.removeprefix("filter.").rpartition(".")[0] for key in keys}


def _ignores(folder: str, relative: str) -> bool:
    # With the index, check-ignore reads the path as a pattern and dies inside a submodule.
    matched = records(folder, "check-ignore", "--no-index", "--stdin", stdin=os.fsencode(f"./{relative}\0"))
    return bool(matched) and not records(folder, "ls-files", "--", f":(literal){relative}")


def _filters_off(folder: str) -> list[str]:
    """Git has no switch for clean filters, so each configured one is emptied by name."""
    names = filter_names(folder)
    if any("=" in name for name in names):
        raise RefusalError('a git filter with "=" in its name cannot be switched off', "rename it in git's config")
    return [f"filter.{name}.{key}" for name in names for key in ("clean=", "smudge=", "process=", "required=false")]


def _environment(isolated: bool) -> dict[str, str]:
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or (name.startswith(_INHERITED) and not isolated)
    }
    return {**kept, **_ENVIRONMENT, **(_NO_REPOSITORY_OR_CONFIG if isolated else {})}
