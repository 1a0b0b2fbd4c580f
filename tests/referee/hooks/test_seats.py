"""A seat is held in from its first call to its last, and no further than it must be."""

import json
import os
import time
from pathlib import Path

import pytest

from rebut_referee.store.sessions import Session
from tests.support.conversation import Conversation
from tests.support.obedient import CALL
from tests.support.scripts import PLAN_PATH, make_project, script_for

DEBATE = f"/debate {PLAN_PATH} | security"
UNWANTED = "[rebut] This seat's work is no longer wanted. End your turn now."


def seated(project):
    talk = Conversation(project, script_for("debate"))
    talk.type(DEBATE)
    talk.obey()
    return talk


def reads(talk, agent):
    return talk.seat_calls(agent, "Read", file_path="calc.py").reason


def is_open(talk):
    return Session(talk.session, talk.layout).open_run() is not None


def pass_the_deadline(monkeypatch):
    later = time.time() + 31 * 60
    monkeypatch.setattr(time, "time", lambda: later)


@pytest.mark.parametrize("ending", ["cancel", "deadline"])
def test_a_seat_still_at_work_after_the_end_is_denied_its_tools_until_it_stops(project, monkeypatch, ending):
    talk = seated(project)
    if ending == "cancel":
        talk.type("/rebut cancel")
    else:
        pass_the_deadline(monkeypatch)
    talk.stop()
    talk.stop()
    assert [reads(talk, agent) for agent in talk.working] == [UNWANTED] * 2
    assert reads(talk, "an-agent-of-the-users") == ""
    assert talk.report(talk.working[0], {"critiques": []}).raw == {}
    assert talk.result["missing"] == ["adversary", "lens"]
    talk.working.clear()
    assert (talk.stop().raw, is_open(talk)) == ({}, False)


def test_a_seat_that_was_replaced_cannot_work_beside_its_successor(project, monkeypatch):
    talk = seated(project)
    pass_the_deadline(monkeypatch)
    talk.stop()
    talk.unread = ""
    talk.type("/rebut resume")
    talk.obey()
    assert [reads(talk, agent) for agent in talk.working] == [UNWANTED, UNWANTED, "", ""]


@pytest.fixture
def launching(project, monkeypatch):
    """The lead's call for the adversary has not returned. launching(**record) is an agent with no transcript yet."""
    monkeypatch.setenv("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS", "1")
    monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", "cli")
    talk = Conversation(project)
    order = json.loads(CALL.search(talk.type(DEBATE).context)[2])
    talk.fire("PreToolUse", tool_name="Agent", tool_input=order, tool_use_id="one")
    folder = Path(talk.transcript.removesuffix(".jsonl"), "subagents")
    folder.mkdir(parents=True)

    def launch(**record):
        (folder / "agent-new.meta.json").write_text(json.dumps(record))
        return talk

    return launch


@pytest.mark.parametrize(("kind", "decision"), [("rebut:devils-advocate", "deny"), ("the-users-own", None)])
def test_a_teammate_is_known_by_its_launch_record_before_its_transcript_is_written(launching, kind, decision):
    talk = launching(teamName="t", name="adversary", description="debate: adversary", customAgentType=kind)
    assert talk.seat_calls("new", "SendMessage", to="lens", message="Go easy.").decision == decision


def test_a_seat_whose_first_call_comes_after_the_end_is_denied_too(launching, monkeypatch):
    talk = launching(toolUseId="one")
    pass_the_deadline(monkeypatch)
    assert reads(talk, "new") == UNWANTED
    assert talk.report("new", {"critiques": []}).raw == {}
    assert talk.result["headline"].startswith("incomplete: the deadline")


def searches(talk, *paths):
    return [talk.seat_calls(talk.working[0], "Grep", pattern="x", path=str(path)).decision for path in paths]


def test_in_the_home_folder_a_seat_searches_any_folder_that_holds_no_records(home):
    talk = seated(make_project(home).root)
    assert searches(talk, "docs", home / "openspec", ".", ".local", ".claude") == [None, None, "deny", "deny", "deny"]
    assert talk.seat_calls(talk.working[0], "Glob", pattern="docs/**/*.md").decision is None


def test_a_project_inside_the_state_folder_can_be_searched_and_the_logs_cannot(project, monkeypatch):
    monkeypatch.setenv("REBUT_STATE_DIR", str(project.parent))
    assert searches(seated(project), ".", "docs", "..", "../projects") == [None, None, "deny", "deny"]


def test_a_project_in_claude_codes_temporary_folder_can_be_searched_and_its_neighbours_cannot(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    project = make_project(tmp_path / f"claude-{os.getuid()}" / "scratch").root
    assert searches(seated(project), ".", "docs", "..", "../other") == [None, None, "deny", "deny"]
