"""GitHub's API, through the user's own `gh` and its login."""

import json
import os
import re
import subprocess
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urlsplit

from rebut_referee.core.data import Json
from rebut_referee.errors import RefusalError
from rebut_referee.text import one_line

TIMEOUT_SECONDS = 120
_NUMBER_OR_URL = re.compile(r"#?([1-9]\d{0,8})|(https?://[^/\s]+/[^/\s]+/[^/\s]+/pull/\d{1,9})(?:[/?#]\S*)?")
_HINTS = {
    "rate limit": "wait a few minutes, and run this again",
    "HTTP 401": "run `gh auth login`, or set GH_TOKEN",
    "HTTP 403": "the token must be able to write to pull requests; in a workflow, give it `pull-requests: write`",
    "not accessible": "the token lacks a permission; docs/ci.md lists those that a workflow needs",
}


class GitHubError(RefusalError):
    """`status` is HTTP's, where gh names it."""

    def __init__(self, cause: str) -> None:
        hint = next((hint for words, hint in _HINTS.items() if words in cause), "")
        super().__init__(f"gh failed: {one_line(cause, 400)}", hint)
        status = re.search(r"HTTP (\d{3})", cause)
        self.status = int(status[1]) if status else None


class Pull(NamedTuple):
    url: str
    host: str
    owner: str
    name: str
    number: int
    head: str

    def files(self) -> list[Json]:
        """GitHub lists at most 3,000, and gives no patch for one that is binary or very large."""
        lines = self._api(f"{self._path}/files?per_page=100", "--paginate", "--jq=.[] | @json").split(b"\n")
        return [json.loads(line) for line in lines if line]

    def nodes(self, connection: str, fields: str) -> Iterator[Json]:
        """Every node of one of the pull request's GraphQL connections."""
        query = f"""query($owner: String!, $name: String!, $number: Int!, $after: String) {{
          repository(owner: $owner, name: $name) {{ pullRequest(number: $number) {{
            {connection}(first: 100, after: $after) {{ nodes {{ {fields} }} pageInfo {{ hasNextPage endCursor }} }}
          }} }} }}"""
        variables: Json = {"owner": self.owner, "name": self.name, "number": self.number}
        while True:
            page = self._graphql(query, variables)["repository"]["pullRequest"][connection]
            yield from filter(None, page["nodes"])
            if not page["pageInfo"]["hasNextPage"]:
                return
            variables["after"] = page["pageInfo"]["endCursor"]

    def add_review(self, body: str, comments: list[Json]) -> str:
        """Returns its address. It only ever comments: a model's opinion neither approves nor blocks a merge."""
        review = {"commit_id": self.head, "event": "COMMENT", "body": body, "comments": comments}
        return str(json.loads(self._api(f"{self._path}/reviews", body=review))["html_url"])

    def edit_review(self, review: str, body: str) -> None:
        self._mutate("updatePullRequestReview", {"pullRequestReviewId": review, "body": body})

    def edit_comment(self, comment: str, body: str) -> None:
        self._mutate("updatePullRequestReviewComment", {"pullRequestReviewCommentId": comment, "body": body})

    def set_resolved(self, thread: str, resolved: bool) -> None:
        self._mutate("resolveReviewThread" if resolved else "unresolveReviewThread", {"threadId": thread})

    @property
    def _path(self) -> str:
        return f"repos/{self.owner}/{self.name}/pulls/{self.number}"

    def _mutate(self, name: str, given: dict[str, str]) -> None:
        kind = f"{name[0].upper()}{name[1:]}Input"
        self._graphql(f"mutation($input: {kind}!) {{ {name}(input: $input) {{ clientMutationId }} }}", {"input": given})

    def _graphql(self, query: str, variables: Json) -> Json:
        data: Json = json.loads(self._api("graphql", body={"query": query, "variables": variables}))["data"]
        return data

    def _api(self, endpoint: str, *options: str, body: Json | None = None) -> bytes:
        # A body goes in whole on standard input. In a field, gh would read a file for a value that starts with @.
        sending = [] if body is None else ["--input=-"]
        return _gh("api", f"--hostname={self.host}", endpoint, *options, *sending, stdin=json.dumps(body).encode())


def find_pull(typed: str) -> Pull:
    """A number is looked up in the repository that gh takes the current folder for."""
    given = _NUMBER_OR_URL.fullmatch(typed.strip())
    if not given:
        raise RefusalError("--pr takes a pull request's number or URL", "`gh pr list` shows the open ones")
    found = json.loads(_gh("pr", "view", given[1] or given[2], "--json=url,headRefOid"))
    address = urlsplit(found["url"])
    owner, name, _, number = address.path.split("/")[-4:]
    return Pull(found["url"], address.netloc, owner, name, int(number), found["headRefOid"])


def _gh(*arguments: str, stdin: bytes = b"") -> bytes:
    # Either of these would have gh colour its JSON.
    environment = {name: value for name, value in os.environ.items() if name not in ("GH_FORCE_TTY", "CLICOLOR_FORCE")}
    try:
        done = subprocess.run(
            ["gh", *arguments], input=stdin, capture_output=True, env=environment, timeout=TIMEOUT_SECONDS, check=False
        )
    except FileNotFoundError:
        raise RefusalError("gh is not installed", "install GitHub's command line, and run `gh auth login`") from None
    except subprocess.TimeoutExpired:
        raise RefusalError(f"GitHub did not answer in {TIMEOUT_SECONDS} seconds", "run this again") from None
    if done.returncode:
        cause = done.stderr.decode("utf-8", "replace").removeprefix("gh: ")
        raise GitHubError(" ".join([cause, *_particulars(done.stdout)]))
    return done.stdout


def _particulars(reply: bytes) -> list[str]:
    """A 422 lists what was wrong, which gh leaves out of its message."""
    try:
        return [error for error in json.loads(reply)["errors"] if isinstance(error, str)]
    except (ValueError, KeyError, TypeError):
        return []
