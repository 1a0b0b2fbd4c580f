"""What our own account has posted on a pull request. Nobody else's comments count."""

from typing import NamedTuple

from rebut.github.cargo import VERSION, Cargo, Carried, Shown, unpacked
from rebut.github.client import Pull
from rebut_referee.core.data import Json

_POST = "id body url viewerDidAuthor"
_THREAD = f"id isResolved isOutdated line startLine comments(first: 1) {{ nodes {{ {_POST} }} }}"


class Post(NamedTuple):
    node: str
    body: str
    url: str


class Thread(NamedTuple):
    node: str
    comment: Post
    resolved: bool
    lines: tuple[int, int] | None
    """Its first and last line at the present head, unless a later commit has changed them."""


class Posted(NamedTuple):
    finding: Carried
    thread: Thread | None
    """None for a finding that stands in the summary."""


class Earlier(NamedTuple):
    summary: Post | None
    run: Shown | None
    findings: list[Posted]

    def still_open(self) -> Cargo:
        """A thread that someone has resolved by hand counts too: only a ruling closes a finding."""
        findings = [posted.finding for posted in self.findings if posted.finding["open"]]
        return {"version": VERSION, "run": self.run, "findings": findings}


def read_earlier(pull: Pull) -> Earlier:
    findings = []
    for thread in pull.nodes("reviewThreads", _THREAD):
        for comment in thread["comments"]["nodes"]:
            if cargo := _cargo_of(comment):
                findings += [Posted(finding, _thread(thread, comment)) for finding in cargo["findings"]]
    for review in pull.nodes("reviews", _POST):
        if cargo := _cargo_of(review):
            findings += [Posted(finding, None) for finding in cargo["findings"]]
            return Earlier(_post(review), cargo["run"], findings)
    return Earlier(None, None, findings)


def _cargo_of(post: Json) -> Cargo | None:
    return unpacked(post["body"], post["url"]) if post["viewerDidAuthor"] else None


def _post(post: Json) -> Post:
    return Post(post["id"], post["body"], post["url"])


def _thread(thread: Json, comment: Json) -> Thread:
    lines = None
    if thread["line"] and not thread["isOutdated"]:
        lines = (thread["startLine"] or thread["line"], thread["line"])
    return Thread(thread["id"], _post(comment), thread["isResolved"], lines)
