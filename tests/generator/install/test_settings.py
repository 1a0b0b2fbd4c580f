import json
import tempfile
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut.install import report
from rebut_referee.errors import RefusalError
from tests.support.installs import (
    HOOKS,
    NEXT_HOOKS,
    OURS,
    THEIRS,
    install,
    put,
    settings_of,
    tree,
    uninstall,
    upgrade,
)
from tests.support.shared import SHARED, shared_files

FLAG = "CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS"
SHARED_MATCHER = {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [THEIRS]}]}, "model": "opus"}
AS_SAVED = {
    "no bytes": "",
    "blank": " \r\n",
    "only a BOM": "\ufeff",
    "empty": "{}",
    "empty over two lines": "{\r\n}\r\n",
    "empty containers": '{\n  "hooks": { "Stop": [\n  ] },\n  "env": { }\n}\n',
    "minified": json.dumps(SHARED_MATCHER, separators=(",", ":")),
    "tabs, CRLF, BOM": "\ufeff" + json.dumps(SHARED_MATCHER, indent="\t").replace("\n", "\r\n"),
    "spellings": '{\n "a": [1.0, 1E3, -0],\n "b": "\\u00e9 é \\/ ]},\u2028",\n "\\u0068ooks": {}\n}',
    "commas first": '{ "a": 1\n, "b": 2\n}\n',
    "odd foreign hooks": '{"hooks": {"Later": 3, "Stop": [null, {"hooks": []}, {"hooks": [7, {}]}]}}',
}


def with_ours(settings, hooks):
    theirs = settings.get("hooks", {})
    return {**settings, "hooks": theirs | {event: theirs.get(event, []) + groups for event, groups in hooks.items()}}


def assert_life_keeps(project, text):
    file = put(project, "settings.json", text)
    before, values = tree(project), json.loads(text.lstrip("\ufeff").strip() or "{}")
    install(project)
    assert settings_of(project) == with_ours(values, HOOKS)
    written = iter(file.read_bytes().decode("utf-8"))
    assert all(char in written for char in text if not char.isspace())
    upgrade(project)
    assert settings_of(project) == with_ours(values, NEXT_HOOKS)
    upgrade(project, teams=True)
    uninstall(project)
    assert tree(project) == before


@pytest.mark.parametrize("text", AS_SAVED.values(), ids=AS_SAVED)
def test_settings_as_people_save_them_keep_their_values_and_come_back_to_the_byte(tmp_path, text):
    assert_life_keeps(tmp_path, text)


EVENTS = st.dictionaries(
    st.sampled_from(["Stop", "PreToolUse", "SubagentStop", "Setup"]), st.lists(st.just({"hooks": [THEIRS]}), max_size=2)
)
SETTINGS = st.fixed_dictionaries(
    {}, optional={"a": st.text(), "hooks": EVENTS, "env": st.dictionaries(st.text(), st.text(), max_size=2)}
)


def spell(value, space):
    if isinstance(value, dict):
        members = [f"{json.dumps(key)}{space()}:{space()}{spell(item, space)}" for key, item in value.items()]
    elif isinstance(value, list):
        members = [spell(item, space) for item in value]
    else:
        return json.dumps(value, ensure_ascii=False)
    inside = ",".join(space() + member + space() for member in members) or space()
    return f"{{{inside}}}" if isinstance(value, dict) else f"[{inside}]"


@pytest.mark.search
@given(SETTINGS, st.randoms(use_true_random=False))
def test_any_white_space_comes_back(settings, random):
    text = spell(settings, lambda: random.choice(["", " ", "\n", "\n  ", "\r\n\t", "\r", " \n\n "]))
    with tempfile.TemporaryDirectory() as project:
        assert_life_keeps(Path(project), text)


@pytest.mark.parametrize(("indent", "newline"), [(2, "\n"), (4, "\r\n"), ("\t", "\n")])
@pytest.mark.parametrize("settings", [SHARED_MATCHER, {"hooks": {}}, {"model": "opus"}])
def test_our_entries_follow_foreign_ones_in_the_files_own_style(tmp_path, settings, indent, newline):
    file = put(tmp_path, "settings.json", json.dumps(settings, indent=indent).replace("\n", newline))
    install(tmp_path)
    assert file.read_bytes() == json.dumps(with_ours(settings, HOOKS), indent=indent).replace("\n", newline).encode()


