import json
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from rebut.cli import main
from rebut.doctor import firing
from rebut.doctor.programs import TESTED_CLAUDE_CODE
from tests.support.installs import mtimes, put, settings_of, tree
from tests.support.machines import AWKWARD, clean_copy, path_with, share_byte_code
from tests.support.scripts import make_project
from tests.support.vendors import configure

pytestmark = pytest.mark.external
PYTHON = Path(sys.executable)


def claude(version=TESTED_CLAUDE_CODE, plugins=()):
    return f"case $1 in --version) echo '{version} (Claude Code)';; *) printf %s '{json.dumps(plugins)}';; esac"


@pytest.fixture
def project(tmp_path, home, monkeypatch):
    def furnish(stage, files, as_usual=firing._Stage.furnish):
        as_usual(stage, files)
        share_byte_code(home, stage.folder / "state")

    monkeypatch.setattr(firing._Stage, "furnish", furnish)
    root = make_project(tmp_path / AWKWARD).root
    monkeypatch.chdir(root)
    programs = {"python3": PYTHON, "git": Path(shutil.which("git")), "claude": claude()}
    monkeypatch.setenv("PATH", path_with(tmp_path / "bin", **programs))
    return root


@pytest.fixture
def installed(project):
    assert rebut("install").exit_code == 0
    return project


@pytest.fixture
def plugin(tmp_path, request):
    root = clean_copy(tmp_path / "plugin")
    request.getfixturevalue("project")
    entry = {"id": "rebut@rebut", "enabled": True, "installPath": str(root)}
    path_with(tmp_path / "bin", claude=claude(plugins=[entry]))
    return root


def rebut(*arguments):
    return CliRunner().invoke(main, arguments)


def complaints():
    """The exit status, and every line but those that say "ok" and the last."""
    result = rebut("doctor")
    return result.exit_code, [" ".join(line.split()) for line in result.output.splitlines()[:-1] if line[:2] != "ok"]


@pytest.mark.smoke
@pytest.mark.parametrize("layout", ["project", "user"])
def test_a_sound_install_answers_every_hook_and_nothing_is_touched(project, home, layout):
    rebut("install", *["--user"] * (layout == "user"))
    before = tree(project), mtimes(project), tree(home)
    result = rebut("doctor")
    assert result.output.splitlines() == [
        f"ok       Claude Code {TESTED_CLAUDE_CODE}",
        f"ok       the hooks have Python {sys.version.split()[0]}, as python3",
        "ok       codex is not installed; only --seat SEAT=codex needs it",
        "ok       gemini is not installed; only --seat SEAT=gemini needs it",
        f"ok       the {layout} install in {home if layout == 'user' else project}/.claude is up to date",
        f"ok       the {layout} install started a trial run, and the referee answered all 15 hooks",
        "No problem found.",
    ]
    assert (result.exit_code, (tree(project), mtimes(project), tree(home))) == (0, before)


@pytest.mark.smoke
def test_no_install_is_a_problem(project):
    fix = "fix: rebut install, or for all your projects: rebut install --user"
    assert complaints() == (1, ["problem rebut is not installed here", fix])


@pytest.mark.parametrize("python", ["exit 9", "echo Python 3.8.10"])
def test_a_missing_python_is_found(installed, tmp_path, python):
    path_with(tmp_path / "bin", python3=python)
    assert complaints() == (
        1,
        [
            "problem the hooks find no Python 3.9 or later on PATH, as python3, python or py",
            "fix: install one, and start Claude Code from a shell that has it on PATH",
        ],
    )


def test_a_python_that_only_knows_its_version_fails_the_firing(installed, tmp_path):
    path_with(tmp_path / "bin", python3="echo Python 3.12.0")
    fault = "problem the UserPromptExpansion hook of the project install fails: the referee did not start"
    assert complaints() == (1, [fault, "fix: rebut install"])


def test_an_older_claude_code_is_found_by_number_not_by_spelling(installed, tmp_path):
    path_with(tmp_path / "bin", claude=claude("2.1.99"))
    old = f"problem Claude Code 2.1.99 is older than {TESTED_CLAUDE_CODE}, which rebut is tested on"
    assert complaints() == (1, [old, "fix: claude update"])


def test_without_claude_on_path_the_rest_is_still_checked(installed, tmp_path):
    (tmp_path / "bin/claude").unlink()
    unchecked = "warning `claude --version` does not answer, so Claude Code and its plugins were not checked"
    assert complaints() == (0, [unchecked, "fix: install Claude Code, or put it on PATH"])


def test_disabled_hooks_are_found_unless_a_nearer_file_enables_them(installed, home):
    settings = put(home, "settings.json", '{"disableAllHooks": true}')
    fix = f'fix: take "disableAllHooks" out of {settings}'
    assert complaints() == (1, ["problem hooks are disabled, so the referee never starts", fix])
    put(installed, "settings.local.json", '{"disableAllHooks": false}')
    assert complaints() == (0, [])


def test_a_denied_tool_is_a_warning(installed):
    settings = put(installed, "settings.local.json", '{"permissions": {"deny": ["Agent", "Bash(rm:*)"]}}')
    fix = f'fix: take "Agent" out of permissions.deny in {settings}'
    assert complaints() == (0, ["warning Agent is denied, so a run that needs it ends incomplete", fix])


def test_malformed_settings_are_shown_with_their_place(installed):
    settings = put(installed, "settings.json", '{"a": 1,}')
    status, lines = complaints()
    assert (status, lines[0].partition(": error")[0]) == (1, f"problem {settings}:1:8")
    assert f"fix: mend {settings}" in lines


