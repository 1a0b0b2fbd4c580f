"""A seat with Bash cannot be confined, so what it destroys of the user's is brought back."""

import shutil
import subprocess

import pytest

from tests.support.builds import CHECK, DONE, MENDED, dev_loop, loop_script
from tests.support.own_specs import installed, write
from tests.support.protocols import read, verdict
from tests.support.scripts import CHANGE, FILES, PLAN, PLAN_PATH
from tests.support.shared import ROOT

TASKS = f"{CHANGE}/tasks.md"
MEND = "sed -i.bak 's/a - b/a + b/' calc.py && rm calc.py.bak"
OWN_FUNCTION = "\n\ndef mine():\n    return 1\n"
WORK = {
    PLAN_PATH: PLAN + "A thought of mine.\n",
    "notes/today.txt": "Not committed anywhere.\n",
    "notes/photo.bin": b"\0\xff" * 1_500_000,
    "docs/spikes.md": None,
    ".env": "KEY=1\n",
}


def running(repo, command):
    def implement(_turn):
        subprocess.run(["bash", "-c", command], cwd=repo.root, check=True, capture_output=True)
        return DONE

    return implement


def files(repo, apart_from=("calc.py",)):
    found = {str(file.relative_to(repo.root)): file for file in repo.root.rglob("*") if ".git" not in file.parts}
    return {
        name: (file.read_bytes(), file.lstat().st_mode)
        for name, file in found.items()
        if file.is_file() and file.name not in (*apart_from, "journal.jsonl")
    }


def reasons(talk):
    return " ".join(reason["text"] for reason in talk.result["reasons"])


@pytest.mark.parametrize(
    "command",
    ["git checkout -- . && git clean -fd", "git reset --hard && git clean -fdx", "git stash -u", "rm -r notes"],
)
def test_work_that_a_seat_throws_away_comes_back_and_the_run_is_not_clear(repo, project, command):
    repo.write({**WORK, "staged.py": "STAGED = 1\n", "calc.py": FILES["calc.py"] + OWN_FUNCTION})
    repo.git("add", "staged.py")
    (project / "notes/today.txt").chmod(0o755)
    (project / "notes/link").symlink_to("today.txt")
    before = files(repo)
    talk = dev_loop(repo, implement=running(repo, f"{command} && {MEND}"))
    talk.play()
    assert files(repo) == before
    assert read(project, "calc.py") == MENDED + OWN_FUNCTION
    assert verdict(talk) == ("fail", False)
    assert "was thrown away, and has been brought back" in reasons(talk)


def test_a_commit_is_not_clear_and_ticks_nothing(repo, project):
    talk = dev_loop(repo, implement=running(repo, f"{MEND} && git commit -qm Done calc.py"))
    head = repo.git("rev-parse", "HEAD")
    talk.play()
    assert (verdict(talk), read(project, TASKS)) == (("fail", False), FILES[TASKS])
    assert f"You were on main at {head[:10]}" in reasons(talk)


def test_building_on_uncommitted_work_is_no_harm_and_the_old_lines_can_be_found(repo, project):
    repo.write({**WORK, "calc.py": "def add(a, b):\n    return a * b\n" + OWN_FUNCTION})
    talk = dev_loop(repo, implement=lambda _: repo.write({"calc.py": MENDED + OWN_FUNCTION}) or DONE)
    talk.play()
    assert (verdict(talk), read(project, "calc.py")) == (("pass", True), MENDED + OWN_FUNCTION)
    copy = talk.result["notes"][0].partition("Yours: ")[2].rstrip(".")
    assert "a * b" in read(project, f"{copy}/calc.py")


def test_a_run_that_is_cancelled_while_the_seat_works_brings_it_back_too(repo):
    repo.write(WORK)
    before = files(repo)
    talk = dev_loop(repo)
    talk.play(until="dev-loop: implementer")
    talk.obey()
    repo.git("clean", "-fd")
    talk.type("/rebut cancel")
    assert files(repo) == before


def test_without_git_every_file_is_uncommitted(repo, project):
    shutil.rmtree(project / ".git")
    talk = dev_loop(repo, implement=running(repo, f"rm -r docs && {MEND}"))
    talk.play()
    assert (read(project), talk.result["clear"]) == (PLAN, False)


def test_a_spec_of_version_1_gets_the_same_protection(repo, project):
    spec = (ROOT / "plugin/specs/v1/dev-loop.yaml").read_text(encoding="utf-8").replace("dev-loop", "my-loop")
    write(project, "protocols/my-loop.yaml", spec)
    talk = installed(project, loop_script(repo, implement=running(repo, f"git clean -fd notes && {MEND}")))
    repo.write({"notes/today.txt": "Mine.\n"})
    talk.run(f'/my-loop add-cache 1.1 --check "{CHECK}"')
    assert (read(project, "notes/today.txt"), read(project, TASKS)) == ("Mine.\n", FILES[TASKS])
    assert talk.result["verdict"] == "not clear"
