import json

import pytest

from rebut_referee.errors import RefusalError
from rebut_referee.project.config import DEFAULTS, load_config, project_config, user_config


@pytest.fixture
def config(tmp_path):
    def load(content):
        (tmp_path / ".rebut").mkdir()
        (tmp_path / ".rebut/config.json").write_bytes(content)
        return load_config(str(tmp_path))

    return load


def test_with_no_file_the_defaults_hold(tmp_path):
    assert load_config(str(tmp_path)) == DEFAULTS


@pytest.mark.parametrize("content", [b'{"teams": "off"}', b'\xef\xbb\xbf{\r\n\t"teams": "off"\r\n}\r\n'])
def test_a_config_is_read_however_it_was_saved(config, content):
    assert config(content) == {**DEFAULTS, "teams": "off"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{\n  // why\n  "teams": "off"}', ".rebut/config.json:2:3: "),
        (b'{"teams": "off",}', "no trailing commas"),
        (b'{"teams": "off", "teams": "auto"}', 'the key "teams" stands twice'),
        (b'{"team": "off"}', 'unknown key "team"'),
        (b'{"teams": false}', '"teams" must be "auto" or "off" or "required"'),
        (b'{"edit_roots": "docs"}', '"edit_roots" must be a list of paths'),
        (b'{"models": {"arbiter": "gpt"}}', "one of opus, sonnet, haiku, fable"),
        (b'{"seats": {"critic": "codex"}}', 'a project cannot choose "seats"'),
        ('{"teams": "off"}'.encode("utf-16"), "UTF-16"),
        pytest.param(b"[" * 100_000, "one plain JSON object", id="deep"),
    ],
)
def test_a_bad_config_is_refused_with_its_cause(config, content, message):
    with pytest.raises(RefusalError) as refusal:
        config(content)
    assert message in str(refusal.value)


def settle(folder, **settings):
    (folder / "rebut").mkdir(parents=True)
    (folder / "rebut/config.json").write_text(json.dumps(settings))


def test_a_project_overrides_the_user_but_cannot_turn_auto_start_on(home, config, tmp_path):
    own = {"teams": "off", "auto_start": "off", "outside_roots": "refuse", "seats": {"critic": "gemini:flash"}}
    settle(home / ".config", **own, models={"arbiter": "haiku", "proponent": "haiku"})
    given = {"teams": "required", "auto_start": "ask", "models": {"arbiter": "opus"}}
    models = {"arbiter": "opus", "proponent": "haiku"}
    assert config(json.dumps(given).encode()) == {**DEFAULTS, **own, "teams": "required", "models": models}
    assert (user_config()["teams"], project_config(str(tmp_path))) == ("off", given)


def test_only_an_absolute_xdg_config_home_counts(tmp_path, monkeypatch):
    settle(tmp_path, teams="off")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", ".")
    assert user_config() == {}
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    assert user_config() == {"teams": "off"}


@pytest.mark.parametrize("choice", ["sh -c true", "codex:--yolo", "codex exec", 7])
def test_the_users_seats_take_only_vendors(home, choice):
    settle(home / ".config", seats={"critic": choice})
    with pytest.raises(RefusalError) as refusal:
        user_config()
    assert str(refusal.value) == (
        f'{home}/.config/rebut/config.json: "seats" must be an object that gives each seat one of codex, gemini'
    )
