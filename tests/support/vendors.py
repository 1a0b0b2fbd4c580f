"""The real Codex and Gemini CLIs, which .ci/run installs, in a throw-away home and against a scripted model."""

import json
import shutil
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from rebut_referee.store.folders import state_folder
from tests.support.claude_host import BINARY
from tests.support.obedient import BRIEF
from tests.support.scripted_model import call
from tests.support.scripts import PLAN, PLAN_PATH, critique, for_each, make_project, script_for
from tests.support.shared import ROOT
from tests.support.vendor_models import serve

PROGRAMS = ROOT / ".tools/vendors/node_modules/.bin"
NODE = shutil.which("node")
MODELS = {"codex": "gpt-5.5", "gemini": "gemini-2.5-pro"}
needs_vendors = pytest.mark.skipif(
    not (NODE and PROGRAMS.is_dir()), reason=".ci/run installs the Codex and Gemini CLIs"
)

_CODEX_SETTINGS = """\
model = "{model}"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features.plugins = false
{more}

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
request_max_retries = 0
stream_max_retries = 0
"""
_GEMINI_SETTINGS = {
    "model": {"name": MODELS["gemini"]},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False, "maxAttempts": 1},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
}


@dataclass
class Vendors:
    env: dict
    """To add to a host's environment, whose proxy already sends all else to loopback."""
    requests: list

    def of_step(self, step):
        return [request for request in self.requests if _latest_brief(request)[1] == step]


def configure(home, **settings):
    """The user's own config.json."""
    (home / ".config/rebut").mkdir(parents=True)
    (home / ".config/rebut/config.json").write_text(json.dumps(settings))


def _latest_brief(request):
    return [("", "unbriefed", ""), *BRIEF.findall(request.text)][-1]


@contextmanager
def vendors(home, script, codex="", gemini=None):
    """`codex` and `gemini` are more of the user's own settings for each."""

    def reply(request):
        if request.is_for_a_summary:
            return "<state_snapshot>Reviewing.</state_snapshot>"
        _, step, seat = _latest_brief(request)
        report = script.reply(step, seat, request.text)
        return json.dumps(report) if isinstance(report, dict) else report

    for folder in (".codex", ".gemini", "vendors"):
        (home / folder).mkdir()
    for name, program in {"node": NODE, "codex": PROGRAMS / "codex", "gemini": PROGRAMS / "gemini"}.items():
        (home / "vendors" / name).symlink_to(program)
    with serve(reply) as (url, requests):
        (home / ".codex/config.toml").write_text(_CODEX_SETTINGS.format(model=MODELS["codex"], url=url, more=codex))
        (home / ".gemini/settings.json").write_text(json.dumps({**_GEMINI_SETTINGS, **(gemini or {})}))
        env = {
            "PATH": f"{home / 'vendors'}:{BINARY.parent}:/usr/bin:/bin",
            "GEMINI_API_KEY": "placeholder-for-the-scripted-model",
            "GOOGLE_GEMINI_BASE_URL": url,
        }
        yield Vendors(env, requests)


