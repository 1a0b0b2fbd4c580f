"""A check step: the command that is run, and what its exit status and its output prove."""

from __future__ import annotations

import re
import shlex

from rebut_referee.core.data import TypedDict

_OUTPUT_KEPT = 12_000
_PIPE = r"(?<!\|)\|(?!\|)"
_ONLY_CUTS_THE_OUTPUT = r"(?<![|\\])\| *(?:tail|head)(?: +(?:-n *|-)\d+)? *\Z"
_NEGATION = r"(?:^|[\s;&|(])!\s"
_CAN_HIDE_A_STATUS = r"[;|\n]"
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
_FAILED_TESTS = r"""(?mx)
      ^(?:=+\ |Tests:\ +|\ +Tests\ +)?[1-9]\d*\ failed\b | ^FAILED\ \((?:failures|errors)= | ^FAIL\t
    | ^test\ result:\ FAILED | ^\W{1,2}fail\ [1-9] | ^\ {0,8}[1-9]\d*\ failing$ | \ examples?,\ [1-9]\d*\ failure
"""
_ALL_SKIPPED = r"(?m)^Ran (\d+) tests? in .*\n\nOK \(skipped=\1\)"


class Check(TypedDict):
    passed: bool
    finished: bool
    status: int | None
    """None if it is known only not to be 0."""
    summary: str
    output: str


def strict(command: str) -> str:
    """The command, made to fail if any part of a pipe does, and to wait for what it leaves in the background."""
    if re.search(_ENDS_IN_THE_BACKGROUND, command):
        command += " wait $!"
    # `! lint | grep error` would pass just when lint fails.
    if re.search(_NEGATION, command):
        return command
    # Claude Code asks the user about `set`, so the commonest pipe is left off instead: the referee cuts the output.
    command = re.sub(_ONLY_CUTS_THE_OUTPUT, "", command)
    return f"set -o pipefail && {command}" if re.search(_PIPE, command) else command


def proving(command: str, ticket: str, folder: str | None) -> str:
    """For Claude Code: the command, made to print a mark only if it exits 0.

    The mark is needed because Claude Code reports some non-zero statuses as success. It follows `&&` because a
    subshell or `$?` would prompt even where the user has allowed the command.
    """
    command = strict(command)
    plain = f"( {command}\n)" if re.search(_NEEDS_A_SUBSHELL, command) else command
    return f"{f'cd {shlex.quote(folder)} && ' if folder else ''}{plain} && echo {_mark(ticket)}"


def marked_result(command: str, output: str, ticket: str, *, finished: bool) -> Check:
    """The result of a command that went through `proving`."""
    output = re.sub(_COLOUR, "", output)
    # A child may still print after the mark; and a command line, as in a list of processes, is not the mark.
    if re.search(f"(?m)(?<!echo ){_mark(ticket)}$", output):
        return check_result(command, output.replace(_mark(ticket), ""), 0, finished=finished)
    output = output.replace(_mark(ticket), "")
    told = re.match(r"\s*Exit code ([1-9]\d*)", output)
    return check_result(command, output[told.end() if told else 0 :], int(told[1]) if told else None, finished=finished)


def check_result(command: str, output: str, status: int | None, *, finished: bool) -> Check:
    output = re.sub(_COLOUR, "", output).strip()
    if not finished:
        status, summary = None, "timed out or went to the background"
    elif status != 0:
        summary = f"failed with exit status {status}" if status else "failed"
    elif _ran_no_tests(output):
        summary = "ran zero tests"
    elif re.search(_CAN_HIDE_A_STATUS, command) and re.search(_FAILED_TESTS, output):
        summary = "exited 0, though tests failed"
    else:
        summary = "passed"
    passed, kept = summary == "passed", output[-_OUTPUT_KEPT:]
    return {"passed": passed, "finished": finished, "status": status, "summary": summary, "output": kept}


def _ran_no_tests(output: str) -> bool:
    """One suite that ran is enough: a project with several often has some that are empty."""
    output = re.sub(_ALL_SKIPPED, "Ran 0 tests", output)
    return bool(re.search(_NO_TESTS, output)) and not re.search(_SOME_TESTS, output)


def _mark(ticket: str) -> str:
    return f"exit-{ticket}:0"
