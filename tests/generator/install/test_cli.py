"""The two commands, with the shipped bundle."""

import pytest
from click.testing import CliRunner

from rebut.cli import main
from tests.support.installs import put, settings_of, tree
from tests.support.repos import make_repo


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)
    return tmp_path


def rebut(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_check_and_dry_run_write_nothing_and_check_fails_until_installed(project):
    check, dry = rebut("install", "--check"), rebut("install", "--dry-run")
    assert (check.exit_code, dry.exit_code, tree(project)) == (1, 0, {})
    assert check.output == f"rebut is not installed in {project}/.claude. Run `rebut install`.\n"
    assert "+++ b/.claude/settings.json\n" in dry.stdout
    assert [rebut("install").exit_code, rebut("install", "--check").exit_code] == [0, 0]
    assert [rebut("uninstall", "--dry-run").exit_code, rebut("install", "--check").exit_code] == [0, 0]
    assert (rebut("uninstall").exit_code, tree(project)) == (0, {})
    assert rebut("uninstall").output == f"rebut is not installed in {project}/.claude.\n"


def test_an_install_holds_no_absolute_path(project, home):
    rebut("install", "--teams")
    assert settings_of(project)["teammateMode"] == "in-process"
    everything = b"".join(filter(None, tree(project).values()))
    assert bytes(project) not in everything
    assert bytes(home) not in everything


def test_a_kept_edit_exits_1_until_forced(project):
    rebut("install")
    put(project, "commands/debate.md", "mine")
    runs = [("install",), ("install", "--check"), ("uninstall",), ("install", "--force"), ("install", "--check")]
    assert [rebut(*run).exit_code for run in runs] == [1, 1, 1, 0, 0]


def test_a_user_install_goes_to_the_config_folder_and_ignores_the_projects_specs(project, home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "config"))
    put(project, "../.rebut/protocols/broken.yaml", "[")
    assert rebut("install", "--user").exit_code == 0
    assert (home / "config/commands/debate.md").is_file()
    assert (rebut("uninstall", "--user").exit_code, tree(home)) == (0, {})


@pytest.mark.parametrize("options", [("--user", "--project", "."), ("--watch", "--check")])
def test_options_that_contradict_each_other_are_refused(project, options):
    assert (rebut("install", *options).exit_code, tree(project)) == (2, {})


def test_a_disk_fault_is_a_message(project):
    (project / ".claude/settings.json").mkdir(parents=True)
    result = rebut("install")
    assert result.exit_code == 2
    assert result.output.startswith(f"error: {project}/.claude/settings.json: Is a directory\n")


def test_an_uninstall_that_finds_nothing_points_to_the_users_install(project, home):
    rebut("install", "--user")
    assert rebut("uninstall").output.splitlines() == [
        f"rebut is not installed in {project}/.claude.",
        f"It is in {home}/.claude: add --user to remove that.",
    ]


@pytest.mark.parametrize("pattern", ["runs/", "core", "store/\n*.sh\nprotocols"])
def test_a_clone_gets_the_whole_install_whatever_folder_names_git_ignores(tmp_path, pattern):
    repo = make_repo(tmp_path / "repo", {".gitignore": f"{pattern}\n"})
    assert "git ignores" not in rebut("install", "--project", repo.path).output
    put(repo.root, "hooks/rebut/rebut_referee/__pycache__/text.cpython-39.pyc", "")
    repo.commit()
    repo.git("clone", "--quiet", ".", str(tmp_path / "clone"))
    assert rebut("install", "--check", "--project", str(tmp_path / "clone")).exit_code == 0
    assert ".pyc" not in repo.git("ls-files")


@pytest.mark.parametrize(("pattern", "named"), [("hooks/", True), ("agents", True), (".claude/", False)])
def test_a_part_of_the_install_that_git_still_ignores_is_named(tmp_path, pattern, named):
    repo = make_repo(tmp_path / "repo", {".gitignore": f"{pattern}\n"})
    for options in ([], [], ["--check"]):
        assert (f"git ignores .claude/{pattern}" in rebut("install", "--project", repo.path, *options).output) is named