@pytest.mark.smoke
def test_lost_files_and_lost_hooks_are_stale_until_the_fix_is_run(installed):
    (installed / ".claude/hooks/rebut/referee.py").unlink()
    put(installed, "settings.json", json.dumps({**settings_of(installed), "hooks": {}}))
    stale = "problem the project install is stale: hooks/rebut/referee.py, settings.json"
    assert complaints() == (1, [stale, "fix: rebut install"])
    rebut("install")
    assert complaints() == (0, [])


def test_code_that_came_with_a_clone_is_never_run(installed, tmp_path):
    put(installed, "hooks/rebut/json.py", f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert complaints() == (0, [])
    launcher = put(installed, "hooks/rebut/launch.sh", f": > '{tmp_path}/ran'")
    assert complaints() == (
        1,
        [f"problem {launcher} was edited by hand", "fix: rebut install --force, which backs it up"],
    )
    assert not (tmp_path / "ran").exists()


def test_a_double_install_is_a_warning(plugin):
    rebut("install")
    assert complaints() == (
        0,
        [
            (
                "warning rebut is installed more than once (project, plugin): each event counts once, but every "
                "request lists its agents again"
            ),
            "fix: keep one, for example with: claude plugin uninstall rebut@rebut",
        ],
    )


def test_a_plugin_that_has_lost_a_module_fails_the_firing(plugin):
    (plugin / "plugin/rebut_referee/hooks/main.py").unlink()
    assert complaints() == (
        1,
        [
            (
                "problem the UserPromptExpansion hook of the plugin install fails: "
                "ModuleNotFoundError: No module named 'rebut_referee.hooks.main'"
            ),
            "fix: claude plugin uninstall rebut@rebut && claude plugin install rebut@rebut",
        ],
    )


def test_a_referee_that_gives_up_in_mid_run_fails_the_firing(plugin):
    (plugin / "plugin/rebut_referee/hooks/turns.py").write_text("raise OSError('worn out')")
    status, lines = complaints()
    assert (status, "hook of the plugin install fails" in lines[0], "worn out" in lines[0]) == (1, True, True)


def test_a_plugin_of_another_release_is_found(plugin):
    (plugin / "commands/debate.md").write_text("older")
    status, lines = complaints()
    assert (status, lines[0]) == (
        1,
        f"problem the plugin install in {plugin} differs from this rebut: commands/debate.md",
    )


def test_a_command_that_takes_our_name_is_found(plugin, project):
    theirs = put(project, "commands/debate.md", "Argue.")
    assert complaints() == (1, [f"problem /debate runs {theirs}, not rebut", "fix: rename it, or type /rebut:debate"])


def test_an_agent_shadows_ours_by_its_name_not_by_its_role(installed):
    put(installed, "agents/proponent.md", "---\nname: proponent\n---\n")
    theirs = put(installed, "agents/mine/x.md", "---\r\nname: 'rebut-proponent'\r\n---\r\n")
    shadow = f"problem {theirs} is named rebut-proponent, and can run in place of our agent"
    assert complaints() == (1, [shadow, "fix: give it another name"])


def test_bad_config_is_shown_with_its_place(installed):
    (installed / ".rebut").mkdir()
    (installed / ".rebut/config.json").write_text('{"teams": "of"}')
    status, lines = complaints()
    assert (status, lines[0].partition(": error")[0]) == (1, "problem .rebut/config.json:1:11")
    assert lines[-1] == f"fix: mend it in {installed}/.rebut"


def test_required_teams_are_a_problem_until_the_fix_is_run(installed):
    (installed / ".rebut").mkdir()
    (installed / ".rebut/config.json").write_text('{"teams": "required"}')
    off = 'problem "teams" is "required" in .rebut/config.json, and agent teams are off'
    assert complaints() == (1, [off, "fix: rebut install --teams"])
    rebut("install", "--teams")
    assert complaints() == (0, [])


def test_own_specs_that_no_install_carries_are_found(project):
    rebut("install", "--user")
    (project / ".rebut/protocols").mkdir(parents=True)
    (project / ".rebut/protocols/debate.yaml").write_text("version: 1\nname: debate\nextends: debate\ndeadline: 5m\n")
    assert complaints() == (1, ["problem this project's own specs in .rebut/ are not installed", "fix: rebut install"])


def test_a_state_folder_that_cannot_be_made_is_found(installed, monkeypatch):
    monkeypatch.setenv("REBUT_STATE_DIR", str(installed / "calc.py/state"))
    fix = "fix: set REBUT_STATE_DIR to a folder that you can write to"
    assert complaints() == (1, [f"problem run logs cannot be written to {installed}/calc.py/state", fix])


def test_a_part_of_the_install_that_git_ignores_is_named(installed):
    (installed / ".gitignore").write_text("commands/\n")
    status, lines = complaints()
    assert (status, lines[1]) == (1, "fix: commit it with git add --force")
    assert lines[0].startswith("problem git ignores .claude/commands/")


def test_other_vendors_are_named_and_one_that_has_a_seat_must_be_there(installed, home, tmp_path):
    path_with(tmp_path / "bin", codex="echo codex-cli 0.177.3")
    configure(home, seats={"critic": "gemini:flash"})
    assert "ok       codex 0.177.3 is installed, for --seat SEAT=codex\n" in rebut("doctor").output
    assert complaints() == (
        1,
        [
            f"problem {home}/.config/rebut/config.json gives a seat to gemini, which is not installed",
            "fix: npm install -g @google/gemini-cli",
        ],
    )
