"""A run outlives a change of subject, a compaction and its process, and no finished seat runs again."""

import json

import pytest

from tests.support.live import AS_PLUGIN, FOREGROUND, MANUAL, TEAMS, Held, needs_tmux, wait_until
from tests.support.scripted_model import call
from tests.support.scripts import CHANGE, PLAN, PLAN_PATH, command_for, debate, script_for

pytestmark = pytest.mark.host
DEBATE = command_for("debate")
FINISHED = "rebut: debate — proceed"


def with_the_defender_held(path=PLAN_PATH):
    replies = debate(path)
    defender = Held(replies["defend"])
    return script_for("debate").but(**{**replies, "defend": defender}), defender


def wait_for_the_defender_alone(claude, defender):
    defender.wait()
    wait_until(lambda: [each["state"] for each in claude.result["calls"]] == ["reported", "reported", "running"])


def assert_no_finished_seat_ran_again(claude):
    assert claude.result["outcome"] == "proceed"
    assert (len(claude.of_step("attack")), len(claude.of_step("lens-review"))) == (1, 1)


@needs_tmux
def test_a_debate_goes_on_after_a_compaction_which_the_journal_notes_once(start, project):
    path = f"{CHANGE}/proposal.md"
    script, defender = with_the_defender_held(path)
    claude = start(script, lambda request: "<summary>" in request.news and "<summary>We spoke.</summary>")
    with claude.terminal(*MANUAL) as terminal:
        terminal.enter(f"/debate {path}")
        wait_for_the_defender_alone(claude, defender)
        terminal.enter("/compact")
        terminal.sees("Compacted")
        defender.released.set()
        terminal.sees(FINISHED)

    assert_no_finished_seat_ran_again(claude)
    assert len(claude.of_step("defend")) == 1
    assert "ANSWER lens" not in claude.of_lead[-1].text
    assert "You are the lead of a refereed review" in claude.of_lead[-1].text
    journal = (project / CHANGE / "journal.jsonl").read_text().splitlines()
    assert [json.loads(line)["event"] for line in journal].count("context.compacted") == 1


@pytest.mark.parametrize("way", ["claude --resume", "/rebut resume there", "/rebut resume in a new conversation"])
def test_a_debate_goes_on_after_its_process_is_killed(start, way):
    script, defender = with_the_defender_held()
    claude = start(script)
    with claude.host.process("-p", DEBATE, *AS_PLUGIN, *MANUAL):
        wait_for_the_defender_alone(claude, defender)
    defender.released.set()

    same = () if "new" in way else ("--resume", claude.ledger.host["session"])
    claude.run("/rebut resume" if "/rebut" in way else "Go on.", *same)

    assert_no_finished_seat_ran_again(claude)
    assert len(claude.agents_of("defend")) == 2
    assert (claude.agents_of("rebut") == claude.agents_of("attack")) == bool(same)
    assert ("adversary could not be resumed" in claude.of_lead[-1].text) == (not same)


@needs_tmux
def test_another_question_pauses_the_run_until_the_user_resumes_it(start):
    script, defender = with_the_defender_held()
    claude = start(script, lambda request: "What is 6 times 7?" in request.news and "It is 42.")
    with claude.terminal(*MANUAL) as terminal:
        terminal.enter(DEBATE)
        wait_for_the_defender_alone(claude, defender)
        terminal.enter("What is 6 times 7?")
        assert "debate is paused" in terminal.sees("It is 42.")
        defender.released.set()
        wait_until(lambda: 'Agent "debate: defender" finished' in claude.of_lead[-1].text)
        terminal.enter("/rebut status")
        terminal.sees("paused: /rebut resume goes on.")
        assert "CALL" not in claude.of_lead[-1].text.partition("What is 6 times 7?")[2]
        terminal.enter("/rebut resume")
        terminal.sees(FINISHED)

    assert_no_finished_seat_ran_again(claude)
    assert len(claude.of_step("defend")) == 1


@needs_tmux
@pytest.mark.parametrize("env", [{}, TEAMS], ids=["subagents", "teammates"])
def test_after_escape_a_seats_report_does_not_drag_the_user_back(start, env):
    adversary, lens, thinking = Held(debate()["attack"]), Held(debate()["lens-review"]), Held("Never said.")

    def lead(request):
        return adversary.released.is_set() and not thinking.reached.is_set() and thinking(request)

    claude = start(script_for("debate", attack=adversary, lens_review=lens), lead, **env)
    with claude.terminal(*MANUAL) as terminal:
        terminal.enter(f"{DEBATE} | security")
        terminal.sees("Noted.")
        adversary.released.set()
        thinking.wait()
        terminal.tmux("send", "Escape")
        wait_until(lambda: "[Request interrupted by user" in claude.transcript)
        lens.released.set()
        terminal.sees("debate is paused")
        terminal.enter("/rebut status")
        terminal.sees("paused: /rebut resume goes on.")
        assert claude.of_step("defend") == []
        terminal.enter("/rebut resume")
        terminal.sees(FINISHED)

    assert_no_finished_seat_ran_again(claude)


@needs_tmux
def test_escape_from_a_seat_in_the_foreground_does_not_use_up_its_restart(start):
    look, report = [call("Glob", {"pattern": "*.py"})], debate()["defend"]
    holds = Held(report), Held(report)
    claude = start(script_for("debate", defend=(look, holds[0], look, holds[1], report)), **FOREGROUND)
    with claude.terminal(*MANUAL) as terminal:
        terminal.enter(DEBATE)
        for count, held in enumerate(holds, start=1):
            held.wait()
            terminal.tmux("send", "Escape")
            terminal.wait(lambda screen, count=count: screen.count("Interrupted") >= count)
            terminal.enter("/rebut resume")
        terminal.sees(FINISHED)

    assert_no_finished_seat_ran_again(claude)


@needs_tmux
@pytest.mark.smoke
def test_cancel_stops_the_seats_and_edits_nothing(start, project):
    script, defender = with_the_defender_held()
    claude = start(script)
    with claude.terminal(*MANUAL) as terminal:
        terminal.enter(DEBATE)
        wait_for_the_defender_alone(claude, defender)
        terminal.enter("/rebut status")
        terminal.sees("Waiting for: defender (defend).")
        terminal.enter("/rebut cancel")
        terminal.sees("cancelled: the user cancelled it. No report from: defender. This is not a pass.")
        wait_until(lambda: "Successfully stopped" in claude.of_lead[-1].text)

    assert (project / PLAN_PATH).read_text() == PLAN
