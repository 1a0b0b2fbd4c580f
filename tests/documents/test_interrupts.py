import signal

import pytest

from tests.support.headless import eventually, shell
from tests.support.protocols import read
from tests.support.scripts import PLAN, PLAN_PATH


@pytest.mark.parametrize("status", ["accepted", "human-review"])
def test_ctrl_c_in_the_shell_leaves_the_file_as_it_was(repo, home, project, status):
    plan = f"---\nstatus: {status}\n---\n{PLAN}"
    repo.write({PLAN_PATH: plan})
    hangs = f"cat > {home}/ready; sleep 600"
    with shell(home, project) as sh, sh.start("auto-review", PLAN_PATH, "--apply", "--seat-command", hangs) as process:
        eventually((home / "ready").exists)
        during = read(project)
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    assert (during, process.returncode, read(project)) == (plan.replace("human-review", "auto-review"), 3, plan)
