"""The world outside gets in the way of seats on the real binary, from the shell."""

import json
import resource

import psutil
import pytest

from tests.support.headless import shell
from tests.support.scripted_model import call
from tests.support.scripts import PLAN_PATH, STANDING, critique, opinion, script_for
from tests.support.setbacks import NO_RETRIES, CompactedSeat, account_without, impatient_role

REVIEW = ("second-opinion", PLAN_PATH)
ALONE = (*REVIEW, "--effort=low")


@pytest.mark.host
def test_an_api_error_is_named_and_a_resume_pays_for_no_report_again(home, project):
    causes = {402: "out of credit", 403: "access refused", 429: "rate limited", 529: "overloaded"}
    script = script_for("second-opinion")
    with shell(home, project, script, claude=True, **NO_RETRIES) as sh:
        reviewer = f"--seat=reviewer={sh.relay}"
        arguments = REVIEW
        for status, cause in causes.items():
            script.replies["refute"] = status
            stopped = sh.result(*arguments, reviewer, status=3)
            assert f"refuter is missing ({cause}, HTTP {status}: " in stopped["headline"]
            assert [finding["title"] for finding in stopped["findings"]] == ["The map grows without bound"]
            arguments = ("--resume",)
        script.replies["refute"] = STANDING
        assert sh.result("--resume", reviewer, status=1)["status"] == "complete"
    assert len(sh.of_step("review")) == 1


@pytest.mark.host
def test_a_seat_that_runs_out_of_turns_is_asked_for_what_it_has(home, repo):
    repo.write(impatient_role())
    look = [call("Read", {"file_path": str(repo.root / "calc.py")})]
    with shell(home, repo.root, script_for("second-opinion", review=(look, look, opinion())), claude=True) as sh:
        result = sh.result(*ALONE, status=0)
    assert "You have used all your turns" in sh.requests[-1].news
    assert "return a - b" in sh.requests[-1].text
    assert result["gaps"] == [{"seat": "reviewer", "gap": "It ran out of turns, and reported what it had by then."}]


@pytest.mark.host
def test_an_account_without_opus_gets_its_default_model_and_the_result_says_so(home, project):
    with account_without("opus", script_for("debate")) as api, shell(home, project, claude=True, **api) as sh:
        result = sh.result("debate", PLAN_PATH, f"--seat=lead={sh.relay}", f"--seat=lens={sh.relay}", status=1)
    [adversary] = [seat for seat in result["seats"] if seat["seat"] == "adversary"]
    assert (result["status"], ["sonnet" in model for model in adversary["ran_on"]]) == ("complete", [True])
    assert result["notes"][0].startswith("The API refused opus (HTTP 404), so the seats that ask for it were given")


@pytest.mark.host
def test_a_compacted_seat_is_given_its_brief_again_and_keeps_its_findings(home, project):
    seat = CompactedSeat(project)
    with seat.api() as api, shell(home, project, claude=True, **api) as sh:
        result = sh.result(*ALONE, status=0)
    seat.check(result)


def test_when_the_disk_fills_the_report_so_far_is_printed_and_the_run_can_go_on(home, project):
    def fill_the_disk(turn):
        [log] = home.rglob("log.jsonl")
        psutil.Process(process.pid).rlimit(resource.RLIMIT_FSIZE, (log.stat().st_size + 10,) * 2)
        return {"findings": [critique("Nobody sees it fill", "material")]}

    script = script_for("second-opinion", sweep=(fill_the_disk, {"findings": []}))
    with shell(home, project, script) as sh:
        with sh.start(*REVIEW, "--format=json", "--seat-command", sh.relay) as process:
            stdout, stderr = process.communicate(timeout=180)
        assert process.returncode == 3, stderr
        assert sh.result("--resume", "--seat-command", sh.relay, status=1)["status"] == "complete"
    result = json.loads(stdout)
    assert result["headline"].startswith("incomplete: the disk is full.")
    titles = [finding["title"] for finding in result["findings"]]
    assert titles == ["The map grows without bound", "Nobody sees it fill"]
    assert len(sh.of_step("review")) == 1
