"""--watch, as the real commands do it."""

import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from rebut import building
from tests.support.live import PATIENCE, wait_until
from tests.support.shared import ROOT


@contextmanager
def watching(command, folder):
    rebut = Path(sys.executable).with_name("rebut")
    with subprocess.Popen([rebut, command, "--watch"], cwd=folder, stdout=subprocess.DEVNULL) as process:
        try:
            yield
            process.send_signal(signal.SIGINT)
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()


def test_install_follows_a_projects_first_spec(repo):
    installed = repo.root / ".claude/commands"
    with watching("install", repo.root):
        wait_until((installed / "debate.md").exists)
        repo.write({".rebut/protocols/mine.yaml": "version: 1\nname: mine\nextends: debate\ncommand: mine\n"})
        wait_until((installed / "mine.md").exists)


def test_build_follows_an_edit_of_a_role(tmp_path):
    specs = shutil.copytree(ROOT / building.SPECS, tmp_path / building.SPECS)
    role, agent = specs / "roles/proponent.md", tmp_path / "agents/proponent.md"
    with watching("build", tmp_path):
        wait_until(agent.exists)
        role.write_text(role.read_text(encoding="utf-8") + "\nBe brief.\n", encoding="utf-8")
        wait_until(lambda: "Be brief." in agent.read_text(encoding="utf-8"))
