import json

import pytest

from tests.support.live import AS_PLUGIN, live
from tests.support.own_specs import blocks, installed, rebut, write
from tests.support.scripts import PLAN_PATH, script_for

OVERRIDE = next(block for block in blocks("specs.md", "yaml") if "extends: debate" in block)
STEPS = ["attack", "audit", "check-patches", "defend", "lens", "lens-review", "rebut", "reply"]


def steps_finished(home):
    [log] = home.rglob("log.jsonl")
    events = map(json.loads, log.read_text().splitlines())
    return sorted(event["task"].partition("/")[0] for event in events if event["event"] == "finished")


def test_an_open_run_keeps_the_protocol_that_it_started_with(project, home):
    script = script_for("debate", audit={"critiques": []})
    path = write(project, "protocols/debate.yaml", OVERRIDE)
    conversation = installed(project, script)
    conversation.type(f"/debate {PLAN_PATH}")
    path.unlink()
    later = installed(project, script)
    result = conversation.play()
    assert (result["status"], steps_finished(home)) == ("complete", STEPS)
    assert "at most 5" in conversation.briefs_for("attack")[0]
    later.type(f"/debate {PLAN_PATH}")
    assert ("adversary" in later.unread, "auditor" in later.unread) == (True, False)


@pytest.mark.host
def test_beside_the_plugin_the_projects_override_runs_and_each_event_counts_once(project, home):
    write(project, "protocols/debate.yaml", OVERRIDE)
    assert rebut("install").exit_code == 0
    with live(home, project, script_for("debate", audit={"critiques": []})) as claude:
        claude.headless(f"/debate {PLAN_PATH}", *AS_PLUGIN)
    result = claude.result
    seats = [call for call in result["calls"] if call["role"]]
    assert (result["status"], result["outcome"]) == ("complete", "proceed")
    assert sorted(call["step"] for call in seats) == [step for step in STEPS if step != "lens"]
    assert ["sonnet" in call["model"] for call in seats if call["step"] == "attack"] == [True]
    assert steps_finished(home) == STEPS
    assert claude.of_lead[-1].text.count("ANSWER lens") == 1
    assert (project / PLAN_PATH).read_text().count("## Adversarial Review") == 1


@pytest.mark.host
def test_the_plugins_own_name_still_runs_the_shipped_protocol(project, home):
    write(project, "protocols/debate.yaml", OVERRIDE)
    assert rebut("install").exit_code == 0
    with live(home, project, script_for("debate")) as claude:
        claude.headless(f"/rebut:debate {PLAN_PATH}", *AS_PLUGIN)
    assert (claude.result["status"], steps_finished(home)) == ("complete", [step for step in STEPS if step != "audit"])
