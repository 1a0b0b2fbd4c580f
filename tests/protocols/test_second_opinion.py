import pytest

from tests.support.conversation import DIES
from tests.support.protocols import INVENTED, calls, dispositions, play, turns, verdict
from tests.support.scripts import ACCEPTED, PLAN_PATH, STANDING, critique, for_each, opinion, quote

REFUTED = for_each("refutations", verdict="refuted", argument="It restarts daily.", evidence=ACCEPTED)
BADLY_REFUTED = for_each("refutations", verdict="refuted", argument="Trust me.", evidence=INVENTED)


@pytest.mark.parametrize(
    ("severity", "refute", "disposition", "expected"),
    [
        ("blocking", STANDING, "standing", ("blocked", False)),
        ("blocking", BADLY_REFUTED, "standing", ("blocked", False)),
        ("blocking", REFUTED, "refuted", ("clear", True)),
        ("material", STANDING, "standing", ("concerns", True)),
        ("material", REFUTED, "refuted", ("clear", True)),
        ("advisory", None, "advisory", ("clear", True)),
    ],
)
def test_each_serious_finding_is_tested_in_a_second_call(project, severity, refute, disposition, expected):
    talk = play(project, "second-opinion", review=opinion(critique(severity=severity)), refute=refute)
    assert (dispositions(talk), verdict(talk)) == ({"F1": disposition}, expected)
    assert calls(talk) == ["review/reviewer"] + ["refute/refuter"] * bool(refute)


def test_a_blocker_with_an_invented_quote_is_set_apart_and_not_clear(project):
    talk = play(project, "second-opinion", review=opinion(critique(severity="blocking", evidence=INVENTED)))
    assert (dispositions(talk), verdict(talk)) == ({"F1": "unverified"}, ("blocked", False))


def test_a_material_finding_that_nobody_tested_is_no_pass(project):
    talk = play(project, "second-opinion", refute=DIES)
    assert (verdict(talk), talk.result["missing"], dispositions(talk)) == ((None, False), ["refuter"], {"F1": "open"})


def test_a_question_is_a_target_that_can_be_quoted(project):
    finding = critique(severity="material", evidence=quote("sessions in cookies", 1, "target"))
    talk = play(
        project, "second-opinion", "/second-opinion Should we put sessions in cookies?", review=opinion(finding)
    )
    assert dispositions(talk) == {"F1": "standing"}


def test_a_question_about_a_file_reaches_the_reviewer_with_the_file(project):
    (brief,) = turns(play(project, "second-opinion", f"/second-opinion Will {PLAN_PATH} scale?"), "review")
    assert f"> Will {PLAN_PATH} scale?" in brief
    assert "4| Entries never expire" in brief
