import re

import pytest

from tests.support.conversation import Conversation
from tests.support.protocols import calls, play, refusal, shown, turns, verdict
from tests.support.scripts import command_for, for_each, script_for

QUESTION = {"question": "Where should sessions live?", "criteria": ["Cost"]}
USUAL = script_for("cross-critique").replies
REPLACED = "could not be resumed. A replacement was given its earlier work: lower fidelity."


def cross(project, line=None, **replies):
    return play(project, "cross-critique", line, **replies)


def supplying(*agents, independent=True):
    proposals = [
        {"recommendation": f"Idea {number}.", "reasoning": "It is cheap.", "agent": agent}
        for number, agent in enumerate(agents, 1)
    ]
    return {**QUESTION, "proposals": proposals, "independent": independent}


def replaced(talk):
    return sum(note.endswith(REPLACED) for note in talk.result["notes"])


def thin(turn):
    return USUAL["critique"](turn) | for_each("rivals", "label", pros=[], cons=["Bad."])(turn)


def test_three_blind_authors_are_resumed_with_only_the_others_proposals(project):
    talk = cross(project)
    seats = ["author-1", "author-2", "author-3"]
    assert (verdict(talk), len(talk.agents), replaced(talk)) == (("converged", True), 3, 0)
    assert sorted(calls(talk)) == [f"critique/{seat}+" for seat in seats] + [f"propose/{seat}" for seat in seats]
    stances = [re.findall("map|disk|cookie", brief) for brief in talk.briefs_for("propose")]
    assert stances == [["map"], ["disk"], ["cookie"]]
    for brief in talk.briefs_for("critique"):
        own = re.search(r"critique/(author-\d)", brief)[1]
        assert sorted(re.findall(r"Idea of (author-\d)", brief)) == [seat for seat in seats if seat != own]
        assert not re.search("map|disk|cookie", brief)


def test_labels_are_dealt_at_random(project):
    triage = {"disagreement": "none", "reason": "Alike."}
    firsts = (shown(cross(project, triage=triage), "Options")[0][1] for _ in range(30))
    assert any(first != "Idea of author-1." for first in firsts)


def test_proposals_from_files_get_flagged_replacements(repo, project):
    repo.write({"a.md": "Idea 1.", "b.md": "Idea 2."})
    talk = cross(project, "/cross-critique a.md b.md", frame=supplying(None, None))
    assert (verdict(talk), calls(talk), replaced(talk)) == (
        ("converged", True),
        ["critique/author-1", "critique/author-2"],
        2,
    )
    for brief in talk.briefs:
        own, _, rivals = brief.partition("## Earlier in this seat you wrote")[2].partition("## Rivals")
        assert sorted(re.findall(r"Idea \d", own)[:1] + re.findall(r"Idea \d", rivals)) == ["Idea 1", "Idea 2"]


def test_subagents_of_the_conversation_are_resumed_and_one_that_is_gone_is_replaced(project):
    talk = Conversation(project, script_for("cross-critique", frame=supplying("a1", "a2", "gone")))
    talk.agents = {"a1": "", "a2": ""}
    talk.run("/cross-critique")
    assert (verdict(talk), len(talk.agents), replaced(talk)) == (("converged", True), 3, 1)
    assert sorted(re.findall(r"Idea \d", talk.agents["a1"])) == ["Idea 2", "Idea 3"]


def test_an_author_cannot_be_everyone(project):
    talk = cross(project, frame=(supplying("*", None), supplying(None, None)))
    assert "proposals[0].agent must be a name" in turns(talk, "frame")[1]


@pytest.mark.parametrize(("earlier", "resumed"), [("devils-advocate", 3), ("cross-critique", 0)])
def test_an_earlier_runs_authors_are_resumed_unless_they_have_seen_each_others_work(project, earlier, resumed):
    def frame(turn):
        return supplying(*(re.findall(r'"agent": "(\w+)"', turn.text) or [None] * 3))

    talk = play(project, earlier)
    talk.script = script_for("cross-critique", frame=frame)
    talk.run(f"/cross-critique --run {talk.result['run']}")
    assert (sum(call.endswith("+") for call in calls(talk)), replaced(talk)) == (resumed, 3 - resumed)


def test_an_earlier_run_needs_a_round_of_independent_reports(project):
    run = play(project, "second-opinion").result["run"]
    assert "has no round of independent reports" in refusal(project, f"/cross-critique --run {run}")


@pytest.mark.parametrize("frame", [QUESTION, supplying(None), supplying(None, None, independent=False)])
def test_without_two_independent_proposals_it_is_refused(project, frame):
    talk = cross(project, frame=frame)
    assert (verdict(talk), calls(talk)) == (("refused", False), [])
    assert talk.result["headline"].endswith("Run a fresh first round.")


@pytest.mark.parametrize(
    ("disagreement", "expected", "said"),
    [("none", ("not-needed", True), "Measure it."), ("checkable-fact", ("unresolved", False), "To check: Measure it.")],
)
def test_with_nothing_to_argue_there_is_no_second_round(project, disagreement, expected, said):
    talk = cross(project, triage={"disagreement": disagreement, "reason": "Measure it."})
    assert (verdict(talk), turns(talk, "critique"), shown(talk)) == (expected, [], [said])


@pytest.mark.parametrize("mends", [True, False])
def test_a_thin_reply_gets_one_follow_up_and_then_its_gap_is_named(project, mends):
    talk = cross(project, critique__author_2=thin, follow_up=USUAL["critique"] if mends else thin)
    assert (calls(talk)[6:], talk.result["status"]) == (["follow-up/author-2+"], "complete")
    (label,) = (row[0] for row in shown(talk, "Options") if row[1] == "Idea of author-2.")
    gap = f"Non-convergent after one follow-up, so their critique has gaps: {label}."
    assert shown(talk)[1:] == ([] if mends else [gap])


def test_a_ranking_must_hold_every_proposal(project):
    partial = (lambda turn: USUAL["critique"](turn) | {"ranking": ["A"]}, USUAL["critique"])
    assert "The ranking must hold every label once." in turns(cross(project, critique=partial), "critique")[1]


@pytest.mark.parametrize(
    ("disputed", "decisive", "outcome"),
    [(["Cost."], "", "unresolved"), ([], "A", "unresolved"), ([], "B", "converged")],
)
def test_a_dispute_or_a_decisive_objection_to_the_winner_is_unresolved(project, disputed, decisive, outcome):
    objections = [{"label": label, "objection": "Slow.", "decisive": label == decisive} for label in "ABC"]
    talk = cross(
        project, synthesis=lambda turn: USUAL["synthesis"](turn) | {"objections": objections, "disputed": disputed}
    )
    assert verdict(talk) == (outcome, outcome == "converged")


def test_the_result_leads_with_the_recommendation(project):
    talk = cross(
        project,
        command_for("cross-critique"),
        critique__author_1=lambda turn: USUAL["critique"](turn) | {"changed": True, "why": "Disks are cheap."},
        synthesis=lambda turn: USUAL["synthesis"](turn) | {"unknown": ["Traffic."]},
    )
    headings = [
        None,
        "Who changed their mind",
        "Options",
        "The winner against the criteria",
        "Still disputed or unknown",
    ]
    assert [each["heading"] for each in talk.result["sections"]] == headings
    assert shown(talk) == ["Recommendation (A, high confidence): Take A."]
    assert [line[3:] for line in shown(talk, "Who changed their mind")] == ["Disks are cheap."]
