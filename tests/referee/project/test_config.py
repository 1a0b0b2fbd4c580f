import pytest

from rebut_referee.errors import RefusalError
from rebut_referee.project.config import DEFAULTS, load_config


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
        ('{"teams": "off"}'.encode("utf-16"), "UTF-16"),
        pytest.param(b"[" * 100_000, "one plain JSON object", id="deep"),
    ],
)
def test_a_bad_config_is_refused_with_its_cause(config, content, message):
    with pytest.raises(RefusalError) as refusal:
        config(content)
    assert message in str(refusal.value)
