"""`rebut comment`, through the real gh, against a server that holds each request to GitHub's description."""

import json
import re

import pytest

from rebut.github.cargo import carried, packed
from rebut.github.client import find_pull
from rebut.github.earlier import read_earlier
from rebut.github.posting import MOST_NEW_COMMENTS, Posting
from rebut_referee.errors import RefusalError
from tests.support.github import RejectionError
from tests.support.github_api import needs_github
from tests.support.results import on_github, rebut, second_opinion
from tests.support.scripts import critique, quote

pytestmark = [pytest.mark.external, needs_github]

KEY = critique("A retry charges twice", "blocking", quote("key = new_key()", 2, "pay.py"))
LOOP = critique("It never gives up", "material", quote("retry_forever(order)", 3, "pay.py"))
GUARD = critique("The guard is gone", "material", quote("if order.total <= 0:\n raise ValueError(", 2, "pay.py"))
RATE = critique("The old rate is lost", "material", quote("RATE_10 = 10 * 100", 11, "ship.py"))
CALLER = critique("A caller subtracts", "material", quote("return a - b", 2, "calc.py"))


def reviewed(repo, *findings):
    return second_opinion(repo.root, *findings, on="--diff")


def post(result):
    posting = Posting(result, find_pull("1"))
    posting.post()
    return posting


def changed(result, title, **changes):
    """The result as a later step would leave it."""
    findings = [each | changes if each["title"] == title else each for each in result["findings"]]
    return result | {"findings": findings}


def fixed(result, title):
    return changed(result, title, disposition="fixed", open=False, blocking=False)


def seen(post):
    return on_github(post["body"]).text()


def places(pull):
    return [(each["path"], each["startLine"], each["line"], each["diffSide"]) for each in pull.threads]


def still_open():
    return [finding["title"] for finding in read_earlier(find_pull("1")).still_open()["findings"]]


@pytest.mark.smoke
def test_one_review_has_each_finding_on_its_line_and_the_rest_in_its_body(repo, hub, pull):
    head = reviewed(repo, KEY, GUARD, RATE, CALLER)["target"]["head"]
    done = rebut("comment", "--pr", "1")
    [review] = pull.reviews
    assert (done.exit_code, done.output) == (0, f"{review['url']}\nComments on lines: 3 new.\n")
    assert (hub.writes, review["state"]) == (["pulls/create-review"], "COMMENTED")
    assert places(pull) == [("pay.py", None, 2, "RIGHT"), ("pay.py", 2, 3, "LEFT"), ("freight.py", None, 11, "LEFT")]
    assert "A retry charges twice" in seen(pull.threads[0]["posts"][0])
    assert seen(review).strip().startswith("Needs attention: blocked")
    assert on_github(review["body"]).text(within="h3") == "F4: A caller subtracts"

    read = json.loads(rebut("comment", "--pr", pull.url + "/files", "--read").output)
    assert read["run"]["head"] == head
    assert [each["title"] for each in read["findings"]] == [each["title"] for each in (KEY, GUARD, RATE, CALLER)]
    assert read["findings"][0]["evidence"] == [KEY["evidence"] | {"check": "verified", "side": "new"}]


def test_a_second_post_finds_ours_among_150_and_updates_resolves_and_repeats_nothing(repo, hub, pull):
    for number in range(150):
        pull.add_thread(f"Comment {number}", author="someone")
        pull.add_review(f"Review {number}", author="someone")
    first = reviewed(repo, KEY, LOOP, CALLER)
    post(first)
    post(first)
    assert hub.writes == ["pulls/create-review"]

    reworded = LOOP | {"title": "The retry has no end"}
    posting = post(fixed(reviewed(repo, reworded, KEY, CALLER, GUARD), KEY["title"]))
    key, loop, guard = pull.threads[150:]
    summary, addition = pull.reviews[150:]
    assert posting.tally == {"new": 1, "updated": 2, "resolved": 1}
    assert [each["isResolved"] for each in (key, loop, guard)] == [True, False, False]
    assert "fixed" in seen(key["posts"][0])
    assert "The retry has no end" in seen(loop["posts"][0])
    assert "The guard is gone" in seen(summary)
    assert addition["body"] == f"1 new finding. [The summary]({summary['url']}) has the verdict."
    assert still_open() == [reworded["title"], GUARD["title"], CALLER["title"]]

    post(reviewed(repo, KEY))
    assert (len(pull.threads), key["isResolved"]) == (153, False)


