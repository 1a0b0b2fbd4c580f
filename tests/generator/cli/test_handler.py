import click
import pytest
from click.testing import CliRunner

from rebut.cli import LazyGroup, main
from rebut.sources.diagnostics import Diagnostic, Place, SourceError
from rebut_referee import __version__
from rebut_referee.errors import RefusalError


@pytest.fixture
def fail_with(monkeypatch):
    def run(error):
        @click.command()
        def command():
            raise error

        monkeypatch.setattr(LazyGroup, "get_command", lambda *_: command)
        return CliRunner().invoke(main, ["build"])

    return run


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (RefusalError("no", "try this"), 2, "error: no\nhint: try this\n"),
        (SourceError([Diagnostic(Place("f", 1, 2), "bad")]), 2, "f:1:2: error: bad\n"),
        (PermissionError(13, "Permission denied", "a.json"), 2, "error: a.json: Permission denied\n"),
        (KeyboardInterrupt(), 130, "interrupted\n"),
        (click.exceptions.Exit(3), 3, ""),
    ],
)
def test_what_is_not_a_bug_has_no_traceback(fail_with, error, status, message):
    result = fail_with(error)
    assert (result.exit_code, result.stderr) == (status, message)


def test_a_bug_says_that_it_is_one(fail_with):
    result = fail_with(KeyError("x"))
    assert result.exit_code == 70
    assert result.stderr.endswith(f"KeyError: 'x'\nerror: this is a bug in rebut {__version__}; please report it\n")


@pytest.mark.parametrize(
    ("word", "hint"),
    [
        ("instal", 'did you mean "install"?'),
        ("debate", "`rebut --help` lists them; a review is `rebut run PROTOCOL`"),
    ],
)
def test_an_unknown_command_gets_a_hint(word, hint):
    result = CliRunner().invoke(main, [word, "plan.md"])
    assert (result.exit_code, result.stderr) == (2, f'error: there is no command "{word}"\nhint: {hint}\n')
