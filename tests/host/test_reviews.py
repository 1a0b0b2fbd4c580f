"""Every review, and the ways to start one."""

import json
import re

import pytest

from tests.support.live import needs_tmux
from tests.support.scripted_model import call
from tests.support.scripts import OUTCOMES, PLAN, PLAN_PATH, PROPOSAL, REVIEWS, command_for, quote, script_for

pytestmark = pytest.mark.host


def choosing_the_skill(request):
    return "Is my plan good?" in request.news and [call("Skill", {"skill": "rebut:auto-review", "args": PLAN_PATH})]


@pytest.mark.parametrize("protocol", REVIEWS)
@pytest.mark.smoke
def test_a_review_runs_to_its_end_headless(start, protocol):
    claude = start(script_for(protocol))

    assert claude.run(command_for(protocol))["permission_denials"] == []
    assert claude.result["outcome"] == OUTCOMES[protocol]
    assert "could not be resumed" not in claude.of_lead[-1].text


@needs_tmux
@pytest.mark.parametrize("protocol", REVIEWS)
def test_a_review_runs_to_its_end_in_a_terminal_with_no_key_pressed(start, protocol):
    claude = start(script_for(protocol))
    with claude.terminal() as terminal:
        terminal.make_tall()
        terminal.enter(command_for(protocol))
        screen = terminal.sees(f"rebut: {protocol} — {OUTCOMES[protocol]}")

    assert re.search(rf"rebut: {protocol} of .*: at most \d+ calls", screen)
    assert f"{claude.result['calls'][0]['seat']} reported" in screen


def test_auto_review_takes_the_plan_of_plan_mode(start, home):
    def write_the_plan(request):
        if "Plan a cache." in request.news:
            path = re.search(r"/\S+/plans/[\w-]+\.md", request.text)[0]
            return [call("Write", {"file_path": path, "content": PLAN})]
        return None

    advice = {"proposals": [{**PROPOSAL, "evidence": quote(path="target")}]}
    claude = start(script_for("auto-review", critique__advocate=advice), write_the_plan)
    session = claude.run("Plan a cache.", "--permission-mode", "plan")["session_id"]

    claude.run("/auto-review", "--permission-mode", "plan", "--resume", session)

    assert claude.result["outcome"] == "human-review"
    assert claude.result["calls"][0]["repairs"] == 0
    assert "1.2 Expire entries" in next((home / ".claude/plans").glob("*.md")).read_text()


@needs_tmux
def test_a_start_by_the_model_asks_first_shows_the_ceiling_and_only_proposes(start, project):
    claude = start(script_for("auto-review"), choosing_the_skill)
    with claude.terminal() as terminal:
        terminal.enter("Is my plan good?")
        screen = terminal.sees("Do you want to proceed?")
        assert re.search(r"rebut would run auto-review of \S+: at most \d+ calls", screen)
        assert claude.ledger is None
        terminal.choose_first()
        terminal.sees("rebut: auto-review — human-review")

    assert [(edit["state"], edit["why"]) for edit in claude.result["edits"]] == [
        ("kept", "the model started this run, not the user")
    ]
    assert (project / PLAN_PATH).read_text() == PLAN


@pytest.mark.parametrize(
    ("setting", "reason"), [("ask", "rebut would run auto-review"), ("off", '"auto_start" is "off"')]
)
def test_the_model_starts_nothing_unless_a_user_agrees(start, repo, setting, reason):
    repo.write({".rebut/config.json": json.dumps({"auto_start": setting})})
    claude = start(script_for("auto-review"), choosing_the_skill)
    claude.permit(allow=["Skill"])
    claude.run("Is my plan good?")

    assert reason in claude.of_lead[-1].news
    assert claude.ledger is None


@pytest.mark.parametrize(
    "filler", ["ok " * 1500, "ok " * 6000, "計画" * 9000], ids=["one page", "three pages", "three pages of Japanese"]
)
def test_a_lead_step_gets_inputs_that_are_too_long_for_a_hooks_context(start, filler):
    def propose(turn):
        return {"recommendation": f"Idea of {turn.seat}.", "reasoning": f"{filler} END-OF-{turn.seat}"}

    script = script_for("cross-critique", propose=propose)
    claude = start(script)

    assert claude.run(command_for("cross-critique"))["permission_denials"] == []

    read = next(turn.text for turn in script.turns if turn.step == "triage").partition("[SYSTEM NOTIFICATION")[0]
    assert "rebut-read" in claude.of_lead[-1].text
    assert "Output too large" not in read
    assert len(set(re.findall(r"END-OF-[\w-]+", read))) == 3
    assert claude.result["outcome"] == "converged"
