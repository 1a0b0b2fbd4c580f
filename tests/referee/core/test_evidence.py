import unicodedata

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from rebut_referee.core.evidence import Sources
from rebut_referee.core.pages import Page, squeezed
from rebut_referee.core.target import new_file, new_target
from rebut_referee.errors import RefusalError
from rebut_referee.project.files import read_cited

TEXT = "# Plan\n\nThe café keeps one map.\nEntries never\n   expire at all.\nRetry the call.\nRetry the call.\n"
NOT_THERE = "plan.md: the quote is not in it; copy the words exactly, with no ellipsis or line numbers"


def sources(repo, *files, unnamed=""):
    target = new_target("file", "", text=unnamed, files=[{**new_file("", None), **file} for file in files])
    target["path"] = files[0]["path"] if len(files) == 1 else None
    return Sources(target, repo.path, lambda path: read_cited(repo.path, path))


@pytest.fixture
def plan(repo):
    return sources(repo, {"path": "plan.md", "text": TEXT})


def refusal(source, *evidence):
    with pytest.raises(RefusalError) as caught:
        source.check(*evidence)
    return caught.value.message


@pytest.mark.parametrize(
    ("line", "quote", "message"),
    [
        (3, "keeps two maps", NOT_THERE),
        (3, "KEEPS ONE MAP", NOT_THERE),
        (3, "The café … one map", NOT_THERE),
        (3, "o n e", "plan.md: the quote is too short to mean anything; give the whole line"),
        (1, "Retry the call.", "plan.md: the quote is not on line 1, and stands in several other places"),
    ],
)
def test_invented_evidence_is_refused_with_its_cause(plan, line, quote, message):
    assert refusal(plan, "plan.md", line, quote) == message


@pytest.mark.parametrize("path", ["absent.md", "../secret.txt", "{outside}", "link.txt", ".env", ".git/config", "a\0b"])
def test_a_file_that_is_missing_outside_or_ignored_gets_one_message(repo, plan, path):
    outside = repo.root.parent / "secret.txt"
    outside.write_text("repositoryformatversion\n")
    (repo.root / "link.txt").symlink_to(outside)
    repo.write({".env": "repositoryformatversion\n"})
    path = path.format(outside=outside)
    message = refusal(plan, path, 1, "repositoryformatversion")
    assert message == f"{path!r} is missing, outside the project, or ignored by git"


@pytest.mark.parametrize(
    ("line", "quote", "found"),
    [
        (3, "keeps \t one\u00a0map", 3),
        (3, unicodedata.normalize("NFD", "The café keeps"), 3),
        (4, "Entries never expire at all.", 4),
        (5, "Entries never expire at all.", 4),
        (7, "keeps one map", 3),
        (99, "keeps one map", 3),
        (None, "one map", 3),
        (None, "Retry the call.", 6),
        (3, "3| The café keeps", 3),
        (6, "Retry the call.", 6),
        (7, "Retry the call.", 7),
    ],
)
@pytest.mark.parametrize("saved", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n"), unicodedata.normalize("NFD", TEXT)])
def test_a_true_quote_is_anchored_however_it_is_spaced_or_saved(repo, saved, line, quote, found):
    assert sources(repo, {"path": "plan.md", "text": saved}).check("plan.md", line, quote)["line"] == found


@pytest.mark.parametrize("path", ["plan.md", "./plan.md", "docs/../plan.md", "{project}/plan.md", "target"])
def test_the_frozen_text_counts_under_any_of_its_names(repo, plan, path):
    repo.write({"plan.md": "Rewritten since.\n"})
    path = path.format(project=repo.path)
    assert plan.check(path, 3, "keeps one map")["path"] == "plan.md"
    assert refusal(plan, path, 1, "Rewritten since.") == NOT_THERE


def test_a_project_file_is_quoted_with_the_lines_around(plan):
    context = {"first_line": 1, "last_quoted": 2, "lines": ["def add(a, b):", "    return a - b"]}
    expected = {"path": "calc.py", "quote": "return a - b", "line": 2, "context": context, "check": "verified"}
    assert plan.check("calc.py", 1, "return a - b") == expected


def test_text_with_no_file_is_called_target(repo):
    assert sources(repo, unnamed="Where should\nsessions live?").check("target", 1, "sessions live")["line"] == 2


def test_either_side_of_a_diff_may_be_quoted(repo):
    diff = sources(repo, {"path": "a.py", "text": "limit = 2000\n", "old": "\n\nlimit = 1000\n"})
    assert [diff.check("a.py", *cited)["side"] for cited in [(1, "limit = 2000"), (3, "limit = 1000")]] == [
        "new",
        "old",
    ]


@given(st.lists(st.text("ab \t", max_size=6), min_size=1, max_size=6), st.data())
def test_any_passage_is_found_on_the_line_that_it_was_copied_from(lines, data):
    number = data.draw(st.integers(1, len(lines)))
    words = squeezed(lines[number - 1])
    assume(words)
    assert Page("\n".join(lines) + "\n").anchor(words, number)[0] == number


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It doesn’t retry a **failed** call.", "doesn't retry a failed"),
        ("It doesn't retry a failed call.", "doesn’t retry a **failed**"),
        ("See [the guide](docs/guide.md) — it has `retry_all`.", "See the guide - it has retry_all."),
        ("> We never\n> retry.", "We never retry."),
        ("Then run git push and wait.", "git push"),
        ("x=1", "x=1"),
    ],
)
def test_prose_is_quoted_as_it_reads(repo, text, words):
    assert sources(repo, {"path": "plan.md", "text": f"# Plan\n{text}\n"}).check("plan.md", 2, words)["line"] == 2


def test_in_code_a_star_is_not_emphasis(repo):
    code = sources(repo, {"path": "a.py", "text": "total = price * count\n"})
    assert "the quote is not in it" in refusal(code, "a.py", 1, "total = price count")


def test_a_removed_line_needs_no_number(repo):
    diff = sources(repo, {"path": "a.py", "text": "pay()\n", "old": "check_limit()\npay()\n"})
    found = diff.check("a.py", None, "-check_limit()")
    assert (found["side"], found["line"], found["quote"]) == ("old", 1, "check_limit()")
