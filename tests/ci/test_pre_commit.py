"""The hook of .pre-commit-hooks.yaml, installed and run by the real pre-commit."""

import json
import subprocess
import sys

import pytest

from tests.support.actions import OFFLINE_PIP
from tests.support.headless import shell
from tests.support.machines import clean_copy
from tests.support.repos import make_repo
from tests.support.scripts import critique, opinion, quote, script_for


@pytest.mark.external
def test_a_commit_is_stopped_by_a_finding_in_what_it_commits(home, repo, tmp_path):
    def review(turn):
        finding = critique("It is negative", "blocking", quote("limit = -1000", 1, "calc.py"))
        return opinion(finding) if "+limit = -1000" in turn.text else opinion()

    hooks = make_repo(clean_copy(tmp_path / "rebut", "generator", "plugin", "*.toml", "README.md", ".pre-commit*"))
    revision = hooks.commit()
    with shell(home, repo.root, script_for("second-opinion", review=review)) as user:
        hook = {"id": "rebut", "args": ["--seat-command", user.relay]}
        config = {"repos": [{"repo": hooks.path, "rev": revision, "hooks": [hook]}]}
        repo.commit({".pre-commit-config.yaml": json.dumps(config)})
        (home / ".gitconfig").write_text("[user]\nname = test\nemail = test@example.invalid\n")

        def run(*command):
            env = user.env | OFFLINE_PIP | {"PATH": "/usr/bin:/bin"}
            return subprocess.run(command, cwd=repo.root, env=env, text=True, capture_output=True, check=False)

        assert run(sys.executable, "-m", "pre_commit", "install").returncode == 0
        reworded = run("git", "commit", "--amend", "--message=Reworded")
        assert (reworded.returncode, user.requests) == (0, []), reworded.stderr

        repo.write({"check.py": None})
        deletion = run("git", "commit", "--all", "--message=Delete")
        assert deletion.returncode == 0, deletion.stderr
        assert "-assert add(2, 3) == 5" in user.of_step("review")[0].text

        repo.write({"calc.py": "limit = -1000\n"})
        stopped = run("git", "commit", "--all", "--message=Limit")
    assert "It is negative" in stopped.stderr
    assert (stopped.returncode, repo.git("log", "-1", "--format=%s")) == (1, "Delete")
