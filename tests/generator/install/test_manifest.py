import json

import pytest

from rebut.install.apply import apply
from rebut.install.manifest import digest
from rebut.install.planner import plan_install
from rebut.install.site import user_site
from rebut_referee.errors import RefusalError
from tests.support.installs import FILES, HOOKS, install, put, tree, uninstall


def tamper(project, **parts):
    manifest = json.loads((project / ".claude/rebut-manifest.json").read_bytes())
    put(project, "rebut-manifest.json", json.dumps(manifest | parts))


def test_the_manifest_is_the_same_anywhere_and_holds_none_of_the_users_settings(tmp_path):
    for name in ("one", "two"):
        put(tmp_path / name, "settings.json", json.dumps({"env": {"TOKEN": name}}))
        install(tmp_path / name, teams=True)
    one, two = (tmp_path / name / ".claude/rebut-manifest.json" for name in ("one", "two"))
    assert one.read_bytes() == two.read_bytes()
    assert b"TOKEN" not in one.read_bytes()


def test_a_version_1_manifest_opens(tmp_path):
    put(tmp_path, "commands/a.md", "")
    put(
        tmp_path,
        "rebut-manifest.json",
        """{"version": 1, "outgoing": {}, "backups": {}, "folders": [".", "commands"],
        "files": {"commands/a.md": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"},
        "settings": {"added": [], "blank": null, "created": true, "empty": {}, "teams": false}}""",
    )
    uninstall(tmp_path)
    assert tree(tmp_path) == {}


@pytest.mark.parametrize("run", [install, uninstall])
def test_a_newer_manifest_is_refused(tmp_path, run):
    put(tmp_path, "rebut-manifest.json", '{"version": 2}')
    with pytest.raises(RefusalError, match="has version 2, and this rebut reads up to 1\nhint: upgrade rebut"):
        run(tmp_path)


PATHS = ["../mine", "hooks/rebut/../../../mine", "settings.local.json", "agents/mine.md", "skills/a/..\\..\\b"]


@pytest.mark.parametrize(
    "parts",
    [
        *({table: {path: digest(b"mine")}} for path in PATHS for table in ("files", "outgoing")),
        {"backups": {"commands/debate.md": "../mine"}},
        {"folders": [".."]},
        {"files": []},
        {"version": "1"},
        {"settings": {"added": [], "blank": '{"a": 1}', "created": False, "empty": {}, "teams": False}},
        {"settings": {"added": [], "blank": None, "created": False, "empty": {"hooks": '"a": 1'}, "teams": False}},
    ],
)
def test_a_manifest_that_we_could_not_have_written_is_refused(tmp_path, parts):
    install(tmp_path)
    put(tmp_path, "../mine", "mine")
    tamper(tmp_path, **parts)
    before = tree(tmp_path)
    with pytest.raises(RefusalError, match=r"rebut-manifest.json:1:\d+: error: rebut did not write"):
        uninstall(tmp_path, force=True)
    assert tree(tmp_path) == before


def test_a_manifest_in_a_merge_conflict_says_the_way_out(tmp_path):
    put(tmp_path, "rebut-manifest.json", "{\n<<<<<<< HEAD\n")
    with pytest.raises(RefusalError, match="delete it and run `rebut install --force`"):
        install(tmp_path)


def test_a_listed_file_with_another_hash_is_not_deleted(tmp_path):
    install(tmp_path)
    mine = put(tmp_path, "commands/mine.md", "mine")
    tamper(tmp_path, files={"commands/mine.md": digest(b"a guess")})
    uninstall(tmp_path)
    assert mine.read_bytes() == b"mine"


def test_a_link_in_a_project_does_not_lead_the_manifest_out_of_claude(tmp_path):
    install(tmp_path)
    put(tmp_path, "../src/mine", "mine")
    (tmp_path / "src/empty").mkdir()
    (tmp_path / ".claude/skills/out").symlink_to(tmp_path / "src")
    tamper(tmp_path, files={"skills/out/mine": digest(b"mine")}, folders=["skills/out/empty"])
    assert [kept.reason for kept in uninstall(tmp_path, force=True).kept] == ["is a link that leads out of .claude/"]
    assert tree(tmp_path / "src") == {"mine": b"mine", "empty": None}


def test_links_in_the_users_own_folder_are_followed(tmp_path, home):
    (home / ".claude").mkdir()
    (home / ".claude/commands").symlink_to(tmp_path)
    apply(plan_install(user_site(), FILES, HOOKS))
    assert tree(tmp_path) == {"debate.md": b"debate\n"}
