import json

import pytest
import yaml

from rebut.shipped import SPECS
from rebut_referee.journal.doctor import Checkup
from tests.support.builds import DONE, dev_loop, verifying
from tests.support.conversation import DIES, Conversation
from tests.support.protocols import play
from tests.support.scripts import CHANGE, PATCH, debate, for_each, script_for

VOCABULARY = yaml.safe_load((SPECS / "journal.yaml").read_bytes())


def journal(project):
    """Each entry's event and what it is about, from a journal in which doctor finds nothing."""
    lines = (project / CHANGE / "journal.jsonl").read_bytes().splitlines()
    assert Checkup(VOCABULARY, lines).problems == []
    shown = ("event", "ref", "kind", "note")
    return [" ".join(entry[name] for name in shown if name in entry) for entry in map(json.loads, lines)]


def test_a_review_of_a_change_journals_its_agents_and_its_report(project):
    play(project, "battle-test")
    agents = ["agent.spawned devils-advocate", "agent.spawned proponent"]
    assert journal(project) == ["turn.start", *agents, "artifact.added battle-test.md", "turn.end"]


def test_patches_that_are_applied_later_are_journalled_then(project):
    defend = for_each("responses", verdict="concede-patch", argument="True.", patch=PATCH)
    play(project, "battle-test", defend=defend).type("/rebut apply")
    assert journal(project)[-2:] == ["turn.end", "artifact.revised proposal.md"]


def test_a_debate_on_a_document_of_a_change_journals_its_edit(project):
    play(project, "debate", f"/debate {CHANGE}/proposal.md", **debate(f"{CHANGE}/proposal.md"))
    assert journal(project)[-2:] == ["artifact.revised proposal.md", "turn.end"]


def test_a_run_that_fails_or_is_cancelled_ends_its_turn(project):
    play(project, "battle-test", attack=DIES)
    talk = Conversation(project, script_for("battle-test"))
    talk.type("/battle-test add-cache")
    talk.type("/rebut cancel")
    assert [entry for entry in journal(project) if "spawned" not in entry] == ["turn.start", "turn.end"] * 2


def test_a_resumed_run_is_still_one_turn(project):
    talk = Conversation(project, script_for("battle-test"))
    talk.type("/battle-test add-cache")
    for _ in range(2):
        talk.type("Wait a moment.")
        talk.unread = ""
        talk.type("/rebut resume")
    assert talk.play()["status"] == "complete"
    assert [entry for entry in journal(project) if "turn" in entry] == ["turn.start", "turn.end"]


def test_a_run_that_is_taken_up_after_its_end_is_a_second_turn(project):
    talk = Conversation(project, script_for("battle-test"))
    talk.type("/battle-test add-cache")
    while talk.result["status"] == "running":
        talk.stop()
    talk.unread = ""
    talk.type("/rebut resume")
    assert talk.play()["status"] == "complete"
    assert [entry for entry in journal(project) if "turn" in entry] == ["turn.start", "turn.end"] * 2


@pytest.mark.parametrize(
    ("replies", "ending"),
    [
        ({}, ["verifier.result 1.1 pass", "task.complete 1.1", "artifact.revised tasks.md"]),
        ({"verify": verifying("concerns", "Long. " * 99)}, ["verifier.result 1.1 concerns"]),
        ({"verify": verifying("fail", "No.")}, ["verifier.result 1.1 fail", "task.blocked 1.1"]),
        ({"implement": DONE}, ["task.blocked 1.1"]),
    ],
)
def test_work_on_a_task_is_journalled(repo, project, replies, ending):
    dev_loop(repo, **replies).play()
    agents = ["agent.spawned verifier", "agent.spawned implementer"]
    assert journal(project) == ["turn.start", "task.start 1.1", *agents, *ending, "turn.end"]
