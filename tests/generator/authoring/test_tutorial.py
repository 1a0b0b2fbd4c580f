"""tests/manual runs the tutorial's commands. This adds its slip, and its protocol on the real binary."""

import pytest

from tests.support.live import AS_PLUGIN, live
from tests.support.own_specs import blocks, rebut, write
from tests.support.scripts import PLAN_PATH, Script, critique, quote

[SPEC] = blocks("tutorial.md", "yaml")
[FAULT] = blocks("tutorial.md", "text")
GUESSING = critique("Codes can be guessed", "blocker", quote())
READING = critique("Users can read codes", "major", quote("one in-memory map", 3))
RULINGS = [
    {"id": "T1", "ruling": "real", "reason": "Nothing stops it."},
    {"id": "T2", "ruling": "stopped", "reason": "Staff only."},
]


def test_the_spec_starts_with_the_line_that_rebut_new_writes(project):
    rebut("new", "threats")
    assert (project / ".rebut/protocols/threats.yaml").read_text().splitlines()[0] == SPEC.splitlines()[0]


def test_the_page_shows_what_the_slip_gives(project):
    write(project, "protocols/threats.yaml", SPEC.replace("f in findings\n", "f in fndings\n"))
    assert rebut("explain", "threats").stderr == FAULT


@pytest.mark.host
@pytest.mark.parametrize("beside", [(), AS_PLUGIN], ids=["alone", "beside the plugin"])
@pytest.mark.smoke
def test_the_new_command_runs_in_claude_code(project, home, beside):
    write(project, "protocols/threats.yaml", SPEC)
    assert rebut("install").exit_code == 0
    replies = {"attack/outsider": {"threats": [GUESSING]}, "attack/insider": {"threats": [READING]}}
    with live(home, project, Script({**replies, "rule": {"rulings": RULINGS}})) as claude:
        claude.headless(f"/threats {PLAN_PATH}", *beside)
    result = claude.result
    assert result["headline"] == "exposed: A threat stands."
    assert [(each["id"], each["disposition"]) for each in result["findings"]] == [
        ("T1", "standing"),
        ("T2", "rejected"),
    ]
    assert [call["seat"] for call in result["calls"]] == ["outsider", "insider", "judge"]
    assert [GUESSING["title"] in request.text for request in claude.of_step("attack")] == [False, False]
