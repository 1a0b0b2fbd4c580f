"""Someone who types the manual's commands into a small project, whose seats are scripted.

Slash commands go to the hooks in this process, and `claude -p` is a stand-in, for speed. tests/host has the real one.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

from rebut_referee.store.folders import find_run, run_folders
from rebut_referee.store.log import read_ledger
from tests.support import builds, fixes
from tests.support.claude_host import BINARY
from tests.support.conversation import Conversation, latest_result
from tests.support.machines import clean_copy, path_with
from tests.support.own_specs import blocks, write
from tests.support.repos import make_repo
from tests.support.scripts import FILES, PLAN, STILL_OPEN, Script, critique, debate, for_each, quote, script_for
from tests.support.shared import ROOT

PROGRAMS = Path(sys.executable).parent
_AS_CLAUDE = """\
import json, sys
print(json.dumps({"result": sys.stdin.read()}))
"""
_MAY_FIND_FAULT = re.compile(r"rebut (run|fix|recheck|dispute)\b|-m benchmarks")


def make_shop(folder):
    """On a branch whose one commit has a bug."""
    before = {"shop.py": fixes.CODE.partition("\n\n\n")[0] + "\n", "test_shop.py": fixes.TESTS}
    repo = make_repo(folder, {**FILES, **before, "plan.md": PLAN, "docs/research/cache.md": PLAN})
    repo.git("switch", "--quiet", "--create", "feature")
    repo.commit({"shop.py": fixes.CODE})
    return repo


class Seats:
    """Answers as the protocol of the latest run needs."""

    def __init__(self, repo):
        self._repo = repo

    def reply(self, step, seat, text):
        ledger = read_ledger(find_run(self._repo.path))
        if step == "recheck" and (self._repo.root / "shop.py").read_text() != fixes.MENDED:
            return Script({step: STILL_OPEN}).reply(step, seat, text)
        return self._script(ledger.protocol["name"], ledger.target["path"]).reply(step, seat, text)

    def _script(self, protocol, path):
        repo = self._repo
        if protocol in ("second-opinion", "fix"):
            return fixes.fix_script(against={"findings": []})
        if protocol == "recheck":
            return fixes.fix_script(review={"findings": []})
        if protocol == "dispute":
            return Script({"dispute": for_each("rulings", ruling="stands", reason="There is no cart.py.")})
        if protocol == "debate":
            return Script(debate(path))
        if protocol == "threats":
            threats = {"threats": [critique(evidence=quote(path=path))]}
            return Script({"attack": threats, "rule": for_each("rulings", ruling="real", reason="It works.")})
        if protocol == "dev-loop":
            return builds.loop_script(repo)
        if protocol == "spikes":
            frame = {"frame": {"spikes": [builds.spike("map")]}, "agree": {"agreed": True}}
            return Script({**frame, "plan": builds.planning(repo), "experiment": builds.experimenting(repo)})
        return script_for(protocol)


class Reader:
    def __init__(self, repo, seats, terminal):
        self.repo, self.folder, self.home = repo, repo.root, terminal.home
        self._talk = Conversation(repo.root, seats)
        self._relay = terminal.relay
        as_claude = f"{self._relay} | {shlex.join([sys.executable, '-S', '-c', _AS_CLAUDE])}"
        claude = f'[ "$1" = -p ] || exec {shlex.quote(str(BINARY))} "$@"\n{as_claude}'
        programs = path_with(self.home / "programs", claude=claude, rebut=PROGRAMS / "rebut", python3=_lent("python"))
        self.env = {**terminal.env, "PATH": f"{programs}:/usr/bin:/bin"}

    def type(self, line):
        """What it prints. Fails if it is refused, or leaves a run unfinished."""
        runs = run_folders(self.repo.path)
        with mock.patch.dict(os.environ, self.env, clear=True):
            printed = self._in_claude_code(line) if line.startswith("/") else self._in_the_shell(line)
        if run_folders(self.repo.path) != runs or "resume" in line:
            assert latest_result(self.repo.root)["status"] == "complete", printed
        return printed

    def _in_claude_code(self, line):
        talk = self._talk
        if (installed := self.repo.root / ".claude/hooks/rebut").is_dir():
            talk.hooks, talk.layout = installed, "project"
        talk.notices.clear()
        reply = talk.type(line)
        assert reply.raw, "there is no such command"
        assert reply.decision != "block", reply.reason
        if "stopReason" in reply.raw:
            return reply.raw["stopReason"]
        talk.play(until="ANSWER agree")
        if talk.unread:
            builds.agreed(talk)
        return "\n".join(talk.notices).replace("rebut: ", "")

    def _in_the_shell(self, line):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        command = ["bash", "-o", "pipefail", "-c", line]
        done = subprocess.run(command, cwd=self.folder, env=self.env, timeout=300, check=False, **options)
        assert done.returncode in ((0, 1) if _MAY_FIND_FAULT.search(line) else (0,)), done.stdout
        return done.stdout

    def review(self):
        self.type("/second-opinion")

    def mend_by_hand(self):
        self.repo.write({"shop.py": fixes.MENDED})

    def start_a_review(self):
        self._talk.type("/second-opinion")
        self._talk.unread = ""

    def lose_a_seat(self):
        broken = path_with(self.home / "broken", claude="exit 1")
        self._in_the_shell(f'PATH={broken}:"$PATH" rebut run second-opinion --effort low; [ $? = 3 ]')

    def install_both_ways(self):
        self.type("rebut install")
        clone = clean_copy(self.home / "rebut", ".claude-plugin", "commands")
        self.type(f"claude plugin marketplace add {clone} && claude plugin install rebut@rebut")

    def write_a_reviewer(self):
        path_with(self.repo.root, **{"my-reviewer": self._relay})

    def write_the_tutorials_spec(self):
        write(self.repo.root, "protocols/threats.yaml", *blocks("tutorial.md", "yaml"))

    def enter_a_clone(self):
        """Its environment is this one, and pytest only collects a few tests there: the suite cannot run itself."""
        self.folder = clean_copy(self.home / "rebut", ":!tests", ":!benchmarks/quality/cases")
        clean_copy(self.folder, *(f"tests/{each}" for each in _SOME_TESTS))
        path_with(
            self.folder / ".venv/bin", pip="exit 1", **{name: _lent(name) for name in ("python", "pytest", "rebut")}
        )
        for stamp in (".installed", ".installed[test]"):
            shutil.copy(ROOT / "pyproject.toml", self.folder / ".venv" / stamp)
        self.env["PYTEST_ADDOPTS"] = "--collect-only --quiet --assert=plain"

    def put_first_on_the_path(self, folder):
        self.env["PATH"] = f"{folder}{os.pathsep}{self.env['PATH']}"


_SOME_TESTS = ("conftest.py", "support", "properties", "protocols/test_against.py")


def _lent(name):
    return f'exec {shlex.quote(str(PROGRAMS / name))} "$@"'