@pytest.mark.parametrize("path", shared_files("schemastore/valid-settings/*.json"))
def test_schemastore_settings_keep_every_value_and_stay_valid(tmp_path, path):
    assert_life_keeps(tmp_path, path.read_bytes().decode("utf-8"))
    install(tmp_path, teams=True)
    schema = json.loads((SHARED / "schemastore/claude-code-settings.json").read_bytes())
    jsonschema.validators.validator_for(schema)(schema).validate(settings_of(tmp_path))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ('{\n  // mine\n  "a": 1\n}', "2:3: error: JSON allows no comments"),
        ('{"a": 1,}', "1:8: error: JSON allows no trailing comma"),
        ('{"hooks": {},\n "hooks": {}}', "2:2: error: "),
        ("[]", "1:1: error: the settings must be an object"),
        ('{"hooks": null}', '1:11: error: "hooks" must be an object'),
        ('{"hooks": {"Stop": {}}}', '1:20: error: "hooks.Stop" must be a list'),
        ('{"env": []}', '1:9: error: "env" must be an object'),
        ("{}".encode("utf-16"), "1:1: error: the file is not UTF-8"),
    ],
)
def test_malformed_settings_are_refused_untouched_with_line_and_column(tmp_path, content, said):
    put(tmp_path, "settings.json", content)
    before = tree(tmp_path)
    with pytest.raises(RefusalError) as refusal:
        install(tmp_path, teams=True)
    assert str(refusal.value).startswith(f".claude/settings.json:{said}")
    assert tree(tmp_path) == before


def test_a_linked_settings_file_is_written_through_and_keeps_its_mode(tmp_path):
    real = tmp_path / "dotfiles.json"
    real.write_bytes(b'{"model": "opus"}')
    real.chmod(0o600)
    (tmp_path / ".claude").mkdir()
    (tmp_path / ".claude/settings.json").symlink_to(real)
    before = tree(tmp_path)
    install(tmp_path)
    assert json.loads(real.read_bytes()) == {"model": "opus", "hooks": HOOKS}
    uninstall(tmp_path)
    assert (tree(tmp_path), real.stat().st_mode & 0o777) == (before, 0o600)


def test_only_our_entries_go_from_settings_that_the_user_changed_meanwhile(tmp_path):
    install(tmp_path, teams=True)
    settings = settings_of(tmp_path) | {"model": "opus", "teammateMode": "tmux"}
    settings["hooks"]["PreToolUse"][0]["hooks"] = [OURS, THEIRS]
    put(tmp_path, "settings.json", json.dumps(settings, indent=4))
    assert not install(tmp_path).stale
    uninstall(tmp_path)
    left = json.dumps({"hooks": SHARED_MATCHER["hooks"], "teammateMode": "tmux", "model": "opus"}, indent=4)
    assert tree(tmp_path) == {".claude": None, ".claude/settings.json": left.encode()}


def test_teams_stick_across_installs_and_ask_for_a_restart_once(tmp_path):
    assert "Restart Claude Code" in report.installed(install(tmp_path, teams=True))
    assert "Restart Claude Code" not in report.installed(upgrade(tmp_path))
    (tmp_path / ".claude/settings.json").unlink()
    upgrade(tmp_path)
    assert settings_of(tmp_path) == {"hooks": NEXT_HOOKS, "env": {FLAG: "1"}, "teammateMode": "in-process"}


def test_the_users_own_team_settings_are_kept_and_named(tmp_path):
    theirs = {"env": {FLAG: "1"}, "teammateMode": "tmux"}
    put(tmp_path, "settings.json", json.dumps(theirs))
    plan = install(tmp_path, teams=True)
    assert not plan.incomplete
    assert report.installed(plan).splitlines()[1] == (
        '  kept: .claude/settings.json has teammateMode "tmux"; set it to "in-process": '
        "the referee cannot see teammates in split panes"
    )
    uninstall(tmp_path)
    assert settings_of(tmp_path) == theirs


def test_asking_for_teams_that_the_user_turned_off_is_incomplete(tmp_path):
    put(tmp_path, "settings.json", json.dumps({"env": {FLAG: "0"}}))
    assert install(tmp_path, teams=True).incomplete
    assert settings_of(tmp_path)["env"] == {FLAG: "0"}
    assert not install(tmp_path).incomplete
