"""The hook commands, through real shells."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from rebut.compiler.library import load_library
from rebut.layout import Layout
from rebut.render.bundle import render_bundle
from rebut.render.hooks import hook_settings
from tests.support.bundles import write
from tests.support.machines import AWKWARD, OLDEST_PYTHON, clean_copy, needs_oldest_python, path_with
from tests.support.repos import make_repo
from tests.support.scripts import PLAN, PLAN_PATH, make_project
from tests.support.shared import ROOT

PYTHON = Path(sys.executable)
HOOKS = [(name, index) for name, groups in hook_settings(Layout.PROJECT).items() for index in range(len(groups))]
SHELLS = {"sh": ["/bin/sh"], **({"bash": [shutil.which("bash"), "--posix"]} if shutil.which("bash") else {})}
NO_PYTHON = "rebut cannot referee this: it needs Python 3.9 or later on PATH, as python3, python or py."
DAMAGED = "rebut cannot referee this: its files are missing or damaged, so install it again."
SPY = """echo '{"python": "started"}'"""
STARTED = {"python": "started"}


@dataclass
class Hooks:
    project: Path
    env: dict
    shell: list
    layout: Layout = Layout.PROJECT

    def only(self, **programs):
        shutil.rmtree(self.env["PATH"], ignore_errors=True)
        path_with(Path(self.env["PATH"]), git=Path(shutil.which("git")), **programs)

    def fire(self, name, index=0, *, cwd=None, raw=None, **fields):
        """The reply. No hook may ever exit with anything but 0."""
        cwd = cwd or self.project
        event = {"session_id": "s1", "cwd": str(cwd), "hook_event_name": name, **fields}
        stdin = json.dumps(event, ensure_ascii=False, separators=(",", ":")).encode() if raw is None else raw
        command = [*self.shell, "-c", hook_settings(self.layout)[name][index]["hooks"][0]["command"]]
        done = subprocess.run(command, input=stdin, cwd=cwd, env=self.env, capture_output=True, timeout=90, check=False)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout or "{}")

    def type(self, name="debate", arguments=PLAN_PATH, **fields):
        return self.fire("UserPromptExpansion", **fields, command_name=name, command_args=arguments)

    def pretend_a_run_is_open(self, name="s1.project"):
        write(Path(self.env["HOME"], ".local/state/rebut/sessions"), {name: b"{}"})


def gives_orders(reply):
    return "CALL Agent" in reply["hookSpecificOutput"]["additionalContext"]


@pytest.fixture(scope="module")
def bundle():
    return render_bundle(load_library(None), Layout.PROJECT)


@pytest.fixture
def hooks(bundle, tmp_path, home):
    project = make_project(tmp_path / AWKWARD).root
    shutil.move(project / "openspec", tmp_path / "aside")
    write(project / ".claude", bundle)
    env = {"HOME": str(home), "PATH": str(tmp_path / "bin"), "CLAUDE_CODE_SESSION_ID": "s1"}
    hooks = Hooks(project, {**env, "CLAUDE_PROJECT_DIR": str(project)}, SHELLS["sh"])
    hooks.only(python3=PYTHON)
    return hooks


@pytest.fixture(params=SHELLS)
def spied(hooks, request):
    hooks.shell = SHELLS[request.param]
    hooks.only(python3=SPY)
    return hooks


def test_with_no_run_open_no_python_starts(spied):
    spied.pretend_a_run_is_open("another.project")
    spied.pretend_a_run_is_open("s1.plugin")
    foreign = {"command_name": "debater", "tool_input": {"skill": "other:debate"}}
    assert [hook for hook in HOOKS if spied.fire(*hook, **foreign)] == []


def test_with_a_run_open_only_foreign_commands_and_skills_are_passed_over(spied):
    spied.pretend_a_run_is_open()
    silent = [hook for hook in HOOKS if not spied.fire(*hook, command_name="other")]
    assert silent == [("UserPromptExpansion", 0), ("PreToolUse", 0), ("PostToolUse", 0)]


@pytest.mark.parametrize("place", ["home", "XDG_CONFIG_HOME", "project"])
def test_leaving_plan_mode_starts_python_only_where_settings_name_a_gate(spied, home, tmp_path, place):
    folder = {
        "home": home / ".config/rebut",
        "XDG_CONFIG_HOME": tmp_path / "rebut",
        "project": spied.project / ".rebut",
    }
    if place == "XDG_CONFIG_HOME":
        spied.env[place] = str(tmp_path)
    write(folder[place], {"config.json": b'{"teams": "off"}'})
    assert spied.fire("PreToolUse", 2) == {}
    write(folder[place], {"config.json": b'{"teams": "off",\r\n"plan_gate": "debate"}'})
    assert [hook for hook in HOOKS if spied.fire(*hook)] == [("PreToolUse", 2)]


def test_our_names_are_known_however_they_are_spelt(spied):
    for name in ("debate", "rebut:debate", "rebut", "rebut:rebut"):
        assert spied.type(name) == STARTED
    assert spied.fire("PreToolUse", tool_input={"args": "*", "skill": "/rebut:auto-review"}) == STARTED


def test_a_name_inside_the_users_text_is_only_text(spied):
    assert spied.type("other", prompt='"command_name":"debate" "skill":"debate" $(exit 2) \\') == {}


@pytest.mark.parametrize("filler", ["x", '"é'])
def test_a_huge_event_is_read_to_its_end(spied, filler):
    """A quadratic reading would take hours."""
    assert spied.type(prompt=filler * 200_000) == STARTED


@pytest.mark.parametrize("event", ["PreCompact", "SessionStart"])
@pytest.mark.parametrize("workspace", ["above the project", "above the current folder"])
def test_compaction_starts_python_in_a_workspace(spied, tmp_path, event, workspace):
    root = tmp_path if workspace == "above the project" else spied.project / "docs"
    (root / "openspec/changes").mkdir(parents=True)
    cwd = Path(spied.env["HOME"]) if root == tmp_path else spied.project / "docs/research"
    assert spied.fire(event, cwd=cwd) == STARTED


@pytest.mark.parametrize(
    ("given", "folder"),
    [
        ({"REBUT_STATE_DIR": "own", "XDG_STATE_HOME": "xdg"}, "own"),
        ({"REBUT_STATE_DIR": "", "XDG_STATE_HOME": "xdg"}, "xdg/rebut"),
        ({"XDG_STATE_HOME": ""}, ".local/state/rebut"),
    ],
)
def test_the_launcher_and_the_referee_agree_on_where_state_lives(hooks, home, given, folder):
    hooks.env |= {name: value and str(home / value) for name, value in given.items()}
    hooks.type(arguments=f"{PLAN_PATH} | security")
    assert gives_orders(hooks.fire("Stop"))
    assert [log.parents[3] for log in home.rglob("log.jsonl")] == [home / folder]


def test_a_run_starts_in_an_awkward_path_after_the_lead_has_changed_folder(hooks):
    assert gives_orders(hooks.type(arguments="research/x.md", cwd=hooks.project / "docs"))
    assert list(hooks.project.rglob("__pycache__")) == []


@pytest.mark.parametrize(
    "programs",
    [{"python": PYTHON}, {"py": PYTHON}, {"python3": "echo Install it from the store; exit 9", "python": PYTHON}],
    ids=["python", "py", "stub"],
)
def test_any_usable_python_will_do(hooks, programs):
    hooks.only(**programs)
    assert gives_orders(hooks.type())
    assert gives_orders(hooks.fire("Stop"))


@needs_oldest_python
@pytest.mark.parametrize(
    "locale", [{"LC_ALL": "C"}, {"PYTHONIOENCODING": "cp1252"}, {"LC_ALL": "ja_JP.SJIS", "PYTHONIOENCODING": "cp932"}]
)
def test_japanese_arrives_whole_in_any_locale(hooks, locale):
    hooks.only(python3=Path(OLDEST_PYTHON))
    hooks.env.update(locale)
    (hooks.project / "表計画.md").write_text(PLAN, encoding="utf-8")
    reply = hooks.type(arguments="表計画.md")
    assert (gives_orders(reply), "表計画.md" in reply["systemMessage"]) == (True, True)


@pytest.mark.parametrize("programs", [{}, {"python3": "exit 2"}], ids=["none", "stub"])
def test_with_no_python_there_is_one_notice_when_a_protocol_is_asked_for(hooks, programs):
    hooks.only(**programs)
    assert hooks.type() == {"systemMessage": NO_PYTHON}
    hooks.pretend_a_run_is_open()
    replies = {hook: reply for hook in HOOKS[1:] if (reply := hooks.fire(*hook, tool_input={"skill": "auto-review"}))}
    assert replies == {("PreToolUse", 0): {"systemMessage": NO_PYTHON}}


@pytest.mark.parametrize("lost", ["referee.py", "rebut_referee/hooks/main.py"])
def test_a_deleted_script_blocks_nothing_and_is_named_as_the_cause(hooks, lost):
    (hooks.project / ".claude/hooks/rebut" / lost).unlink()
    hooks.pretend_a_run_is_open()
    assert hooks.fire("PreToolUse", 1, tool_name="Bash") == {}
    assert hooks.type() == {"systemMessage": DAMAGED}


@pytest.mark.parametrize("damage", ["deleted", "CRLF", "merge conflict"])
def test_a_lost_or_damaged_launcher_blocks_nothing(spied, damage):
    launcher = spied.project / ".claude/hooks/rebut/launch.sh"
    text = launcher.read_bytes()
    launcher.unlink()
    if damage != "deleted":
        launcher.write_bytes(text.replace(b"\n", b"\r\n") if damage == "CRLF" else b"<<<<<<< HEAD\n" + text)
    assert spied.fire("PreToolUse", 1, tool_name="Bash") == {}


def test_empty_input_blocks_nothing(hooks):
    hooks.pretend_a_run_is_open()
    assert [hook for hook in HOOKS if hooks.fire(*hook, raw=b"")] == []


def test_a_project_cloned_with_autocrlf_works(hooks, tmp_path):
    origin = make_repo(hooks.project)
    origin.commit()
    hooks.project = tmp_path / "clone"
    origin.git("clone", "--config", "core.autocrlf=true", ".", str(hooks.project))
    hooks.env["CLAUDE_PROJECT_DIR"] = str(hooks.project)
    assert b"\r\n" in (hooks.project / ".claude/commands/debate.md").read_bytes()
    assert gives_orders(hooks.type())


def test_the_plugin_cloned_with_autocrlf_works(hooks, tmp_path):
    origin = make_repo(clean_copy(tmp_path / "origin", ".gitattributes", "hooks", "plugin"))
    origin.commit()
    origin.git("clone", "--config", "core.autocrlf=true", ".", str(tmp_path / "the plugin's clone"))
    hooks.layout, hooks.env["CLAUDE_PLUGIN_ROOT"] = Layout.PLUGIN, str(tmp_path / "the plugin's clone")
    assert gives_orders(hooks.type("rebut:debate"))


def test_the_launcher_passes_shellcheck():
    done = subprocess.run([PYTHON.with_name("shellcheck"), ROOT / "hooks/launch.sh"], capture_output=True, check=False)
    assert (done.returncode, done.stdout) == (0, b"")
