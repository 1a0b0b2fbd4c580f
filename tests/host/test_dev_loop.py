"""/dev-loop: the check decides, and the user's permissions stay in charge."""

import pytest

from tests.support.scripted_model import call
from tests.support.scripts import CHANGE, FILES, Script, quote

pytestmark = pytest.mark.host
DONE = {"status": "done", "summary": "It adds now."}
ORDINARY = ["Bash(python3:*)", "Edit"]
# Without -B, Python would reuse its byte code after an edit that keeps the file's size, made within the same second.
CHECK = "python3 -B check.py"


def command(check=CHECK):
    return f'/dev-loop add-cache 1.1 --check "{check}"'


def implementing(*replies):
    met = {"id": "O1", "met": True, "evidence": quote("return a + b", 2, "calc.py")}
    return Script(
        {
            "scope": {"paths": ["calc.py"]},
            "obligations": {"obligations": [{"obligation": "add() adds."}]},
            "implement": replies,
            "verify": {"obligations": [met], "verdict": "pass", "fixes": []},
        }
    )


def change(project, old, new):
    """The replies with which a seat reads calc.py and edits it."""
    path = str(project / "calc.py")
    return [call("Read", {"file_path": path})], [
        call("Edit", {"file_path": path, "old_string": old, "new_string": new})
    ]


def checks(claude):
    return [row[1] for section in claude.result["sections"] for row in section.get("rows", [])]


@pytest.mark.smoke
def test_work_that_fails_its_check_is_fixed_by_the_same_seat_and_passes(start, project):
    claude = start(implementing(*change(project, "a - b", "a * b"), DONE, *change(project, "a * b", "a + b"), DONE))
    claude.permit(allow=ORDINARY)

    assert claude.run(command())["permission_denials"] == []

    assert (claude.result["outcome"], checks(claude)) == ("pass", ["failed with exit status 1", "passed"])
    assert len(claude.agents_of("implement")) == 1
    assert "AssertionError" in claude.of_step("implement")[3].news
    assert (project / CHANGE / "tasks.md").read_text() == "- [x] 1.1 Make add() add\n- [ ] 1.2 Document it\n"


@pytest.mark.parametrize("check", [f"{CHECK} 2>&1 | tail -20", f"{CHECK} | cat", "diff calc.py check.py"])
def test_a_claim_of_success_fails_while_the_check_exits_1(start, project, check):
    claude = start(implementing(DONE))
    claude.permit(allow=[*ORDINARY, "Bash(set -o pipefail)"] if "| cat" in check else ORDINARY)

    assert claude.run(command(check))["permission_denials"] == []

    assert (claude.result["outcome"], len(checks(claude))) == ("fail", 4)
    assert claude.of_step("verify") == []
    assert (project / CHANGE / "tasks.md").read_text() == FILES[f"{CHANGE}/tasks.md"]


def test_a_write_outside_the_seats_paths_is_denied_though_the_user_allows_edits(start, project):
    stray = [call("Write", {"file_path": str(project / "other.py"), "content": "x = 1\n"})]
    claude = start(implementing(stray, *change(project, "a - b", "a + b"), DONE))
    claude.permit(allow=ORDINARY)
    claude.run(command())

    assert "other.py is outside this seat's paths (calc.py)" in claude.of_step("implement")[1].news
    assert not (project / "other.py").exists()
    assert claude.result["notes"] == ["implementer was denied Write: other.py is outside this seat's paths (calc.py)."]


def test_the_hooks_allow_neither_a_seats_shell_nor_its_edits(start, project):
    shell = [call("Bash", {"command": "touch made"})]
    claude = start(implementing(shell, *change(project, "a - b", "a + b"), {"status": "blocked", "summary": "Denied."}))
    claude.permit(allow=["Bash(python3:*)"])
    claude.run(command())

    assert (claude.result["outcome"], claude.result["notes"]) == ("blocked", [])
    assert len(claude.of_step("implement")) == 4
    assert not (project / "made").exists()
    assert (project / "calc.py").read_text() == FILES["calc.py"]


def test_the_hooks_do_not_allow_the_check(start, project):
    claude = start(implementing(DONE))

    denials = claude.run(command("touch made"))["permission_denials"]

    assert {denial["tool_name"] for denial in denials} == {"Bash"}
    assert not (project / "made").exists()
    assert "your permission rules may deny Bash" in claude.result["headline"]
