"""A GitHub on loopback for the real `gh`, with one repository. It holds each request to GitHub's own description.

with github(tmp_path / "hub") as hub:
    pull = hub.open_pull(repo, head="work")
    subprocess.run(["gh", "pr", "view", "1", "--json", "url"], env={"PATH": hub.path(), **hub.env})
"""

import json
import os
import re
import shlex
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import graphql

from tests.support.github_api import GH, Operation, graphql_schema
from tests.support.machines import path_with
from tests.support.repos import Repo

HOST, OWNER, NAME = "github.localhost", "acme", "shop"  # gh speaks plain HTTP to this host alone
US, TOKEN = "review-bot", "token-of-review-bot"
LONGEST_BODY, LARGEST_PAGE = 65_536, 100
_STATUSES = {"A": "added", "D": "removed", "M": "modified", "R": "renamed"}


class RejectionError(Exception):
    def __init__(self, status, message, *errors):
        super().__init__(message)
        self.status = status
        self.body = {"message": message, "documentation_url": "", **({"errors": list(errors)} if errors else {})}


def _connection(nodes):
    def page(_info, first=None, after=None):
        assert first, "a connection needs `first`"
        assert first <= LARGEST_PAGE
        start = int(after or 0)
        more = {"hasNextPage": start + first < len(nodes), "endCursor": str(start + first)}
        return {"nodes": nodes[start : start + first], "pageInfo": more, "totalCount": len(nodes)}

    return page


class Pull:
    """`reviews` and `threads` hold what was posted, under GraphQL's names. A thread's comments are its `posts`."""

    def __init__(self, hub, number, head, base):
        self.number, self.branch, self.base_branch = number, head, base
        self.url = f"http://{HOST}/{OWNER}/{NAME}/pull/{number}"
        self.reviews, self.threads = [], []
        self._hub, self._git = hub, hub.remote.git

    def push(self, repo):
        """Brings both branches up to date from the repository."""
        refs = [self.branch, self.base_branch, f"{self.branch}:refs/pull/{self.number}/head"]
        repo.git("push", "--quiet", "--force", self._hub.remote.path, *refs)
        self.head, self.base = self._git("rev-parse", self.branch, self.base_branch).split()

    def files(self):
        words = iter(self._git("diff", "-M", "--name-status", "-z", f"{self.base}...{self.head}").split("\0")[:-1])
        files = []
        for status in words:
            paths = [next(words), next(words)] if status[0] == "R" else [next(words)]
            file = {"filename": paths[-1], "status": _STATUSES[status[0]], "sha": self.head}
            file |= dict.fromkeys(("additions", "deletions", "changes"), 0)
            file |= dict.fromkeys(("blob_url", "raw_url", "contents_url"), self.url)
            if paths[1:]:
                file["previous_filename"] = paths[0]
            if patch := self._git("diff", "-M", f"{self.base}...{self.head}", "--", *paths).partition("\n@@")[2]:
                file["patch"] = "@@" + patch
            files.append(file)
        return files

    def add_review(self, body, author=US, state="COMMENTED"):
        review = self._hub.post(body, author, self.url)
        review["state"] = state
        self.reviews.append(review)
        return review

    def add_thread(self, body, author=US, path="README.md", line=1, side="RIGHT", start_line=None, start_side=None):
        posts = [self._hub.post(body, author, self.url)]
        thread = {"id": f"thread-{posts[0]['id']}", "path": path, "line": line, "startLine": start_line}
        thread |= {"diffSide": side, "startDiffSide": start_side, "isResolved": False, "isOutdated": False}
        self.threads.append(thread | {"posts": posts, "comments": _connection(posts)})
        self._hub.nodes[thread["id"]] = self.threads[-1]

    def check_place(self, comment):
        """The rules that the description gives in words: ends on their own sides, in order, and in one hunk."""
        patch = next((file.get("patch", "") for file in self.files() if file["filename"] == comment["path"]), "")
        last = (comment["side"], comment["line"])
        for hunk in re.split(r"(?m)^(?=@@)", patch)[1:]:
            places = _places_in(hunk)
            if last in places and "start_line" not in comment:
                return
            if last in places and (comment["start_side"], comment["start_line"]) in places[: places.index(last)]:
                return
        raise AssertionError(f"not a place in the diff: {comment}")

    def as_node(self):
        owner = {"__typename": "Organization", "id": "owner", "login": OWNER}
        return {
            "id": f"pull-{self.number}",
            "number": self.number,
            "url": self.url,
            "title": "A change",
            "state": "OPEN",
            "isCrossRepository": False,
            "headRepositoryOwner": owner,
            "headRefName": self.branch,
            "headRefOid": self.head,
            "baseRefName": self.base_branch,
            "baseRefOid": self.base,
            "reviews": _connection(self.reviews),
            "reviewThreads": _connection(self.threads),
        }


def _places_in(hunk):
    header, *lines = hunk.removesuffix("\n").split("\n")
    old, new = map(int, re.match(r"@@ -(\d+)\S* \+(\d+)", header).groups())
    places = []
    for mark in (line[:1] for line in lines if not line.startswith("\\")):
        places.append(("LEFT", old) if mark == "-" else ("RIGHT", new))
        old, new = old + (mark != "+"), new + (mark != "-")
    return places


