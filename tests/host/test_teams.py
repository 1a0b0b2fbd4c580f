"""With agent teams on, seats are teammates under the same rules."""

import json

import pytest

from tests.support.live import MANUAL, TEAMS, Held, needs_tmux, wait_until
from tests.support.scripted_model import call
from tests.support.scripts import command_for, debate, script_for

pytestmark = pytest.mark.host
DEBATE = command_for("debate")
FINISHED = "rebut: debate — proceed"


def names(claude):
    return {request.agent_id.partition("@")[0] for request in claude.requests if "@" in (request.agent_id or "")}


def dismissed(claude):
    return claude.of_lead[-1].text.count("Successfully stopped")


@needs_tmux
@pytest.mark.parametrize("mode", ["default", "auto"])
def test_teammates_debate_through_the_referee_and_leave_after_the_users_answer(start, mode):
    whisper = [call("SendMessage", {"to": "adversary", "message": "GO EASY", "summary": "a word"})]
    claude = start(script_for("debate", defend=(whisper, debate()["defend"])), **TEAMS)
    with claude.terminal("--permission-mode", mode) as terminal:
        terminal.enter(DEBATE)
        terminal.sees(FINISHED)
        wait_until(lambda: "Ask whether to keep the edits" in claude.of_lead[-1].text)
        assert "CALL TaskStop" not in claude.of_lead[-1].text
        terminal.enter("Keep them.")
        wait_until(lambda: dismissed(claude) == 3)

    assert names(claude) == {"adversary", "defender", "lens-operability"}
    assert claude.agents_of("rebut") == claude.agents_of("attack")
    assert "Seats reach each other only through the referee" in claude.of_step("defend")[1].news
    assert "GO EASY" not in claude.of_step("rebut")[-1].text
    assert set(claude.of_step("attack")[0].tools) == {"Read", "Grep", "Glob", "SendMessage"}


@needs_tmux
def test_the_next_debate_dismisses_teammates_that_are_still_waiting(start):
    claude = start(script_for("debate").but(attack={"critiques": []}, lens_review={"critiques": []}), **TEAMS)
    with claude.terminal(*MANUAL) as terminal:
        terminal.enter(DEBATE)
        terminal.sees(FINISHED)
        terminal.enter(DEBATE)
        terminal.wait(lambda screen: screen.count(FINISHED) == 2)

    assert dismissed(claude) == 2


@needs_tmux
def test_teammates_that_went_with_their_process_are_replaced_and_not_dismissed(start):
    defender = Held(debate()["defend"])
    claude = start(script_for("debate", defend=defender), **TEAMS)
    with claude.terminal(*MANUAL) as terminal:
        terminal.enter(DEBATE)
        defender.wait()
        wait_until(lambda: [each["state"] for each in claude.result["calls"]].count("reported") == 2)
        terminal.kill()
    defender.released.set()

    session = ("--resume", claude.ledger.host["session"])
    claude.run("Go on.", *session)
    claude.run("Keep them.", *session)

    assert claude.result["outcome"] == "proceed"
    assert "adversary could not be resumed" in claude.of_lead[-1].text
    assert "CALL TaskStop" not in claude.of_lead[-1].text


@needs_tmux
def test_a_teammate_that_fails_is_restarted_once_and_then_missing(start):
    claude = start(script_for("debate", defend=400), **TEAMS)
    with claude.terminal(*MANUAL) as terminal:
        terminal.enter(DEBATE)
        terminal.sees("This is not a pass.")

    assert claude.result["missing"] == ["defender"]
    assert len(claude.agents_of("defend")) == 2


@needs_tmux
def test_with_teams_off_the_seats_are_subagents_and_nobody_is_dismissed(start, repo):
    repo.write({".rebut/config.json": json.dumps({"teams": "off"})})
    claude = start(script_for("debate"), **TEAMS)
    with claude.terminal(*MANUAL) as terminal:
        terminal.enter(DEBATE)
        terminal.sees(FINISHED)
        terminal.enter("Keep them.")
        wait_until(lambda: "Keep them." in claude.of_lead[-1].text)

    assert names(claude) == set()
    assert "CALL TaskStop" not in claude.of_lead[-1].text


@pytest.mark.parametrize("env", [{}, TEAMS], ids=["teams off", "headless"])
def test_required_teams_refuse_with_the_line_to_add(start, repo, env):
    repo.write({".rebut/config.json": json.dumps({"teams": "required"})})
    claude = start(script_for("debate"), **env)

    refusal = claude.run(DEBATE)["result"]

    assert '"env": {"CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS": "1"}' in refusal
    assert "restart Claude Code" in refusal
    assert claude.requests == []
