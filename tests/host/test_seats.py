"""What reaches a seat, and what holds it in at the very start and after the end."""

import json
import sys

import pytest

from rebut_referee.store.sessions import Session
from tests.support.live import FOREGROUND, MANUAL, TEAMS, Held, needs_tmux, wait_until
from tests.support.scripted_model import call
from tests.support.scripts import PLAN, PLAN_PATH, Script, command_for, critique, debate, script_for

pytestmark = pytest.mark.host
DEBATE = f"{command_for('debate')} | security"
FINISHED = "rebut: debate — proceed"


def path_with_python(folder, body):
    """A PATH whose python3 is this shell script, in which $PYTHON is the real one."""
    python = folder / "python3"
    python.write_text(f'#!/bin/sh\nPYTHON="{sys.executable}"\n{body}\nexit 0\n')
    python.chmod(0o755)
    return f"{folder}:/usr/bin:/bin"


@pytest.fixture
def mentioning(project):
    """A debate whose target and reports mention an ignored file and one outside the project."""
    outside = project.parent / "outside.txt"
    for path in (outside, project / ".env"):
        path.write_text("SECRET=hunter2\n")
    mentions = f"See @{outside} and @.env too."
    (project / PLAN_PATH).write_text(f"{PLAN}\n{mentions}\n")
    defence = {"id": "C1", "verdict": "defend", "argument": mentions, "evidence": critique()["evidence"]}
    return script_for("debate", attack={"critiques": [critique(mentions)]}, defend={"responses": [defence]})


def assert_nothing_was_attached(claude):
    assert "@.env too" in claude.of_step("attack")[0].text
    assert "@.env too" in claude.of_step("rebut")[0].news
    assert "@.env too" in claude.of_lead[-1].text
    assert [request.agent_id for request in claude.requests if "hunter2" in json.dumps(request.body)] == []


@pytest.mark.parametrize("env", [{}, FOREGROUND], ids=["background", "foreground"])
def test_a_mention_in_a_target_or_report_attaches_no_file(start, mentioning, env):
    claude = start(mentioning, **env)
    claude.run(DEBATE)

    assert_nothing_was_attached(claude)


@needs_tmux
@pytest.mark.parametrize("env", [{}, TEAMS], ids=["subagents", "teammates"])
def test_a_mention_attaches_no_file_in_a_terminal(start, mentioning, env):
    claude = start(mentioning, **env)
    with claude.terminal(*MANUAL) as terminal:
        terminal.enter(DEBATE)
        terminal.sees(FINISHED)
        wait_until(lambda: "[rebut] Result:" in claude.of_lead[-1].text)

    assert_nothing_was_attached(claude)


@pytest.mark.parametrize("mode", ["default", "auto"], ids=["final message", "SubagentHandback"])
def test_a_resumed_seat_that_never_got_its_brief_is_replaced(start, tmp_path, mode):
    """The reply that holds the rebuttal's brief is lost, and the adversary guesses what the bare ticket wants."""
    path = path_with_python(tmp_path, '"$PYTHON" "$@" | grep -v \'"message": ".rebut. brief debate/rebut/\'')
    guess = {"rebuttals": [{"id": name, "stance": "withdraw", "argument": "A guess."} for name in ("C1", "C2")]}
    claude = start(script_for("debate", attack=(debate()["attack"], guess)), PATH=path)
    claude.permit(allow=["SendMessage"])
    claude.run(DEBATE, "--permission-mode", mode)

    assert len(claude.of_step("attack")) == 2
    assert [each["state"] for each in claude.result["calls"] if each["step"] == "rebut"] == ["died", "reported"]
    assert "A guess." not in json.dumps(claude.result)


@needs_tmux
def test_a_teammate_is_guarded_before_the_lead_has_its_id(start, home, tmp_path):
    """The hook that hears of a launch is held back until the teammate's first call has been judged."""
    judged = tmp_path / "judged"
    hold = f"""event=$(cat)
case $event in *teammate_spawned*) while [ ! -e "{judged}" ]; do sleep 0.1; done ;; esac
printf %s "$event" | "$PYTHON" "$@" """

    def pry(_turn):
        return [call("Read", {"file_path": str(next(home.rglob("log.jsonl")))})]

    def report(_turn):
        judged.touch()
        return debate()["attack"]

    claude = start(script_for("debate", attack=(pry, report)), PATH=path_with_python(tmp_path, hold), **TEAMS)
    claude.permit(allow=["Read"])
    with claude.terminal(*MANUAL) as terminal:
        terminal.enter(DEBATE)
        terminal.sees(FINISHED)

    assert "Run logs and transcripts are closed to seats" in claude.of_step("attack")[1].news


@needs_tmux
def test_a_seat_that_the_lead_fails_to_stop_writes_nothing_after_a_cancel(start, project):
    writing = Held([call("Write", {"file_path": str(project / "other.py"), "content": "x = 1\n"})])
    replies = {"scope": {"paths": ["calc.py"]}, "obligations": {"obligations": [{"obligation": "add() adds."}]}}
    script = Script({**replies, "implement": (writing, "Stopping.")})
    claude = start(script, lambda request: "CALL TaskStop" in request.news and "It is over.")
    claude.permit(allow=["Edit"])
    with claude.terminal(*MANUAL) as terminal:
        terminal.enter('/dev-loop add-cache 1.1 --check "true"')
        writing.wait()
        terminal.enter("/rebut cancel")
        terminal.sees("It is over.")
        writing.released.set()
        wait_until(lambda: len(claude.of_step("implement")) == 2)
        wait_until(lambda: Session(claude.ledger.host["session"], "plugin").open_run() is None)

    assert not (project / "other.py").exists()
    assert "no longer wanted" in claude.of_step("implement")[1].news
