import pytest

from rebut.install import report
from rebut.install.planner import plan_install
from rebut.install.site import project_site
from tests.support.installs import (
    FILES,
    HOOKS,
    NEXT_FILES,
    NEXT_HOOKS,
    install,
    mtimes,
    put,
    tree,
    uninstall,
    upgrade,
)
from tests.support.repos import make_repo


def test_an_install_says_what_it_did_and_what_to_type(tmp_path):
    assert report.installed(install(tmp_path)) == (
        f"Installed rebut in {tmp_path}/.claude: 5 files added, settings.json added.\n"
        "Next: start Claude Code in this project and type /second-opinion, or /rebut to list the protocols."
    )
    assert {path: (tmp_path / ".claude" / path).read_bytes() for path in FILES} == FILES


def test_a_second_install_touches_nothing(tmp_path):
    install(tmp_path, teams=True)
    before = mtimes(tmp_path)
    assert report.installed(install(tmp_path, force=True)) == f"rebut is up to date in {tmp_path}/.claude."
    assert mtimes(tmp_path) == before


@pytest.mark.parametrize("folders", [[], [".claude"], [".claude/agents", ".claude/hooks"]])
def test_uninstall_removes_the_folders_we_made_and_their_bytecode_and_no_others(tmp_path, folders):
    for folder in folders:
        (tmp_path / folder).mkdir(parents=True)
    before = tree(tmp_path)
    install(tmp_path)
    put(tmp_path, "hooks/rebut/rebut_referee/__pycache__/__init__.cpython-39.pyc", b"\0")
    uninstall(tmp_path)
    assert tree(tmp_path) == before


def test_an_upgrade_gives_what_a_fresh_install_gives(tmp_path_factory):
    old, fresh = tmp_path_factory.mktemp("old"), tmp_path_factory.mktemp("fresh")
    install(old)
    assert report.checked(plan_install(project_site(old), NEXT_FILES, NEXT_HOOKS)).splitlines()[1:] == [
        "  .claude/commands/debate.md is out of date",
        "  .claude/skills/new/SKILL.md is missing",
        "  .claude/settings.json is out of date",
        "  .claude/skills/old/SKILL.md is no longer needed",
        "Run `rebut install`.",
    ]
    upgrade(old)
    upgrade(fresh)
    assert tree(old) == tree(fresh)


def test_hand_edits_and_foreign_files_are_named_and_kept(tmp_path):
    mine = [put(tmp_path, "agents/rebut-critic.md", "mine")]
    install(tmp_path)
    mine += [put(tmp_path, "commands/debate.md", "mine"), put(tmp_path, "skills/old/SKILL.md", "mine")]
    assert report.installed(upgrade(tmp_path)).splitlines()[1:] == [
        "  kept: .claude/agents/rebut-critic.md is not rebut's, and Claude Code will run it in place of ours",
        "  kept: .claude/commands/debate.md was edited by hand",
        "  kept: .claude/skills/old/SKILL.md was edited by hand, and is no longer needed",
        "The install is incomplete. Run again with --force to move the kept files to backups.",
    ]
    assert uninstall(tmp_path).incomplete
    assert [file.read_bytes() for file in mine] == [b"mine"] * 3
    uninstall(tmp_path, force=True)
    assert {path: content for path, content in tree(tmp_path / ".claude").items() if content} == {
        "agents/rebut-critic.md": b"mine",
        "commands/debate.md.rebut-backup": b"mine",
        "skills/old/SKILL.md.rebut-backup": b"mine",
    }


def test_force_backs_up_without_overwriting_a_backup_and_uninstall_restores(tmp_path):
    put(tmp_path, "commands/debate.md", "mine")
    put(tmp_path, "commands/debate.md.rebut-backup", "older")
    put(tmp_path, "agents/rebut-critic.md/inside", "a folder")
    put(tmp_path, "skills/old/real.md", "linked").with_name("SKILL.md").symlink_to("real.md")
    before = tree(tmp_path)
    said = report.installed(install(tmp_path, force=True))
    assert "  moved .claude/commands/debate.md to .claude/commands/debate.md.rebut-backup-2\n" in said
    assert {path: (tmp_path / ".claude" / path).read_bytes() for path in FILES} == FILES
    upgrade(tmp_path)
    uninstall(tmp_path)
    assert tree(tmp_path) == before


def test_a_file_where_we_need_a_folder_is_named_once(tmp_path):
    put(tmp_path, "hooks", "mine")
    before = tree(tmp_path)
    assert report.installed(install(tmp_path, force=True)).splitlines()[1:] == [
        "  kept: .claude/hooks is not a folder",
        "The install is incomplete. Mend what was kept, and run again.",
    ]
    uninstall(tmp_path)
    assert tree(tmp_path) == before


def test_a_linked_claude_folder_is_written_through(tmp_path):
    (tmp_path / "dotfiles").mkdir()
    (tmp_path / ".claude").symlink_to("dotfiles")
    before = tree(tmp_path)
    install(tmp_path)
    assert (tmp_path / "dotfiles/commands/debate.md").read_bytes() == b"debate\n"
    uninstall(tmp_path)
    assert tree(tmp_path) == before


def test_a_clone_with_autocrlf_has_no_hand_edits_and_gets_a_script_that_runs(tmp_path):
    origin, clone = make_repo(tmp_path / "origin"), tmp_path / "clone"
    install(origin.root)
    origin.commit()
    origin.git("clone", "--quiet", "--config", "core.autocrlf=true", ".", str(clone))
    assert (clone / ".claude/commands/debate.md").read_bytes() == b"debate\r\n"
    plan = plan_install(project_site(clone), FILES, HOOKS)
    assert (plan.kept, [change.path for change in plan.changes]) == ([], ["hooks/rebut/launch.sh"])
    uninstall(clone)
    assert tree(clone) == {}
