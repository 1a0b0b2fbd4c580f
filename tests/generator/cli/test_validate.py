import pytest
from click.testing import CliRunner

from rebut.cli import main
from tests.support.bundles import bundle, edited, write


@pytest.fixture
def validate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(files, *args):
        write(tmp_path, files)
        result = CliRunner().invoke(main, ["validate", *args])
        return result.exit_code, result.output

    return run


def test_by_default_it_checks_what_the_current_folder_has(validate):
    assert validate(bundle({".claude/settings.json": "{}"})) == (0, ".: ok\n.claude: ok\n")


def test_a_fault_is_shown_at_a_path_that_can_be_opened(validate):
    files = {f"mine/{path}": content for path, content in edited("agents/critic.md", "Grep", "Gerp").items()}
    assert validate(files, "mine") == (
        1,
        (
            'mine/agents/critic.md:4:14: error: unknown tool "Gerp"\n'
            "    4 | tools: Read, Gerp\n"
            "      |              ^^^^\n"
            '   hint: did you mean "Grep"?\n'
            "mine: 1 error\n"
        ),
    )


@pytest.mark.parametrize("path", ["agents/critic.md", "skills/weigh/SKILL.md", ".claude-plugin/plugin.json"])
def test_a_file_of_a_bundle_is_checked_with_its_bundle(validate, path):
    status, output = validate(edited(path, "name", "nmae"), path)
    assert (status, 'unknown key "nmae"' in output) == (1, True)


def test_settings_that_cannot_be_read_are_a_finding(validate):
    status, output = validate({"s.json": b'{"a": 1,}'}, "s.json")
    assert (status, output.splitlines()[0]) == (1, "s.json:1:8: error: JSON allows no trailing comma")


def test_a_users_own_files_are_judged_only_when_their_folder_is_named(validate):
    assert validate({".claude/commands/mine.md": b"Just text."}) == (0, ".claude: ok\n")
    assert validate({}, ".claude")[0] == 1
    assert validate({".claude/agents/rebut-critic.md": b"Just text."})[0] == 1


def test_nothing_to_check_is_not_a_pass(validate, tmp_path):
    status, output = validate({})
    assert (status, output.splitlines()[0]) == (2, f"error: found nothing to check in {tmp_path}")
