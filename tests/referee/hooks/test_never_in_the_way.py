"""Whatever goes wrong on our side, the user's own work goes on, and a run says why it ended."""

import errno
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rebut.projects import read_result
from rebut_referee.core.result import result_of
from rebut_referee.hooks.main import respond
from rebut_referee.store.folders import find_run, run_folders, state_folder
from rebut_referee.store.log import read_ledger
from tests.support.conversation import Conversation
from tests.support.obedient import CALL
from tests.support.scripts import CASE, PLAN, PLAN_PATH, critique, opinion, script_for
from tests.support.shared import ROOT

DEBATE = f"/debate {PLAN_PATH} | security"


@pytest.fixture
def started(project):
    conversation = Conversation(project, script_for("debate"))
    conversation.type(DEBATE)
    conversation.obey()
    return conversation


def log_of(project):
    return Path(find_run(str(project)), "log.jsonl")


@pytest.mark.parametrize("raw", [b"", b"null", b"[1]", b"{", b"\xff", b"{}", b'{"session_id": "../x"}'])
def test_an_event_that_makes_no_sense_gets_no_reply(raw):
    assert respond(raw, str(ROOT / "hooks"), "plugin") == {}


def test_a_damaged_log_ends_the_run_and_says_so(started, project):
    lines = log_of(project).read_bytes().split(b"\n")
    log_of(project).write_bytes(b"\n".join([lines[0], b"\0\0\0", *lines[2:]]))
    assert "incomplete: its log is damaged at line 2" in started.stop().notice
    assert started.stop().raw == {}


def test_a_log_that_is_gone_blocks_nothing(started, project):
    log_of(project).unlink()
    reply = started.fire("PreToolUse", tool_name="Bash", tool_input={"command": "ls"})
    assert reply.decision is None
    assert "This is not a pass" in reply.notice
    assert started.stop().raw == {}


@pytest.mark.parametrize(("code", "cause"), [(errno.ENOSPC, "the disk is full"), (errno.EROFS, "Read-only file")])
def test_a_disk_that_takes_nothing_ends_the_run_and_says_so(started, project, monkeypatch, code, cause):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "pwrite", refuse)
    reply = started.report(started.working[0], {"critiques": [critique()]})
    assert reply.decision is None
    assert cause in reply.notice
    assert "The map grows without bound" in reply.notice
    assert started.stop().raw == {}
    assert (project / PLAN_PATH).read_text() == PLAN


def test_a_state_folder_that_cannot_be_made_starts_nothing(project, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("REBUT_STATE_DIR", str(tmp_path / "file" / "state"))
    reply = Conversation(project).type(DEBATE)
    assert "the referee cannot go on" in reply.notice
    assert not CALL.search(reply.context)


def test_reminders_end_even_though_a_stop_hook_is_active(project):
    conversation = Conversation(project)
    conversation.type(DEBATE)
    pushed = [bool(conversation.fire("Stop", stop_hook_active=True, background_tasks=[]).context) for _ in range(7)]
    assert pushed == [True] * 4 + [False] * 3


def test_the_lead_is_left_alone_while_its_seats_work(started):
    assert started.stop().context == ""


def test_a_user_who_asks_something_else_is_not_dragged_back_until_they_resume(started):
    assert "/rebut resume goes on" in started.type("What time is it?").notice
    started.unread = ""
    assert started.play()["status"] == "running"
    assert len(started.briefs) == 2
    assert started.run("/rebut resume")["outcome"] == "proceed"
    assert len(started.briefs) == 6


def test_a_passed_deadline_ends_the_run_with_its_findings_and_a_resume_starts_the_clock_again(
    started, project, monkeypatch
):
    started.play(until="debate: defender")
    later = time.time() + 31 * 60
    monkeypatch.setattr(time, "time", lambda: later)
    result = started.play()
    assert result["headline"].startswith("incomplete: the deadline of 30 minutes passed")
    assert [(each["id"], each["disposition"]) for each in result["findings"]][:2] == [("C1", "open"), ("C2", "open")]
    assert (project / PLAN_PATH).read_text() == PLAN
    assert started.run("/rebut resume")["outcome"] == "proceed"
    assert len(started.briefs_for("attack")) == 1


def test_an_abandoned_run_is_shown_as_incomplete_after_its_deadline(started, project, monkeypatch):
    later = time.time() + 31 * 60
    monkeypatch.setattr(time, "time", lambda: later)
    assert read_result(find_run(str(project)))["headline"].startswith("incomplete: its deadline passed")


def test_a_cancelled_run_is_not_clear_and_cannot_go_on(started):
    started.type("/rebut cancel")
    assert (started.result["status"], started.result["clear"]) == ("cancelled", False)
    assert "cannot go on" in json.dumps(started.type("/rebut resume").raw)


def test_a_conversation_has_one_run_open_at_a_time(started):
    assert "a debate run is still open in this conversation" in json.dumps(started.type(DEBATE).raw)


def test_two_conversations_in_one_project_have_separate_runs(started, project):
    other = Conversation(project, script_for("second-opinion"))
    assert other.run(f"/second-opinion {PLAN_PATH}")["outcome"] == "concerns"
    started.play()
    outcomes = [result_of(read_ledger(folder))["outcome"] for folder in run_folders(str(project))]
    assert outcomes == ["concerns", "proceed"]


def test_twenty_hooks_at_once_lose_no_event_and_count_none_twice(project):
    dimensions = ["fidelity", "domain", "failure", "proof", "alternatives"]
    seating = [{"name": name, "owns": [name], "question": "Is it sound?"} for name in dimensions]
    conversation = Conversation(project, script_for("council", case={**CASE, "seating": seating}))
    conversation.type(f"/council {PLAN_PATH}")
    conversation.obey()
    conversation.obey()

    def report(agent):
        event = {"session_id": conversation.session, "hook_event_name": "SubagentStop", "agent_id": agent}
        event |= {"agent_type": "seat", "last_assistant_message": json.dumps(opinion())}
        command = [sys.executable, ROOT / "hooks/referee.py", state_folder()]
        return subprocess.run(command, input=json.dumps(event).encode(), capture_output=True, check=True).stdout

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(report, conversation.working * 4)) == [b""] * 20
    events = [json.loads(line) for line in log_of(project).read_bytes().splitlines()]
    finished = [event["task"] for event in events if event["event"] == "finished" and "critique" in event["task"]]
    assert sorted(finished) == sorted(f"critique/{name}" for name in dimensions)


def test_state_is_private_and_old_runs_are_pruned(started, project):
    old = log_of(project)
    assert (os.stat(state_folder()).st_mode & 0o777, old.stat().st_mode & 0o777) == (0o700, 0o600)
    os.utime(old, (0, time.time() - 31 * 86400))
    Conversation(project).type(DEBATE)
    assert not old.parent.exists()
    assert len(run_folders(str(project))) == 1
