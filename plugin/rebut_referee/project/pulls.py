"""The two ends of a pull request. The host runs `gh` and `git fetch`, since the referee opens no connection."""

from __future__ import annotations

import json
import os
import re
from typing import NamedTuple

from rebut_referee.errors import RefusalError
from rebut_referee.project import git
from rebut_referee.project.revisions import Ends, merge_base
from rebut_referee.project.where import Where

_URL = r"(https?://[\w.:-]+/[\w.-]+/[\w.-]+/pull/\d{1,9})(?:[/?#]\S*)?"
_FIELDS = "number,url,baseRefName,headRefName,headRefOid,mergeCommit"


class _Pull(NamedTuple):
    number: int
    repository: str
    base_branch: str
    branch: str
    head: str
    merge: str | None


def is_pull_url(word: str) -> bool:
    return bool(re.fullmatch(_URL, word))


def pull_named(word: str) -> str:
    """The number or the address, as `gh` takes it."""
    if found := re.fullmatch(r"#?([0-9]{1,9})", word) or re.fullmatch(_URL, word):
        return found[1]
    raise RefusalError(f"--pr takes a pull request's number or its URL, not {word!r}")


def ends_of_pull(where: Where, name: str) -> Ends:
    project = where.project
    pull = _parsed(where.call(("gh", "pr", "view", name, "--json", _FIELDS)))
    wanted = (f"refs/heads/{pull.base_branch}", f"refs/pull/{pull.number}/head")
    # With an empty map of references, a fetch moves no branch of the user's.
    options = ("--quiet", "--no-tags", "--no-recurse-submodules", "--refmap=")
    where.call(("git", "fetch", *options, _remote(project, pull.repository), *wanted))
    tip = _fetched(project, pull.base_branch)
    if not git.commit_of(project, pull.head):
        raise RefusalError(f"the fetch did not bring the head of pull request #{pull.number}", "try again")
    # Once it is merged, its base branch holds it.
    start = git.commit_of(project, f"{pull.merge}^") if pull.merge else None
    base = merge_base(project, pull.head, [start or tip], pull.base_branch)
    label = f"pull request #{pull.number} against {pull.base_branch}"
    return Ends(base, pull.head, start or tip, pull.branch, label, f"pull request {pull.number}")


def _parsed(printed: str) -> _Pull:
    try:
        facts, _ = json.JSONDecoder().raw_decode(printed[printed.index("{") :])
        repository = facts["url"].rpartition("/pull/")[0]
        merge = (facts["mergeCommit"] or {}).get("oid")
        return _Pull(
            int(facts["number"]), repository, facts["baseRefName"], facts["headRefName"], facts["headRefOid"], merge
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        raise RefusalError("gh did not describe the pull request", "see what `gh pr view` prints") from None


def _remote(project: str, repository: str) -> str:
    """In a fork, the pull request belongs to the upstream remote."""
    names = git.line(project, "remote").split()
    ending = "/".join(repository.lower().split("/")[-2:])
    for name in names:
        address = git.line(project, "config", "--get", f"remote.{name}.url").lower().rstrip("/").removesuffix(".git")
        if address.endswith((f"/{ending}", f":{ending}")):
            return name
    return "origin" if names == ["origin"] else repository


def _fetched(project: str, branch: str) -> str:
    path = os.path.join(project, git.line(project, "rev-parse", "--git-path", "FETCH_HEAD"))
    if os.path.exists(path):
        with open(path, "rb") as file:
            for row in map(os.fsdecode, file):
                if f"\tbranch '{branch}' of " in row:
                    return row.partition("\t")[0]
    raise RefusalError(f"the fetch did not bring the branch {branch}", "try again")