class GitHub:
    """`remote` is the bare repository. `writes` names each request that changed something.

    `rejections` maps an operation's or a mutation's name to the errors that its next calls get.
    """

    def __init__(self, folder, url):
        self.remote = Repo(folder / OWNER / f"{NAME}.git")
        self.remote.git("init", "--quiet", "--bare", "--initial-branch=main")
        self.pulls, self.nodes, self.writes, self.faults, self.rejections = {}, {}, [], [], {}
        self.env = {"GH_HOST": HOST, "GH_REPO": f"{HOST}/{OWNER}/{NAME}", "GH_TOKEN": TOKEN}
        # Whatever environment it is given, this gh can reach nothing but our server.
        fixed = f"HTTP_PROXY={url} HTTPS_PROXY={url} NO_PROXY= no_proxy= GH_NO_UPDATE_NOTIFIER=1 DO_NOT_TRACK=1"
        script = f'{fixed} GH_CONFIG_DIR={shlex.quote(str(folder / "config"))} exec {shlex.quote(str(GH))} "$@"'
        self.bin = path_with(folder / "bin", gh=script)

    def path(self, rest=None):
        return f"{self.bin}{os.pathsep}{rest or os.environ['PATH']}"

    def open_pull(self, repo, head, base="main"):
        pull = Pull(self, len(self.pulls) + 1, head, base)
        pull.push(repo)
        self.pulls[pull.number] = pull
        return pull

    def post(self, body, author, url):
        name = f"post-{len(self.nodes)}"
        self.nodes[name] = {"id": name, "body": _checked(body), "viewerDidAuthor": author == US, "url": f"{url}#{name}"}
        return self.nodes[name]

    def answer(self, method, url, body):
        """The reply, and the address of its next page."""
        if url.path == "/graphql":
            return self._graphql(body), None
        operation, query = Operation(method, url.path), dict(parse_qsl(url.query))
        operation.check_request(query, body)
        owner, name, number = operation.arguments
        if (owner, name) != (OWNER, NAME) or int(number) not in self.pulls:
            raise RejectionError(404, "Not Found")
        self._reject(operation.name)
        pull = self.pulls[int(number)]
        if operation.name == "pulls/create-review":
            return self._create_review(pull, body), None
        assert operation.name == "pulls/list-files", f"{operation.name} is not served here"
        size, page, files = min(int(query.get("per_page", 30)), LARGEST_PAGE), int(query.get("page", 1)), pull.files()
        operation.check_response(200, files)
        following = url._replace(query=f"per_page={size}&page={page + 1}").geturl()
        return files[(page - 1) * size : page * size], following if files[page * size :] else None

    def _reject(self, name):
        if self.rejections.get(name):
            raise self.rejections[name].pop(0)

    def _create_review(self, pull, review):
        assert review["body"], "a review that only comments needs a body"
        assert review["commit_id"] in self.remote.git("rev-list", f"{pull.base}..{pull.head}").split()
        for comment in review.get("comments", []):
            pull.check_place(comment)
        for comment in review.get("comments", []):
            pull.add_thread(**comment)
        self.writes.append("pulls/create-review")
        state = {"COMMENT": "COMMENTED", "APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED"}
        created = pull.add_review(review["body"], state=state.get(review.get("event"), "PENDING"))
        return {"node_id": created["id"], "html_url": created["url"]}

    def _graphql(self, request):
        root = {
            "repository": self._repository,
            "updatePullRequestReview": self._mutation("pullRequestReviewId"),
            "updatePullRequestReviewComment": self._mutation("pullRequestReviewCommentId"),
            "resolveReviewThread": self._mutation("threadId", isResolved=True),
            "unresolveReviewThread": self._mutation("threadId", isResolved=False),
        }
        done = graphql.graphql_sync(graphql_schema(), request["query"], root, variable_values=request.get("variables"))
        faults = [error for error in done.errors or [] if not isinstance(error.original_error, RejectionError)]
        assert not faults, faults
        return done.formatted

    def _repository(self, _info, owner, name, **_defaults):
        def pull_request(_info, number):
            if number not in self.pulls:
                raise RejectionError(200, f"Could not resolve to a PullRequest with the number of {number}.")
            return self.pulls[number].as_node()

        assert (owner, name) == (OWNER, NAME)
        return {"pullRequest": pull_request}

    def _mutation(self, key, **changes):
        def mutate(info, **arguments):
            self._reject(info.field_name)
            given = arguments["input"]
            node = self.nodes[given[key]]
            if "body" in given:
                assert node["viewerDidAuthor"], "that is another account's text"
                node["body"] = _checked(given["body"])
            node.update(changes)
            self.writes.append(info.field_name)
            return {}

        return mutate


def _checked(body):
    assert len(body) <= LONGEST_BODY, "the body is too long"
    return body


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, sent = self.server.hub, self._sent()
        status, following = 200, None
        try:
            url = urlsplit(self.path)
            assert url.hostname == f"api.{HOST}", self.path
            if self.headers.get("Authorization") != f"token {TOKEN}":
                raise RejectionError(401, "Bad credentials")
            reply, following = hub.answer(self.command, url, json.loads(sent) if sent else None)
        except RejectionError as rejection:
            status, reply = rejection.status, rejection.body
        except Exception as fault:
            hub.faults.append(f"{self.command} {self.path}: {fault!r}")
            status, reply = 400, {"message": repr(fault)}
        self.send_response(status)
        self.send_header("Content-Type", "application/json; charset=utf-8")
        if following:
            self.send_header("Link", f'<{following}>; rel="next"')
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_POST = do_PUT = do_PATCH = do_DELETE = do_CONNECT = do_GET  # noqa: N815

    def _sent(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        sent = b""
        while size := int(self.rfile.readline(), 16):
            sent += self.rfile.read(size + 2)[:size]
        self.rfile.readline()
        return sent

    def log_message(self, *_arguments):
        pass


@contextmanager
def github(folder):
    """Fails on leaving if any request was one that GitHub would not take."""
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.hub = GitHub(folder, f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.hub
        finally:
            server.shutdown()
        assert server.hub.faults == []