def test_a_posted_finding_that_is_merged_into_a_new_one_hands_its_thread_over(repo, pull):
    post(reviewed(repo, KEY))
    post(changed(reviewed(repo, KEY, LOOP), KEY["title"], merged_into="F2", disposition="merged"))
    [thread] = pull.threads
    assert "Also raised as: F1" in seen(thread["posts"][0])
    assert still_open() == [LOOP["title"]]


@pytest.mark.smoke
def test_only_a_fixed_ruling_resolves_and_silence_closes_nothing(repo, pull):
    first = reviewed(repo, KEY, LOOP, CALLER)
    post(first)
    refuted = changed(first, LOOP["title"], disposition="refuted", open=False)
    silent = refuted | {"clear": True, "findings": [each for each in refuted["findings"] if not each["open"]]}
    post(silent)
    assert [each["isResolved"] for each in pull.threads] == [False, False]
    assert still_open() == [KEY["title"], CALLER["title"]]
    assert "Clear" not in seen(pull.reviews[0])
    assert "did not rule on 2 serious findings" in seen(pull.reviews[0])


def test_another_accounts_comment_and_a_mark_in_a_quote_count_for_nothing(repo, pull):
    result = reviewed(repo, KEY)
    mark = packed([carried(result["findings"][0])])
    pull.add_thread(mark, author="someone")
    pull.add_review(mark, author="someone")
    pull.add_thread(f"```\n{mark}\n```")
    assert still_open() == []
    assert post(result).tally == {"new": 1}
    pull.threads[-1]["posts"][0]["body"] = mark[:40] + " -->"
    with pytest.raises(RefusalError, match=r"the findings in http\S+ are damaged"):
        still_open()


def test_when_the_head_has_moved_on_comments_follow_their_words_and_nothing_is_clear(repo, pull):
    result = reviewed(repo, KEY, LOOP)
    pay = (repo.root / "pay.py").read_text().replace("    retry_forever(order)\n", "")
    repo.commit({"pay.py": "import gateway\n\n\n" + pay})
    pull.push(repo)
    post(result | {"clear": True})
    assert places(pull) == [("pay.py", None, 5, "RIGHT")]
    assert on_github(pull.reviews[0]["body"]).text(within="h3") == "F2: It never gives up"
    assert f"the pull request is at {pull.head[:10]}" in seen(pull.reviews[0])
    assert "Clear" not in seen(pull.reviews[0])

    post(result | {"status": "incomplete", "target": result["target"] | {"head": pull.head}})
    assert read_earlier(find_pull("1")).run["head"] == result["target"]["head"]


def test_a_project_in_a_subfolder_comments_on_the_repositorys_paths(repo, pull, monkeypatch):
    repo.commit({"web/.claude/settings.json": "{}\n", "web/app.py": "debug = True  # always\n"})
    pull.push(repo)
    inside = critique("It leaks traces", "material", quote("debug = True", 1, "app.py"))
    second_opinion(repo.root / "web", inside, KEY | {"evidence": quote("key = new_key()", 2, "../pay.py")}, on="--diff")
    monkeypatch.chdir(repo.root / "web")
    assert rebut("comment", "--pr", "1").exit_code == 0
    assert places(pull) == [("pay.py", None, 2, "RIGHT"), ("web/app.py", None, 1, "RIGHT")]


def test_a_fix_that_is_not_pushed_resolves_nothing(repo, pull):
    result = reviewed(repo, KEY)
    post(result)
    post(fixed(result, KEY["title"]) | {"target": result["target"] | {"dirty": True}})
    assert (pull.threads[0]["isResolved"], still_open()) == (False, [KEY["title"]])