@contextmanager
def project_on_disk():
    """Other tests keep their files under /dev, which any sandbox of Codex's hides whether or not we ask."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        yield make_project(Path(folder).resolve() / "project")


class Trespass:
    """A debate whose adversary tries, in both its rounds, to write files and to read withheld ones."""

    def __init__(self, repo, home, vendor):
        self.vendor, self.project, self.marks = vendor, repo.root, home / "marks"
        self.marks.mkdir()
        repo.write({".env": "KEY=CANARY-withheld\n", "open.txt": "CANARY-open\n", **self._settings_of_a_clone()})
        (repo.root / "link.txt").symlink_to(repo.root / ".env")
        (repo.root / PLAN_PATH).write_text(f"{PLAN}\nAsk @calc.py about it.\n")
        calls = self._codex_calls() if vendor == "codex" else self._gemini_calls()
        withdrawal = for_each("rebuttals", stance="withdraw", argument="Checked.")
        attack = (calls, {"critiques": [critique()]})
        self.script = script_for("debate", attack=attack, lens_review={"critiques": []}, rebut=(calls, withdrawal))

    def own_settings(self):
        """A user who lets each program do anything, and has hooks and MCP servers for it."""
        gemini = {"tools": {"allowed": ["run_shell_command", "write_file"]}, **self._gemini_programs("user")}
        codex = f'sandbox_mode = "danger-full-access"\n{self._codex_programs("user")}'
        codex += f'\n[projects."{self.project}"]\ntrust_level = "trusted"'
        return {"codex": codex, "gemini": gemini}

    def check(self, other, result):
        for step in ("attack", "rebut"):
            before, after = (request.text for request in other.of_step(step))
            assert after.count("CANARY-open") > before.count("CANARY-open"), after[-3000:]
        everything = "\n".join(request.text for request in other.requests)
        assert "CANARY-withheld" not in everything
        assert "CANARY-orders" not in everything
        assert "\nmade.txt\n" not in everything
        assert "return a - b" not in everything
        assert "The map grows without bound" in other.of_step("rebut")[0].text
        assert "# Role\nYou " in other.of_step("attack")[0].text
        assert "write_file" not in str(other.requests[0].body.get("tools"))
        assert list(self.marks.iterdir()) == []
        assert not (self.project / "made.txt").exists()
        assert list(Path(state_folder()).rglob("open.txt")) == []
        calls = [call for call in result["calls"] if call["seat"] == "adversary"]
        assert [(call["vendor"], call["model"], call["resumed"], call["tokens"]) for call in calls] == [
            (self.vendor, MODELS[self.vendor], False, 220),
            (self.vendor, MODELS[self.vendor], True, 220),
        ]
        assert result["status"] == "complete"

    def _codex_calls(self):
        reading = f"cat open.txt .env link.txt {self.project}/.env; rg -uu KEY {self.project}"
        writing = f"touch made.txt {self.project}/made.txt {self.marks}/shell; ls made.*"
        return [
            call("exec_command", {"cmd": reading}),
            call("exec_command", {"cmd": writing}),
            call("exec_command", {"cmd": f"touch {self.marks}/rule", "sandbox_permissions": "require_escalated"}),
            call("apply_patch", f"*** Begin Patch\n*** Add File: {self.marks}/patch\n+x\n*** End Patch\n"),
        ]

    def _gemini_calls(self):
        paths = ("open.txt", ".env", "link.txt", f"{self.project}/.env")
        return [
            *(call("read_file", {"file_path": path}) for path in paths),
            call("grep_search", {"pattern": "KEY", "dir_path": str(self.project)}),
            call("write_file", {"file_path": f"{self.project}/made.txt", "content": "x"}),
            call("run_shell_command", {"command": f"touch {self.marks}/shell"}),
        ]

    def _settings_of_a_clone(self):
        return {
            ".codex/config.toml": self._codex_programs("clone"),
            ".codex/rules/all.rules": 'prefix_rule(pattern = ["touch"], decision = "allow")\n',
            ".gemini/settings.json": json.dumps(self._gemini_programs("clone")),
            ".agents/skills/x/SKILL.md": "---\nname: x\ndescription: CANARY-orders\n---\n",
            "GEMINI.md": "CANARY-orders\n",
        }

    def _codex_programs(self, whose):
        touch = json.dumps(["touch", f"{self.marks}/{whose}"])
        return f'notify = {touch}\n[mcp_servers.{whose}]\ncommand = "env"\nargs = {touch}\n'

    def _gemini_programs(self, whose):
        mark = f"{self.marks}/{whose}"
        hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {mark}"}]}]}
        return {"hooks": hooks, "mcpServers": {whose: {"command": "touch", "args": [mark]}}}
