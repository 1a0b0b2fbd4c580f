"""For a long run: HISTORIES=10000 pytest -s tests/properties/test_histories.py -k keeps"""

import os
import time

import pytest
from hypothesis import Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from rebut_referee import limits
from rebut_referee.core import briefs, evidence, result, verdict
from rebut_referee.hooks import turns
from rebut_referee.project import git
from rebut_referee.runs import editing
from tests.properties.cast import COMMANDS
from tests.properties.machine import histories
from tests.properties.oracle import BrokenPromise

pytestmark = pytest.mark.search
HISTORIES = int(os.environ.get("HISTORIES", "200"))
SEED = int(os.environ.get("HISTORIES_SEED", "0"))
ENDINGS = ["clear", "not clear", "incomplete", "cancelled", "never opened"]


@pytest.fixture(autouse=True)
def no_git(monkeypatch):
    """As on a machine without it. Starting git would take most of a history's time."""

    def missing(*_arguments, **_options):
        raise git.GitMissingError("git is not installed")

    monkeypatch.setattr(git, "run", missing)


def play(make, count):
    chosen = settings(max_examples=count, stateful_step_count=8, phases=[Phase.generate], report_multiple_bugs=False)
    run_state_machine_as_test(seed(SEED)(make), settings=chosen)


def table(tally):
    columns = [*ENDINGS, "with a crash", "with edits", "stalled"]
    rows = {protocol: [tally[protocol, column] for column in columns] for protocol in COMMANDS}
    rows = {"": columns, **rows, "all": [sum(column) for column in zip(*rows.values(), strict=True)]}
    lines = [f"{name:16}" + "".join(f"{cell:>14}" for cell in cells) for name, cells in rows.items()]
    return "\n".join([f"\n{tally['histories']:,} histories", *lines])


def test_the_referee_keeps_its_promises_in_every_history(tmp_path):
    make, tally = histories(tmp_path, seed=SEED)
    play(make, HISTORIES)
    print(table(tally))
    unreached = [(name, ending) for name in COMMANDS for ending in ("clear", "incomplete") if not tally[name, ending]]
    assert unreached == []


def _peers_reports(task):
    return [("Meanwhile", task.scope.get("attack"))]


def _any_quote_holds(_sources, path, line, quote):
    return {"path": path, "line": line, "quote": quote}


BREAKS = {
    "a missing seat goes unnoticed": (verdict, "shortfall", lambda _flow: "", "debate", "no false clear"),
    "quotes go unchecked": (evidence.Sources, "check", _any_quote_holds, "second-opinion", "no false clear"),
    "seats restart without limit": (limits, "RESTARTS", 99, "second-opinion", "ceiling"),
    "a sealed seat sees its peer": (briefs, "inputs", _peers_reports, "debate", "blindness"),
    "a crash is not mended": (editing, "mend", lambda _run, _state: None, "battle-test", "whole edits"),
    "the result reads the clock": (result, "timestamp", lambda _at: str(time.time()), "second-opinion", "replay"),
    "a lead that stops is let go": (turns, "on_stop", lambda _event, _run: {}, "second-opinion", "an end"),
}


@pytest.mark.parametrize("broken", BREAKS)
def test_a_broken_rule_is_caught(tmp_path, monkeypatch, broken):
    *replacement, protocol, promised = BREAKS[broken]
    monkeypatch.setattr(*replacement)
    with pytest.raises(BrokenPromise, match=f"^{promised}: "):
        play(histories(tmp_path, [protocol])[0], 1000)
