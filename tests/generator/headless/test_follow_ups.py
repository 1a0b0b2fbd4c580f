"""Follow-ups from the shell, and findings that a fresh machine takes from our own comments."""

import json

import pytest

from tests.support.follow_ups import FIXED, MENDED, QUIET, REWORDED, fates, ruled
from tests.support.github import github
from tests.support.github_api import needs_github
from tests.support.headless import shell
from tests.support.own_specs import spec, write
from tests.support.results import blocker, rebut, second_opinion
from tests.support.scripts import ACCEPTED, PLAN, PLAN_PATH, Script


@pytest.fixture
def ask(home, project, monkeypatch):
    """Runs a command with scripted seats, and gives its exit status and its result."""
    monkeypatch.chdir(project)

    def ask(*arguments, **replies):
        with shell(home, project, Script({**QUIET, **replies})) as seats:
            monkeypatch.setenv("ANTHROPIC_BASE_URL", seats.env["ANTHROPIC_BASE_URL"])
            done = rebut(*arguments, "--seat-command", seats.relay, "--format", "json")
        assert done.stdout, done.output
        return done.exit_code, json.loads(done.stdout)

    return ask


def test_a_review_is_disputed_and_rechecked_from_the_shell(repo, ask):
    run = second_opinion(repo.root, blocker(), blocker("Signs out", ACCEPTED))["run"]
    second_opinion(repo.root, on="calc.py")
    upheld = ruled("withdrawn", evidence=ACCEPTED)
    status, result = ask("dispute", "F2", "--why", "We accept that.", "--run", run, dispute=upheld)
    assert (status, fates(result)) == (1, {"F1": "standing", "F2": "withdrawn"})
    repo.write({PLAN_PATH: MENDED})
    status, result = ask("recheck", recheck=FIXED)
    assert (status, fates(result)) == (0, {"F1": "fixed", "F2": "withdrawn"})


def test_a_protocol_that_is_named_like_a_follow_up_is_what_rebut_run_starts(project, ask):
    write(project, "protocols/dispute.yaml", spec(name="dispute", command="dispute"))
    _, result = ask("run", "dispute", PLAN_PATH, attack={"faults": [{"title": "T", "level": "low"}], "say": "So."})
    assert [call["step"] for call in result["calls"]] == ["attack"]
    _, result = ask("dispute", "F1", "--why", "No.", dispute=ruled("stands"))
    assert [call["step"] for call in result["calls"]] == ["dispute"]


def test_a_change_cannot_choose_how_it_is_rechecked(repo, ask):
    repo.write({PLAN_PATH: PLAN + "More.\n"})
    second_opinion(repo.root, blocker(), on="--diff")
    lax = "version: 2\nname: recheck\nextends: recheck\nsteps: [{id: recheck, goal: Call it fixed.}]\n"
    write(repo.root, "follow-ups/recheck.yaml", lax)
    briefs = []
    ask("recheck", recheck=lambda turn: briefs.append(turn.text) or ruled("open")(turn))
    assert ["# Goal\nThese findings were raised" in brief for brief in briefs] == [True]


def test_wrong_use_says_how_to_type_it(project, monkeypatch):
    monkeypatch.chdir(project)
    second_opinion(project, blocker())
    done = rebut("dispute", "F1")
    assert (done.exit_code, done.stderr.splitlines()[0]) == (2, "error: say why, after the finding's id")


@pytest.mark.external
@needs_github
def test_a_fresh_machine_takes_over_what_we_posted(repo, ask, tmp_path, monkeypatch):
    repo.git("switch", "--quiet", "--create", "work")
    repo.commit({PLAN_PATH: PLAN + "More.\n"})
    with github(tmp_path / "hub") as hub:
        for name, value in {**hub.env, "PATH": hub.path()}.items():
            monkeypatch.setenv(name, value)
        pull = hub.open_pull(repo, "work")
        repo.git("config", f"url.{hub.remote.path}.insteadOf", "http://github.localhost/acme/shop")
        second_opinion(repo.root, blocker(), on="main...work")
        assert rebut("comment", "--pr", "1").exit_code == 0
        earlier = tmp_path / "earlier.json"
        earlier.write_text(rebut("comment", "--pr", "1", "--read").stdout)

        def on_a_fresh_machine(name, *arguments, **replies):
            monkeypatch.setenv("REBUT_STATE_DIR", str(tmp_path / name))
            status, result = ask("run", "second-opinion", *arguments, **replies)
            return status, fates(result)

        passed_in = ("main...work", "--earlier", str(earlier))
        assert on_a_fresh_machine("same", *passed_in, recheck=FIXED) == (1, {"F1": "open"})
        repo.commit({PLAN_PATH: REWORDED})
        assert on_a_fresh_machine("reworded", *passed_in) == (1, {"F1": "open"})
        repo.commit({PLAN_PATH: MENDED})
        pull.push(repo)
        assert on_a_fresh_machine("mended", "--pr", "1", recheck=FIXED) == (0, {"F1": "fixed"})
