"""A check step: the command that the lead runs, and what its output proves."""

from __future__ import annotations

import re
import shlex

from rebut_referee.core.data import Json

_OUTPUT_KEPT = 6000
_NEEDS_A_SUBSHELL = r"[#\n]|[;&]\s*$|\b(?:exit|exec)\b"
_NO_TESTS = (
    r"(?im)\bno tests? (?:ran|found|to run|were (?:found|run|executed))|^Ran 0 tests|\bcollected 0 items"
    r"|\brunning 0 tests|\[no test files\]|^\W{0,3}tests 0$|\bTests run: 0\b"
    r"|^\s*0 (?:passing|examples|tests|runs)\b|^\W*\d+ (?:skipped|deselected)\b"
)
_SOME_TESTS = (
    r"(?im)\b[1-9]\d* (?:passed|passing|examples)\b|^Ran [1-9]|\brunning [1-9]\d* tests?|\bTests run: [1-9]"
    r"|^ok\s+\S+\s+(?:\(cached\)|[\d.]+s)\s*(?:coverage.*)?$"
)


def proving(command: str, ticket: str, folder: str | None) -> str:
    """The command, made to print a mark only if it exits 0.

    The mark is needed because Claude Code reports some non-zero statuses as success. It follows `&&` because a
    subshell or `$?` would prompt even where the user has allowed the command.
    """
    plain = f"( {command}\n)" if re.search(_NEEDS_A_SUBSHELL, command) else command
    return f"{f'cd {shlex.quote(folder)} && ' if folder else ''}{plain} && echo {_mark(ticket)}"


def check_result(output: str, ticket: str, *, finished: bool) -> Json:
    passed = finished and output.rstrip().endswith(_mark(ticket))
    output = output.replace(_mark(ticket), "").strip()
    status = re.match(r"Exit code (\d+)", output)
    if not finished:
        summary = "timed out or went to the background"
    elif not passed:
        summary = f"failed with exit status {status[1]}" if status else "failed"
    elif re.search(_NO_TESTS, output) and not re.search(_SOME_TESTS, output):
        passed, summary = False, "ran zero tests"
    else:
        summary = "passed"
    return {"passed": passed, "summary": summary, "output": output[-_OUTPUT_KEPT:]}


def _mark(ticket: str) -> str:
    return f"exit-{ticket}:0"
