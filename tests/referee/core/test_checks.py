import subprocess
import sys

import pytest

from rebut_referee.core.checks import marked_result, proving

TICKET = "7f3a9c"


def summary_of(command, folder):
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    done = subprocess.run(["bash", "-c", proving(command, TICKET, str(folder))], **merged, check=False)
    return marked_result(command, done.stdout, TICKET, finished=True)["summary"]


@pytest.mark.parametrize(
    "shape",
    [
        "{}",
        "{};",
        "{} # why",
        "true; {}",
        "true\n{}",
        "false || {}",
        "true | {}",
        "{} | tail -20",
        "true && {} 2>&1 | cat | cat",
        "printf a; {}",
        "{} &",
        "{}; exit $?",
    ],
)
def test_a_check_passes_only_if_that_very_command_exits_0(tmp_path, shape):
    assert [summary_of(shape.format(program), tmp_path) for program in ("true", "false")] == ["passed", "failed"]


def test_a_negated_pipe_keeps_its_meaning(tmp_path):
    assert summary_of("! (echo error; false) | grep error", tmp_path) == "failed"


@pytest.mark.parametrize("runner", ["unittest", "pytest -q -p no:cacheprovider"])
@pytest.mark.parametrize("shape", ["{} || true", "{}; echo done"])
def test_failed_tests_are_no_pass_though_a_later_command_hides_their_status(tmp_path, runner, shape):
    (tmp_path / "test_it.py").write_text("import unittest\nclass T(unittest.TestCase):\n    def test_a(self): 1 / 0\n")
    command = shape.format(f"'{sys.executable}' -B -m {runner}")
    assert summary_of(command, tmp_path) == "exited 0, though tests failed"


def test_a_child_that_prints_late_does_not_hide_a_pass(tmp_path):
    assert summary_of("(sleep 0.2; echo late) & true", tmp_path) == "passed"


def test_a_command_that_shows_its_own_command_line_has_not_passed(tmp_path):
    assert summary_of('echo "$BASH_EXECUTION_STRING"; false', tmp_path) == "failed"


SKIPPED = "import unittest\nclass T(unittest.TestCase):\n    @unittest.skip('')\n    def test_a(self): pass\n"


@pytest.mark.parametrize("runner", ["unittest", "pytest -p no:cacheprovider", "pytest -q --color=yes"])
def test_real_runners_that_skip_everything_ran_zero_tests(tmp_path, runner):
    for source, summary in ((SKIPPED, "ran zero tests"), (SKIPPED + "    def test_b(self): pass\n", "passed")):
        (tmp_path / "test_it.py").write_text(source)
        assert summary_of(f"'{sys.executable}' -B -m {runner} || true", tmp_path) == summary


NONE = {
    "pytest": "collected 0 items\n\n===== no tests ran in 0.01s =====",
    "pytest -k": "3 deselected in 0.01s",
    "unittest": "Ran 0 tests in 0.000s\r\n\r\nOK",
    "go": "?   \tex/a\t[no test files]",
    "go -run": "ok  \tex/a\t0.002s [no tests to run]",
    "cargo": "running 0 tests\n\ntest result: ok. 0 passed; 0 failed",
    "cargo ignored": "running 1 test\ntest a ... ignored\n\ntest result: ok. 0 passed; 0 failed; 1 ignored",
    "jest": "No tests found, exiting with code 0",
    "jest -t": "Test Suites: 1 skipped, 0 of 1 total\nTests:       2 skipped, 2 total",
    "vitest": "\x1b[31mNo test files found, exiting with code 0\x1b[39m",
    "mocha": "  0 passing (1ms)",
    "node": "# tests 0\n# suites 0\n# pass 0",
    "rspec": "0 examples, 0 failures",
    "minitest": "0 runs, 0 assertions, 0 failures",
    "maven": "[INFO] No tests to run.",
    "gradle": "> Task :app:test NO-SOURCE",
    "dotnet": "No test matches the given testcase filter `x` in a.dll",
    "phpunit": "No tests executed!",
    "ctest": "No tests were found!!!",
    "mix": "There are no tests to run",
}
SOME = {
    "a linter": "All checks passed!",
    "silence": "",
    "pytest": "===== 10 passed, 2 skipped in 0.1s =====",
    "unittest": "Ran 20 tests in 0.1s\n\nOK (skipped=2)",
    "go": "?   \tex/a\t[no test files]\nok  \tex/b\t(cached)",
    "go -run": "ok  \tex/a\t0.002s [no tests to run]\nok  \tex/b\t0.1s\tcoverage: 80% of statements",
    "cargo": "running 2 tests\ntest result: ok. 2 passed\n\nrunning 0 tests\ntest result: ok. 0 passed",
    "node": "# tests 3\n# pass 3\n# skipped 0",
    "a test's name": "ok 1 - says no tests found",
    "playwright": "  1 skipped\n  4 passed (2s)",
    "maven": "[INFO] No tests to run.\n[INFO] Tests run: 12, Failures: 0",
    "gradle": "> Task :a:test NO-SOURCE\n> Task :b:test",
    "dotnet": "No test is available in a.dll\nPassed!  - Failed:     0, Passed:     7",
    "an installer": "0 skipped, 14 copied",
}


@pytest.mark.parametrize(
    ("output", "summary"),
    [pytest.param(output, "ran zero tests", id=f"none: {name}") for name, output in NONE.items()]
    + [pytest.param(output, "passed", id=f"some: {name}") for name, output in SOME.items()],
)
def test_zero_tests_are_noticed_without_false_alarms(output, summary):
    result = marked_result("test", f"{output}\nexit-{TICKET}:0", TICKET, finished=True)
    assert (result["summary"], result["passed"]) == (summary, summary == "passed")