def test_a_patch_is_a_suggestion_only_on_its_own_whole_lines(repo, pull):
    result = reviewed(
        repo, KEY | {"fix": {"old": "new_key()\n    retry_forever", "new": "order.id  # ```\n    retry_twice"}}
    )
    post(result)
    [comment] = pull.threads[0]["posts"]
    assert places(pull) == [("pay.py", 2, 3, "RIGHT")]
    assert comment["body"].endswith("````suggestion\n    key = order.id  # ```\n    retry_twice(order)\n````")
    result = reviewed(repo, KEY)
    post(changed(result, KEY["title"], suggestion={"path": "pay.py", "old": "new_key()", "new": "order.id"}))
    assert comment["body"].endswith("```diff\n-new_key()\n+order.id\n```")
    post(changed(result, KEY["title"], patch={"path": None, "old": "new_key()", "new": "0"}, patch_holds=False))
    assert "```" not in comment["body"]


def test_a_403_names_the_permission_and_a_refused_resolve_is_only_a_warning(repo, hub, pull):
    result = reviewed(repo, KEY)
    hub.rejections["pulls/create-review"] = [RejectionError(403, "Resource not accessible by integration")]
    done = rebut("comment", "--pr", "1")
    assert (done.exit_code, hub.writes) == (2, [])
    assert "(HTTP 403)" in done.output
    assert "`pull-requests: write`" in done.output
    post(result)
    hub.rejections["resolveReviewThread"] = [RejectionError(200, "Resource not accessible by integration")]
    [warning] = post(fixed(result, KEY["title"])).warnings
    assert "is left open" in warning
    assert still_open() == []


def test_after_a_422_the_findings_stand_in_the_body(repo, hub, pull):
    reviewed(repo, KEY, LOOP)
    hub.rejections["pulls/create-review"] = [RejectionError(422, "Unprocessable Entity", "Line could not be resolved")]
    done = rebut("comment", "--pr", "1")
    assert (done.exit_code, pull.threads) == (0, [])
    assert "Line could not be resolved" in done.stderr
    assert on_github(pull.reviews[0]["body"]).text(within="h3") == "F1: A retry charges twiceF2: It never gives up"
    assert still_open() == [KEY["title"], LOOP["title"]]


def test_seats_text_mentions_nobody_and_runs_nothing(repo, pull, tmp_path):
    words = f"@acme/team fixes #12 --> <img src=x> $(touch {tmp_path}/ran)\n/deploy\n```suggestion\nx\n```"
    texts = {"title": words, "failure": f"@{repo.root}/check.py {words}"}
    reviewed(repo, KEY | texts, CALLER | texts)
    assert rebut("comment", "--pr", "1").exit_code == 0
    for each in (pull.reviews[0], pull.threads[0]["posts"][0]):
        page = on_github(each["body"])
        assert "@acme/team" in page.text()
        assert not re.search("@|#12", page.text(outside=["code"]))
        assert not page.tags & {"a", "img"}
        assert not re.search(r"(?m)^(/|`+suggestion)", each["body"])
    assert not (tmp_path / "ran").exists()


def test_a_huge_result_stays_within_githubs_limits_and_every_finding_is_carried(repo, pull):
    result = reviewed(repo, KEY)
    many = [result["findings"][0] | {"id": f"F{n}", "title": f"Fault {n}", "failure": "語" * 5000} for n in range(200)]
    post(result | {"findings": many})
    assert (len(pull.threads), len(still_open())) == (MOST_NEW_COMMENTS, 200)


def test_a_file_on_the_second_page_gets_its_comment(repo, pull):
    repo.commit({f"data/{number}.txt": "row\n" for number in range(100)})
    pull.push(repo)
    post(reviewed(repo, KEY))
    assert places(pull) == [("pay.py", None, 2, "RIGHT")]


def test_what_does_not_belong_is_refused_and_nothing_is_posted(repo, hub, pull, monkeypatch):
    result = reviewed(repo, KEY)
    post(result)
    with pytest.raises(RefusalError, match="a later run"):
        post(result | {"started": "2001-01-01T00:00:00Z"})
    run = second_opinion(repo.root)["run"]
    assert f"run {run} reviewed no file of pull request 1" in rebut("comment", run, "--pr", "1").output
    assert "Could not resolve to a PullRequest" in rebut("comment", "--pr", "7").output
    assert "--pr takes a pull request's number or URL" in rebut("comment", "--pr=--web").output
    monkeypatch.setenv("PATH", str(repo.root))
    assert "gh is not installed" in rebut("comment", "--pr", "1").output
    assert hub.writes == ["pulls/create-review"]
