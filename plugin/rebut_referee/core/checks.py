"""A check step: the command that the lead runs, and what its output proves."""

from __future__ import annotations

import re
import shlex

from rebut_referee.core.data import Json

_OUTPUT_KEPT = 6000
_NEEDS_A_SUBSHELL = r"[#\n]|[;\\]\s*$|\b(?:exit|exec|wait)\b"
_ENDS_IN_THE_BACKGROUND = r"(?<![&\\])&\s*\Z"
_COLOUR = r"\x1b\[[0-9;]*m|\r"
_NO_TESTS = r"""(?imx)
      ^(?:[^\w\n]|\[\w+\]|testing:\ warning:){0,100} no\ tests?
        \ (?:ran|found|files\ found|to\ run|executed|were\ (?:found|run|executed)|is\ available|matches)\b
    | ^Ran\ 0\ tests | ^collected\ 0\ items | ^running\ 0\ tests | \[no\ test\ files\] | \bTests\ run:\ 0\b
    | ^\W{1,2}(?:tests|pass)\ 0$ | ^There\ are\ no\ tests\ to\ run | ^>\ Task\ \S*:test\ NO-SOURCE
    | \[no\ tests\ to\ run\] | ^[ \t]{0,8}0\ (?:passing|pass|examples|tests|runs|specs)\b | \bok\.\ 0\ passed
    | ^(?:=+\ |Tests:\ +|\ +Tests\ +)?[1-9]\d*\ (?:skipped|deselected)\b
"""
_SOME_TESTS = r"""(?imx)
      \b[1-9]\d{0,8}\ (?:passed|passing|examples?,|(?:tests?|runs|specs?),\ \d) | ^Ran\ [1-9] | \bTests\ run:\ [1-9]
    | ^\W{1,2}pass\ [1-9] | \bPassed:\ +[1-9] | %\ tests\ passed | ^OK\ \([1-9] | ^>\ Task\ \S*:test(?!\ NO-SOURCE)\b
    | ^ok[ \t]+\S+[ \t]+(?:\(cached\)|[\d.]+s)(?!.*no\ tests\ to\ run)
"""
_ALL_SKIPPED = r"(?m)^Ran (\d+) tests? in .*\n\nOK \(skipped=\1\)"


def proving(command: str, ticket: str, folder: str | None) -> str:
    """The command, made to print a mark only if it exits 0.

    The mark is needed because Claude Code reports some non-zero statuses as success. It follows `&&` because a
    subshell or `$?` would prompt even where the user has allowed the command.
    """
    if re.search(_ENDS_IN_THE_BACKGROUND, command):
        command += " wait $!"
    plain = f"( {command}\n)" if re.search(_NEEDS_A_SUBSHELL, command) else command
    return f"{f'cd {shlex.quote(folder)} && ' if folder else ''}{plain} && echo {_mark(ticket)}"


def check_result(output: str, ticket: str, *, finished: bool) -> Json:
    output = re.sub(_COLOUR, "", output)
    # A child may still print after the mark; and a command line, as in a list of processes, is not the mark.
    passed = finished and bool(re.search(f"(?m)(?<!echo ){_mark(ticket)}$", output))
    output = output.replace(_mark(ticket), "").strip()
    status = re.match(r"Exit code (\d+)", output)
    if not finished:
        summary = "timed out or went to the background"
    elif not passed:
        summary = f"failed with exit status {status[1]}" if status else "failed"
    elif _ran_no_tests(output):
        passed, summary = False, "ran zero tests"
    else:
        summary = "passed"
    return {"passed": passed, "summary": summary, "output": output[-_OUTPUT_KEPT:]}


def _ran_no_tests(output: str) -> bool:
    """One suite that ran is enough: a project with several often has some that are empty."""
    output = re.sub(_ALL_SKIPPED, "Ran 0 tests", output)
    return bool(re.search(_NO_TESTS, output)) and not re.search(_SOME_TESTS, output)


def _mark(ticket: str) -> str:
    return f"exit-{ticket}:0"
