"""The world outside gets in the way of seats in Claude Code."""

import pytest
from click.testing import CliRunner

from rebut.cli import main
from tests.support.live import FOREGROUND, MANUAL
from tests.support.scripted_model import call
from tests.support.scripts import PLAN_PATH, STANDING, command_for, opinion, script_for
from tests.support.setbacks import NO_RETRIES, CompactedSeat, account_without, impatient_role

pytestmark = pytest.mark.host
ALONE = f"/second-opinion {PLAN_PATH} --effort low"


def test_an_api_error_is_named_and_a_resume_pays_for_no_report_again(start):
    causes = {402: "out of credit", 403: "access refused", 429: "rate limited", 529: "overloaded"}
    script = script_for("second-opinion")
    claude = start(script, **NO_RETRIES)
    typed = ALONE
    for status, cause in causes.items():
        script.replies["refute"] = status
        claude.run(typed)
        assert f"refuter is missing ({cause}, HTTP {status}: " in claude.result["headline"]
        typed = "/rebut resume"
    script.replies["refute"] = STANDING
    claude.run(typed)
    assert (claude.result["status"], len(claude.of_step("review"))) == ("complete", 1)


@pytest.mark.parametrize("env", [{}, FOREGROUND], ids=["background", "foreground"])
def test_a_seat_that_runs_out_of_turns_is_asked_for_what_it_has(start, repo, monkeypatch, env):
    repo.write(impatient_role())
    monkeypatch.chdir(repo.root)
    assert CliRunner().invoke(main, ["install"]).exit_code == 0
    look = [call("Read", {"file_path": str(repo.root / "calc.py")})]
    again = [call("Read", {"file_path": str(repo.root / "check.py")})]
    search = [call("Glob", {"pattern": "*"})]
    claude = start(script_for("second-opinion", review=(look, search, again, opinion())), **env)
    claude.headless(ALONE, *MANUAL)

    last = claude.of_step("review")[-1]
    assert "return a - b" in last.text
    assert "You have used all your turns" in last.news
    assert [gap["gap"] for gap in claude.result["gaps"]] == ["It ran out of turns, and reported what it had by then."]


def test_an_account_without_opus_gets_the_conversations_model_and_the_result_says_so(start):
    with account_without("opus", script_for("debate")) as api:
        claude = start(None, **api)
        claude.run(f"{command_for('debate')} | security")

    [adversary] = [seat for seat in claude.result["seats"] if seat["seat"] == "adversary"]
    assert (claude.result["status"], ["sonnet" in model for model in adversary["ran_on"]]) == ("complete", [True])
    assert (
        "The API refused opus (HTTP 404), so the seats that ask for it were given the conversation's model."
        in claude.result["notes"]
    )


def test_a_compacted_seat_is_given_its_brief_again_and_keeps_its_findings(start, project):
    seat = CompactedSeat(project)
    with seat.api() as api:
        claude = start(None, **api)
        claude.run(ALONE)
    seat.check(claude.result)
