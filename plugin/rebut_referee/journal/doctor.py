"""Checking a whole journal against the vocabulary, one line at a time."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, TypedDict

from rebut_referee.journal.reading import parse_line, seconds_of
from rebut_referee.journal.text import quoted
from rebut_referee.journal.vocabulary import (
    Entry,
    Vocabulary,
    bad_value,
    field_rules,
    is_empty,
    missing_fields,
    too_long,
)
from rebut_referee.text import counted

LISTED_PROBLEMS = 100

Severity = Literal["error", "warning"]


class Problem(TypedDict):
    line: int
    severity: Severity
    message: str


class Report(TypedDict):
    lines: int
    errors: int
    warnings: int
    problems: list[Problem]


class Checkup:
    """Counts every problem, and lists the first hundred of each severity."""

    def __init__(self, vocabulary: Vocabulary, lines: Iterable[bytes]) -> None:
        self.lines = 0
        self.counts: dict[Severity, int] = {"error": 0, "warning": 0}
        self.problems: list[Problem] = []
        self._events = vocabulary["events"]
        self._rules = field_rules(vocabulary)
        self._limited = [rule for rule in self._rules.values() if "longest" in rule]
        self._turns = {"turn.start": 0, "turn.end": 0}
        self._previous_time = float("-inf")
        for line in lines:
            self.lines += 1
            self._check(line)
        self._check_turns()

    def as_json(self) -> Report:
        errors, warnings = self.counts.values()
        return {"lines": self.lines, "errors": errors, "warnings": warnings, "problems": self.problems}

    def as_lines(self, path: str) -> list[str]:
        lines = [f"{path}:{found['line']}: {found['severity']}: {found['message']}" for found in self.problems]
        if unlisted := sum(self.counts.values()) - len(lines):
            lines.append(f"… and {unlisted} more")
        totals = [counted(self.lines, "line"), *(counted(number, noun) for noun, number in self.counts.items())]
        return [*lines, f"{'FAIL' if self.counts['error'] else 'OK'} {path}: {', '.join(totals)}"]

    def _check(self, line: bytes) -> None:
        if not line.strip():
            self._report("warning", "blank line")
            return
        entry, fault = parse_line(line)
        self._report("error", fault)
        if entry is not None:
            self._check_event(entry)
            self._check_time(entry.get("ts"))
            for rule in self._limited:
                self._report("warning", too_long(rule, entry.get(rule["name"])))

    def _check_event(self, entry: Entry) -> None:
        event = entry.get("event")
        if not isinstance(event, str) or event not in self._events:
            self._report("error", "no event" if event is None else f"unknown event {quoted(event)}")
            return
        if event in self._turns:
            self._turns[event] += 1
        required = self._events[event]["requires"]
        self._report("error", missing_fields(event, required, entry))
        for name in required:
            if not is_empty(entry.get(name)):
                self._report("error", bad_value(self._rules[name], entry[name]))

    def _check_time(self, ts: object) -> None:
        seconds = seconds_of(ts)
        if seconds is None:
            self._report("error", "no ts" if ts is None else f"ts is {quoted(ts)}, not YYYY-MM-DDTHH:MM:SSZ")
            return
        if seconds < self._previous_time:
            self._report("warning", "ts is earlier than the entry before")
        self._previous_time = seconds

    def _check_turns(self) -> None:
        started, ended = self._turns.values()
        if started - ended not in (0, 1):  # One turn may be under way.
            self._report("warning", f"unbalanced turns: {started} started, {ended} ended")

    def _report(self, severity: Severity, message: str | None) -> None:
        if message:
            self.counts[severity] += 1
            if self.counts[severity] <= LISTED_PROBLEMS:
                self.problems.append({"line": self.lines, "severity": severity, "message": message})
