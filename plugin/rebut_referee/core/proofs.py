"""What a test and the check's two runs prove about a finding. A doubt costs the proof, and never makes one."""

from __future__ import annotations

import difflib
import posixpath
import re

from rebut_referee import limits
from rebut_referee.core.checks import Check
from rebut_referee.core.events import Swap

_DID_NOT_LOAD = r"""(?mx)
      \b(?:Syntax|Indentation|Tab|Import|ModuleNotFound|Name|Reference|Load)Error\b | \b_FailedTest\b
    | \bERROR\ (?:collecting|at\ setup) | \berrors?\ during\ collection | \bmodule\ '[\w.]+'\ has\ no\ attribute
    | \bCannot\ find\ (?:module|package) | \bTest\ suite\ failed\ to\ run | \bis\ not\ a\ function\b
    | \[(?:build|setup)\ failed\] | \bcould\ not\ compile\b | \berror\ (?:TS|CS)\d+ | \bCOMPILATION\ ERROR
    | \bCompilation\ failed | \bParse\ error | \bcommand\ not\ found | \bsyntax\ error\b
"""
_ASSERTION_FAILED = r"""(?mx)
      Assertion(?:Failed)?(?:Error|Exception) | \bERR_ASSERTION\b | ^E\ +(?:assert\b|Failed:)
    | (?i:\bassert(?:ion|\.\w+).{0,300}\bfail) | \bFailed\ asserting\b | \bFAIL\b | \bFailure(?:/Error)?:
    | \bexpect\(received\) | \bExpected\b | ^\s{0,20}not\ ok\b | \bpanicked\ at\b
"""
_SPEAKS_OF_AN_ASSERTION = r"(?i)assert|expect|\bfail|\bnot ok\b|\bwant|\bgot\b|\breceived\b|\bshould\b|panicked|!=|=="
_TEST_NAME = r"""\b[Tt]est\w{3,}|\b(?:fn|void|func|def|function)\s+(\w{6,})|["'`]([^"'`\n]{8,200})["'`]"""
_HARNESS = r"""(?ix)
      (?:^|/)(?:tests?|specs?|__tests__|__mocks__|testdata|fixtures)/
    | (?:^|/)(?:test_[^/]*|tests?\.\w+|[^/]*[._-](?:tests?|specs?)\.\w+|[^/]*(?-i:Tests?)\.\w+)$
    | (?:^|/)(?:conftest\.py|(?:site|user)customize\.py|pytest\.ini|tox\.ini|noxfile\.py|setup\.cfg|pyproject\.toml
        |package\.json|(?:jest|vitest|vite|playwright|karma)\.[^/]*|\.mocharc[^/]*|\.rspec|(?:gnu)?makefile|justfile
        |rakefile|cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?|phpunit\.xml[^/]*|cmakelists\.txt)$
"""
_TESTS_RUN = (
    r"(?m)\b(\d{1,9}) (?:passed|failed|passing|failing|examples?,)|^Ran (\d+) test|^\W{1,2}(?:pass|fail) (\d+)$"
)
_TESTS_SKIPPED = (
    r"(?m)\b(\d{1,9}) (?:skipped|deselected|xfailed|ignored|pending|todo)\b"
    r"|(?:skipped|expected failures)=(\d+)|^\W{1,2}(?:skipped|todo) (\d+)$"
)
_IMPORT = r"\s*(?:from|import|use|using|#include)\b|.*\brequire\("
_SHORTEST_LINE = 12


def why_not_shown(test: dict[str, Swap], before: Check | None, failing: Check, quote: str) -> str:
    """Why this failure of the check does not show the test's own assertion failing, or ""."""
    if before is None or not before["passed"]:
        return "the check was not passing before the test went in"
    if failing["status"] == 0 or not failing["finished"]:
        return f"with the test in, the check {failing['summary']}"
    news = _new_lines(before["output"], failing["output"])
    if re.search(_DID_NOT_LOAD, news):
        return "the test did not load, or used a name that does not exist"
    quoted = [_squeezed(line).lstrip("> ") for line in quote.splitlines() if line.strip("> \t")]
    if not quoted:
        return "the check failed, but not by an assertion that shows this finding"
    if len("".join(quoted)) < limits.SHORTEST_QUOTE or any(line not in _squeezed(failing["output"]) for line in quoted):
        return "the failure that was quoted is not in the check's output"
    if not re.search(_ASSERTION_FAILED, news) or not re.search(_SPEAKS_OF_AN_ASSERTION, quote):
        return "the check failed, but no assertion did"
    if not any(line in _squeezed(news) for line in quoted) or not _names_the_test(test, _squeezed(news)):
        return "the failure is not the new test's own"
    return ""


def why_not_proved(mended: list[str], command: str, before: Check, failing: Check, passing: Check) -> str:
    """Why the check may now pass for another reason than that the defect is gone, or ""."""
    named = {posixpath.normpath(word) for word in re.findall(r"[^\s'\"|;&()<>=]+", command)}
    for path in mended:
        if re.search(_HARNESS, path) or path in named:
            return f"the fix changed {path}, which bears on what the check tests"
    ran_before, ran_failing, ran = (_total(_TESTS_RUN, each["output"]) for each in (before, failing, passing))
    skips_more = _total(_TESTS_SKIPPED, passing["output"]) > _total(_TESTS_SKIPPED, before["output"])
    return "fewer tests ran with the fix than without it" if ran < max(ran_before, ran_failing) or skips_more else ""


def weakens(test: Swap, later: str) -> bool:
    """Whether a later text of its file lacks a line that the test added. Its imports may grow."""
    remaining = iter(later.splitlines())
    return not all(line in remaining for line in _added(test) if line.strip() and not re.match(_IMPORT, line))


def _added(swap: Swap) -> list[str]:
    before, after = ((text or "").splitlines() for text in (swap["before"], swap["after"]))
    opcodes = difflib.SequenceMatcher(None, before, after).get_opcodes()
    return [line for tag, _, _, first, last in opcodes if tag != "equal" for line in after[first:last]]


def _names_the_test(test: dict[str, Swap], output: str) -> bool:
    """By a line, a name or a message that the project did not have before, or by its file if that is new."""
    for path, swap in test.items():
        if swap["before"] is None and posixpath.basename(path) in output:
            return True
        added, known = "\n".join(_added(swap)), _squeezed(swap["before"] or "")
        signs = [line for line in map(_squeezed, added.splitlines()) if len(line) >= _SHORTEST_LINE]
        signs += [_squeezed(found[1] or found[2] or found[0]) for found in re.finditer(_TEST_NAME, added)]
        if any(sign in output and sign not in known for sign in signs):
            return True
    return False


def _new_lines(before: str, after: str) -> str:
    known = set(before.splitlines())
    return "\n".join(line for line in after.splitlines() if line not in known)


def _total(pattern: str, output: str) -> int:
    lines = "\n".join(line for line in output.splitlines() if not re.match(r"\s*Test (?:Suites|Files)\b", line))
    return sum(int("".join(numbers)) for numbers in re.findall(pattern, lines))


def _squeezed(text: str) -> str:
    return " ".join(text.split())
