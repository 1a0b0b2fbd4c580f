"""Runs that change the project, from the shell."""

import json
import subprocess

import pytest

from tests.support import builds
from tests.support.fixes import CHECK, CODE, FAILURE, MENDED, TEST_PATH, fix_script, make_shop
from tests.support.headless import REBUT, shell
from tests.support.own_specs import write
from tests.support.scripted_model import call
from tests.support.scripts import CHANGE


def rebut(terminal, *arguments):
    options = {"cwd": terminal.project, "env": terminal.env, "capture_output": True, "text": True}
    return subprocess.run([*REBUT, *arguments], **options, check=False, timeout=180)


@pytest.mark.host
@pytest.mark.smoke
def test_a_review_is_fixed_proved_and_undone(home, tmp_path):
    shop = make_shop(tmp_path / "shop")
    with shell(home, shop.root, fix_script(), claude=True) as terminal:
        terminal.result("second-opinion", "--diff", "--effort=low", status=1)
        done = rebut(terminal, "fix", "F1", "--check", CHECK)
    assert done.returncode == 0, done.stderr + done.stdout
    assert all(words in done.stdout for words in ("F1 (blocking, fixed, proved)", FAILURE, "Ran 2 tests", "OK"))
    assert (shop.root / "shop.py").read_text() == MENDED
    assert rebut(terminal, "undo").returncode == 0
    assert ((shop.root / "shop.py").read_text(), (shop.root / TEST_PATH).exists()) == (CODE, False)


def test_fix_on_a_review_prints_one_result_and_exits_as_the_fix_does(home, tmp_path):
    shop = make_shop(tmp_path / "shop")
    with shell(home, shop.root, fix_script()) as terminal:
        seats = ("--seat-command", terminal.relay, "--seat", f"fixer={terminal.relay}")
        result = terminal.result("second-opinion", "--diff", "--fix", "--check", CHECK, *seats, status=0)
    assert [(each["disposition"], each["proof"]) for each in result["findings"]] == [("fixed", "proved")]


@pytest.mark.host
@pytest.mark.parametrize("allowed", [[], ["Edit", "Write"]], ids=["no rules", "all edits allowed"])
def test_a_seat_edits_only_its_paths_and_has_no_bash_of_its_own(home, repo, project, tmp_path, allowed):
    (home / ".claude").mkdir(exist_ok=True)
    (home / ".claude/settings.json").write_text(json.dumps({"permissions": {"allow": allowed}}))
    code, strays = str(project / "calc.py"), [project / "other.py", tmp_path / "outside.py", project / "made"]
    turns = (
        [call("Write", {"file_path": str(path), "content": "x = 1\n"}) for path in strays[:2]],
        [call("Bash", {"command": "touch made"}), call("Read", {"file_path": code})],
        [call("Edit", {"file_path": code, "old_string": "a - b", "new_string": "a + b"})],
        builds.DONE,
    )
    with shell(home, project, builds.loop_script(repo, implement=turns), claude=True) as terminal:
        result = terminal.result("dev-loop", "add-cache", "1.1", "--check", f"{builds.CHECK} | cat", status=0)
    assert result["sections"][0]["text"] == "Before any change, the check failed with exit status 1."
    assert (result["outcome"], [path.exists() for path in strays]) == ("pass", [False] * 3)
    assert (project / CHANGE / "tasks.md").read_text().startswith("- [x] 1.1")


def test_a_clone_cannot_make_a_review_write(home, project):
    spec = {"version": 2, "name": "debate", "extends": "debate", "builds": True}
    write(project, "protocols/debate.yaml", spec)
    with shell(home, project) as terminal:
        done = terminal.run("debate", "docs/spikes.md", "--seat-command", "cat")
    assert (done.returncode, "runs only in Claude Code" in done.stderr) == (2, True)
