"""A reply is read as it is meant, only its faulty items go back, and no repair loses a finding."""

import json

import pytest

from tests.support.conversation import DIES
from tests.support.protocols import INVENTED, dispositions, play, rows, turns, verdict
from tests.support.scripts import ACCEPTED, PLAN_PATH, critique, for_each, opinion, quote

BLOCKER = critique(severity="blocking")
SMALL = critique("A small thing", "advisory", ACCEPTED)
SOUND = json.dumps({"findings": [BLOCKER]})


def reviewing(project, *replies, **more):
    return play(project, "second-opinion", review=replies, **more)


def titles(talk):
    return {finding["title"]: (finding["severity"], finding["verified"]) for finding in talk.result["findings"]}


@pytest.mark.parametrize(
    "reply",
    [
        f"I read it all. Here it is: {SOUND} Good luck!",
        f'<think>\nPerhaps:\n{{"findings": []}}\nNo.\n</think>\n{SOUND}',
        f'The config is\n{{"ttl": 0}}\nso:\n```json\n{SOUND}\n```',
        SOUND.replace("}]}", "},],}"),
        {"findings": [{**BLOCKER, "evidence": quote(line="4")}]},
        {"findings": [{**BLOCKER, "evidence": quote(line="4-5")}]},
        {"findings": [{**BLOCKER, "evidence": quote(line=400)}]},
        {"findings": [{**BLOCKER, "evidence": quote(line=None)}]},
        {"findings": [{**BLOCKER, "evidence": {"source": f"{PLAN_PATH}:4", "quote": "Entries never expire"}}]},
        {"findings": [{**BLOCKER, "severity": "Blocking"}]},
        {"findings": [{**BLOCKER, "severity": "blocker"}]},
        {"findings": BLOCKER, "doubts": "One doubt."},
        {"findings": [BLOCKER], "blocked": "no"},
        {"findings": [BLOCKER], "blocked": False},
    ],
    ids=range(14),
)
def test_a_plain_reply_is_taken_the_first_time(project, reply):
    talk = reviewing(project, reply)
    (finding,) = talk.result["findings"]
    assert (finding["severity"], finding["evidence"][0]["line"], finding["verified"]) == ("blocking", 4, True)
    assert len(turns(talk, "review")) == 1


def test_empty_lists_may_be_left_out(project):
    talk = play(project, "council", critique={"answer": "It is sound.", "counter_case": "None that I know."})
    assert (len(turns(talk, "critique")), talk.result["status"]) == (3, "complete")


@pytest.mark.parametrize("reply", [{}, {"answer": "No.", "issues": [BLOCKER]}, {"blocked": "no"}, SOUND[:-30]])
def test_findings_that_may_stand_elsewhere_are_never_taken_for_none(project, reply):
    assert verdict(reviewing(project, reply)) == (None, False)


def test_rulings_are_known_however_their_ids_and_words_are_spelt(project):
    refute = {"refutations": {"f1": {"verdict": "Refuted", "argument": "It restarts.", "evidence": ACCEPTED}}}
    talk = reviewing(project, opinion(BLOCKER), refute=refute)
    assert (dispositions(talk), len(turns(talk, "refute"))) == ({"F1": "refuted"}, 1)


@pytest.mark.parametrize(
    "second", [opinion(), opinion(SMALL), "I withdraw it.", {"blocked": "I cannot find it."}, DIES]
)
def test_a_blocker_that_a_repair_leaves_out_is_kept_as_unverified(project, second):
    talk = reviewing(project, opinion({**BLOCKER, "evidence": INVENTED}), second)
    assert (dispositions(talk)["F1"], talk.result["findings"][0]["blocking"]) == ("unverified", True)
    assert not talk.result["clear"]


def test_a_repair_cannot_lower_a_severity_without_a_checked_quote(project):
    invented = {**BLOCKER, "evidence": INVENTED}
    talk = reviewing(project, opinion(invented), opinion({**invented, "severity": "advisory"}))
    assert titles(talk) == {BLOCKER["title"]: ("blocking", False)}


@pytest.mark.parametrize("second", [[SMALL], [BLOCKER, SMALL]], ids=["only the item", "all of it"])
def test_only_the_faulty_item_goes_back(project, second):
    talk = reviewing(project, opinion(BLOCKER, {**SMALL, "failure": None}), {"findings": second})
    request = turns(talk, "review")[1].partition("The report was not accepted")[2]
    assert (SMALL["title"] in request, BLOCKER["title"] in request) == (True, False)
    assert titles(talk) == {BLOCKER["title"]: ("blocking", True), SMALL["title"]: ("advisory", True)}


@pytest.mark.parametrize(
    ("faulty", "kept"),
    [
        ({**SMALL, "evidence": None}, {SMALL["title"]: ("advisory", False)}),
        ({**SMALL, "severity": "meh"}, {SMALL["title"]: ("unrated", False)}),
        ("It also leaks.", {"It also leaks.": ("unrated", False)}),
    ],
)
def test_an_item_that_is_never_mended_costs_no_other_and_is_kept_itself(project, faulty, kept):
    talk = reviewing(project, opinion(BLOCKER, faulty))
    assert (talk.result["status"], titles(talk)) == ("complete", {BLOCKER["title"]: ("blocking", True), **kept})


def test_a_repair_of_one_ruling_keeps_the_others(project):
    refuted = {"verdict": "refuted", "argument": "It restarts.", "evidence": ACCEPTED}
    refute = (rows("refutations", F1=refuted, F2={"verdict": "perhaps"}), rows("refutations", F2=refuted))
    talk = reviewing(project, opinion(BLOCKER, {**SMALL, "severity": "material"}), refute=refute)
    assert dispositions(talk) == {"F1": "refuted", "F2": "refuted"}


@pytest.mark.parametrize(
    "evidence",
    [
        {"source": "calc.py", "quote": "if limit: return"},
        {"source": "calc.py:2", "quote": "if limit: return"},
        {"source": "https://example.com/manual", "quote": "It cannot happen."},
        {"source": "a calculation", "quote": "2 kB a day"},
        [ACCEPTED, INVENTED],
    ],
    ids=range(5),
)
def test_only_words_that_the_referee_found_can_refute(project, evidence):
    refute = for_each("refutations", verdict="refuted", argument="It is guarded.", evidence=evidence)
    talk = reviewing(project, opinion(BLOCKER), refute=refute)
    assert (dispositions(talk), verdict(talk)) == ({"F1": "standing"}, ("blocked", False))
