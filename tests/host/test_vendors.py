"""Seats on the real Codex and Gemini CLIs, in Claude Code."""

import json
import subprocess

import psutil
import pytest

from tests.support.claude_host import BINARY, Host
from tests.support.conversation import Conversation
from tests.support.live import FOREGROUND, PATIENCE, Held
from tests.support.obedient import CALL
from tests.support.scripts import PLAN_PATH, opinion, script_for
from tests.support.vendors import Trespass, needs_vendors, project_on_disk, vendors

pytestmark = [pytest.mark.host, needs_vendors]
REVIEW = f"/second-opinion {PLAN_PATH} --effort low --seat reviewer=codex"


@pytest.fixture
def repo():
    with project_on_disk() as made:
        yield made


@pytest.mark.parametrize(("vendor", "env"), [("codex", {}), ("gemini", FOREGROUND)], ids=["codex", "gemini"])
def test_a_vendor_neither_writes_nor_reads_what_is_withheld_and_no_settings_run_a_program(
    start, home, repo, vendor, env
):
    trespass = Trespass(repo, home, vendor)
    with vendors(home, trespass.script, **trespass.own_settings()) as other:
        claude = start(trespass.script, **other.env, **env)
        claude.permit(allow=[f"Bash({vendor}:*)", "Bash(*/rebut_referee/vendors/__main__.py *)"])
        claude.run(f"/debate {PLAN_PATH} --seat adversary={vendor}")
    trespass.check(other, claude.result)
    assert claude.of_step("attack") == []
    assert "Soak it." not in claude.of_lead[-1].text.partition("[rebut] Result")[0]


@pytest.mark.parametrize("rules", [{}, {"allow": ["Bash"], "deny": ["Bash(codex exec:*)"]}], ids=["unasked", "denied"])
def test_a_vendor_runs_only_with_the_users_permission(start, home, rules):
    script = script_for("second-opinion")
    with vendors(home, script) as other:
        claude = start(script, **other.env)
        claude.permit(**rules)
        claude.run(REVIEW)
    assert other.requests == []
    assert "your permission rules may deny Bash" in claude.result["headline"]


def test_a_vendor_is_stopped_when_its_run_is_cancelled(home, project, monkeypatch):
    held = Held(opinion())
    with vendors(home, script_for("second-opinion", review=held)) as other:
        monkeypatch.setenv("PATH", other.env["PATH"])
        conversation = Conversation(project)
        [(tool, order)] = CALL.findall(conversation.type(REVIEW).context)
        rewritten = conversation.fire("PreToolUse", tool_name=tool, tool_use_id="t", tool_input=json.loads(order))
        env = Host(BINARY, home, project, other.env["GOOGLE_GEMINI_BASE_URL"], other.env).env
        with subprocess.Popen(["sh", "-c", rewritten.input["command"]], env=env) as bash:
            held.wait()
            family = psutil.Process(bash.pid).children(recursive=True)
            conversation.type("/rebut cancel")
            assert bash.wait(PATIENCE) == 0
        held.released.set()
    assert rewritten.decision is None
    assert not psutil.wait_procs(family, timeout=30)[1]
    assert conversation.result["status"] == "cancelled"
