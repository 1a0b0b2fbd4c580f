import pytest

from tests.support.follow_ups import MENDED, fates, follow, kinds, ruled
from tests.support.protocols import INVENTED, calls, refusal, shown
from tests.support.results import blocker, second_opinion
from tests.support.scripts import ACCEPTED, PLAN_PATH

DISPUTE = "/rebut dispute f1 We restart nightly, so it can't grow."
WITHDRAWN = ruled("withdrawn", evidence=ACCEPTED)


@pytest.fixture(autouse=True)
def reviewed(project):
    second_opinion(project, blocker())


def test_a_dispute_that_is_upheld_withdraws_the_finding(project):
    talk = follow(project, DISPUTE, dispute=WITHDRAWN)
    assert (talk.result["clear"], fates(talk.result)) == (True, {"F1": "withdrawn"})
    assert calls(talk) == ["dispute/arbiter"]
    assert "## The user's objection\n> We restart nightly, so it can't grow." in talk.briefs[0]
    assert "F1 is withdrawn already" in refusal(project, DISPUTE)


@pytest.mark.parametrize(
    "ruling",
    [ruled("stands"), ruled("withdrawn"), ruled("withdrawn", evidence=INVENTED)],
    ids=["it stands", "no quote", "an invented quote"],
)
def test_a_dispute_that_is_not_upheld_leaves_it_standing(project, ruling):
    talk = follow(project, DISPUTE, dispute=ruling)
    assert (talk.result["outcome"], fates(talk.result)) == ("blocked", {"F1": "standing"})
    assert shown(talk)[0].startswith("F1 stands. You said: “We restart nightly")


def test_a_dispute_reviews_nothing_that_has_changed(repo):
    repo.write({PLAN_PATH: MENDED})
    assert kinds(follow(repo.root, DISPUTE, dispute=WITHDRAWN).result) == ["unreviewed"]
    talk = follow(repo.root)
    assert (talk.result["clear"], calls(talk)) == (True, ["review/reviewer"])


@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        ("", "name one finding by its id"),
        ("it is wrong", "name one finding by its id"),
        ("F1", "say why, after the finding's id"),
        ("F9 It is wrong.", "has no finding 'F9'"),
    ],
)
def test_a_dispute_needs_one_finding_and_a_reason(project, typed, fault):
    assert fault in refusal(project, f"/rebut dispute {typed}")


def test_a_reason_may_start_like_an_id(project):
    assert "> S3 keeps them." in follow(project, "/rebut dispute F1 S3 keeps them.", dispute=ruled("stands")).briefs[0]
