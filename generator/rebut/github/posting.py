"""Post a result as one review, or bring the one that we posted before up to date."""

from collections import Counter
from http import HTTPStatus

from rebut.github import bodies
from rebut.github.cargo import carried
from rebut.github.client import GitHubError, Pull
from rebut.github.diff import Diff, Span, Suggestion
from rebut.github.earlier import Post, Thread, read_earlier
from rebut.github.pairing import pair
from rebut.reports.wording import Entry, entries
from rebut_referee.core.data import Json
from rebut_referee.core.records import Finding, Result
from rebut_referee.errors import RefusalError
from rebut_referee.text import counted

# GitHub limits how fast an account may create content, and nobody reads more.
MOST_NEW_COMMENTS = 50


class Posting:
    """Reads the pull request when it is made. `tally` and `warnings` say what `post` did."""

    def __init__(self, result: Result, pull: Pull, folder: str = "") -> None:
        self.tally: Counter[str] = Counter()
        self.warnings: list[str] = []
        self._result, self._pull = result, pull
        self._diff = Diff(pull.files(), folder)
        self._earlier = read_earlier(pull)
        self._check_belongs()
        self._pairs = pair(result["findings"], self._earlier.findings)
        for finding in filter(self._is_fixed_only_here, result["findings"]):
            self._pairs.pop(finding["id"], None)

    def post(self) -> str:
        """Returns the review's address. The summary changes last, so a failure loses no finding that it carries."""
        comments = self._new_comments()
        try:
            url = self._add_review(comments)
        except GitHubError as error:
            if error.status != HTTPStatus.UNPROCESSABLE_ENTITY or not comments:
                raise
            self.warnings.append(f"GitHub refused the comments on lines, so the summary has them ({error.message}).")
            comments = {}
            url = self._add_review(comments)
        self.tally["new"] = len(comments)
        for entry in entries(self._result):
            for each in [entry, *(Entry(twin, []) for twin in entry.twins)]:
                if thread := self._thread_of(each.finding):
                    self._update(thread, each)
        if self._earlier.summary:
            body = self._summary(comments)
            if _differs(self._earlier.summary, body):
                self._pull.edit_review(self._earlier.summary.node, body)
        return url

    def _check_belongs(self) -> None:
        """The latest run may be of something else, and what is posted cannot be unsaid."""
        run, target, posted = self._result["run"], self._result["target"], self._earlier.run
        if self._result["status"] == "running":
            raise RefusalError(f"run {run} has not ended", "`rebut show` says how far it is")
        if not self._is_current and not any(map(self._diff.touches, target["paths"])):
            raise RefusalError(
                f"run {run} reviewed no file of pull request {self._pull.number}", "name a run from `rebut runs`"
            )
        if posted and posted["started"] > self._result["started"]:
            raise RefusalError(f"a later run, {posted['run']}, is already posted", "review the pull request again")

    @property
    def _is_current(self) -> bool:
        target = self._result["target"]
        return target["kind"] == "diff" and target["head"] == self._pull.head and not target["dirty"]

    def _is_fixed_only_here(self, finding: Finding) -> bool:
        """A fix that was never pushed, or was pushed over, must not close a thread."""
        if finding["disposition"] not in ("fixed", "patched") or self._is_current:
            return False
        return not self._thread_of(finding) or self._diff.may_hold(finding["evidence"][0])

    def _thread_of(self, finding: Finding) -> Thread | None:
        posted = self._pairs.get(finding["id"])
        return posted.thread if posted else None

    def _place(self, finding: Finding) -> tuple[Span | None, Suggestion | None]:
        span = self._diff.span_of(finding["evidence"][0]) if finding["evidence"] else None
        patch = bodies.patch_of(finding)
        suggestion = self._diff.suggestion(span, patch) if span and patch else None
        return (suggestion.span if suggestion else span), suggestion

    def _new_comments(self) -> dict[str, Json]:
        comments: dict[str, Json] = {}
        for entry in entries(self._result):
            finding = entry.finding
            if finding["open"] and finding["id"] not in self._pairs and len(comments) < MOST_NEW_COMMENTS:
                span, suggestion = self._place(finding)
                if span:
                    comments[finding["id"]] = span.as_fields() | {"body": bodies.line_comment(entry, suggestion)}
        return comments

    def _add_review(self, comments: dict[str, Json]) -> str:
        first = self._earlier.summary
        if not first:
            return self._pull.add_review(self._summary(comments), list(comments.values()))
        if comments:
            # A review that has been submitted takes no more comments.
            body = f"{counted(len(comments), 'new finding')}. [The summary]({first.url}) has the verdict."
            self._pull.add_review(body, list(comments.values()))
        return first.url

    def _update(self, thread: Thread, entry: Entry) -> None:
        finding = entry.finding
        _, suggestion = self._place(finding)
        # A suggestion replaces the thread's own lines, whichever it was written for.
        if suggestion and thread.lines != (suggestion.span.first.line, suggestion.span.last.line):
            suggestion = None
        body = bodies.line_comment(entry, suggestion)
        if _differs(thread.comment, body):
            self._pull.edit_comment(thread.comment.node, body)
            self.tally["updated"] += 1
        is_back = finding["open"] and self._pairs[finding["id"]].finding["disposition"] == "fixed"
        if finding["disposition"] == "fixed" and not thread.resolved:
            self._set_resolved(thread, True)
        elif is_back and thread.resolved:
            self._set_resolved(thread, False)

    def _set_resolved(self, thread: Thread, resolved: bool) -> None:
        """A token that may comment need not be one that may resolve. The comment says what happened in any case."""
        try:
            self._pull.set_resolved(thread.node, resolved)
        except GitHubError as error:
            self.warnings.append(
                f"{thread.comment.url} is left {'open' if resolved else 'resolved'} ({error.message})."
            )
        else:
            self.tally["resolved" if resolved else "reopened"] += 1

    def _summary(self, comments: dict[str, Json]) -> str:
        findings = [entry.finding for entry in entries(self._result)]
        on_lines = {*comments, *(finding["id"] for finding in findings if self._thread_of(finding))}
        paired = list(self._pairs.values())
        unruled = [posted for posted in self._earlier.findings if posted.finding["open"] and posted not in paired]
        lineless = [carried(finding) for finding in findings if finding["open"] and finding["id"] not in on_lines]
        lineless += [posted.finding for posted in unruled if not posted.thread]
        shown = bodies.as_it_stands(self._result, self._pull.head, [posted.finding for posted in unruled])
        return bodies.summary(shown, on_lines, lineless, self._earlier.run)


def _differs(post: Post, body: str) -> bool:
    return post.body.replace("\r\n", "\n").strip() != body
