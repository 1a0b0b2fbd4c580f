import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.live import AS_PLUGIN, live
from tests.support.own_specs import blocks, rebut, write
from tests.support.scripts import Script, critique, quote

[SPEC] = blocks("tutorial.md", "yaml")
EXCERPT, FAULT, COMMAND = blocks("tutorial.md", "text")
GUESSING = critique("Codes can be guessed", "blocker", quote("attempts are not counted", 4, "reset.md"))
READING = critique("Users can read codes", "major", quote("Support staff can read the code", 5, "reset.md"))
RULINGS = [
    {"id": "T1", "ruling": "real", "reason": "Nothing stops it."},
    {"id": "T2", "ruling": "refuted", "reason": "Staff only."},
]


def follow_the_page(project):
    """Returns all that its commands print."""
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

    def shell(commands):
        return subprocess.run(
            ["sh", "-ec", commands], env=environment, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    start, *rest = blocks("tutorial.md", "sh")
    printed = shell(start)
    assert (project / ".rebut/protocols/threats.yaml").read_text().splitlines()[0] == SPEC.splitlines()[0]
    write(project, "protocols/threats.yaml", SPEC)
    return printed + "".join(map(shell, rest))


def test_the_page_shows_what_its_commands_print(project):
    assert set(EXCERPT.splitlines()) <= set(follow_the_page(project).splitlines())


def test_the_page_shows_what_the_slip_gives(project):
    write(project, "protocols/threats.yaml", SPEC.replace("target, raised.threats", "target, rased.threats"))
    assert rebut("explain", "threats").stderr == FAULT


@pytest.mark.host
@pytest.mark.parametrize("beside", [(), AS_PLUGIN], ids=["alone", "beside the plugin"])
def test_the_new_command_runs_in_claude_code(project, home, beside):
    follow_the_page(project)
    replies = {"attack/outsider": {"threats": [GUESSING]}, "attack/insider": {"threats": [READING]}}
    with live(home, project, Script({**replies, "rule": {"rulings": RULINGS}})) as claude:
        claude.headless(COMMAND.strip(), *beside)
    result = claude.result
    assert result["headline"] == "exposed: A threat stands."
    assert [(each["id"], each["disposition"]) for each in result["findings"]] == [("T1", "open"), ("T2", "refuted")]
    assert [call["seat"] for call in result["calls"]] == ["outsider", "insider", "judge"]
    assert [GUESSING["title"] in request.text for request in claude.of_step("attack")] == [False, False]
