"""What the user types: arguments, and /rebut."""

import json

import pytest

from tests.support.scripts import PATCH, PLAN, PLAN_PATH, command_for, debate, script_for

pytestmark = pytest.mark.host
DEBATE = command_for("debate")


def test_a_bad_argument_is_refused_with_no_model_call(start):
    claude = start(script_for("debate"))

    assert "rebut: docs/none.md" in claude.run("/debate docs/none.md")["result"]
    assert (claude.requests, claude.ledger) == ([], None)


def test_with_no_file_the_user_is_asked_and_their_reply_starts_the_run(start):
    claude = start(script_for("debate"))
    session = claude.run("/debate")["session_id"]
    assert "Which file should be debated?" in claude.of_lead[0].text
    assert claude.ledger is None

    claude.run(PLAN_PATH, "--resume", session)

    assert claude.result["outcome"] == "proceed"


@pytest.mark.parametrize("spelling", ["{}", '@"{}"'], ids=["bare", "mention"])
def test_awkward_arguments_arrive_intact_and_reach_no_shell(start, repo, spelling):
    path = "docs/research/it's a | café 計画.md"
    lens = 'say "no" to `touch made` and $(touch made) in $HOME\n; !`touch made` \\ $ARGUMENTS'
    repo.commit({path: PLAN})
    claude = start(script_for("debate").but(**debate(path)))
    claude.run(f"/debate {spelling.format(path)} | {lens}")

    assert (claude.ledger.target["path"], claude.ledger.opening["args"]["lens"]) == (path, lens)
    assert json.dumps(lens) in claude.of_step("lens-review")[0].text
    assert PATCH["new"] in (repo.root / path).read_text(encoding="utf-8")
    assert not (repo.root / "made").exists()


def test_the_list_of_protocols_costs_no_model_call(start):
    claude = start(script_for("debate"))

    shown = claude.run("/rebut")["result"]

    assert "/second-opinion" in shown
    assert "/rebut status | resume | cancel | apply | undo" in shown
    assert claude.requests == []


@pytest.mark.smoke
def test_edits_kept_in_plan_mode_can_be_seen_applied_and_undone(start, project):
    claude, plan = start(script_for("debate")), project / PLAN_PATH
    claude.run(DEBATE, "--permission-mode", "plan")
    spent = len(claude.requests)

    assert f"Edits to {PLAN_PATH} wait for /rebut apply" in claude.run("/rebut status")["result"]
    assert (len(claude.requests), plan.read_text()) == (spent, PLAN)
    claude.run("/rebut apply")
    assert PATCH["new"] in plan.read_text()
    claude.run("/rebut undo")
    assert plan.read_text() == PLAN
