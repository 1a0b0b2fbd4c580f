"""Histories are numbered, and a number always gives the same one. docs/performance.md says how to play more."""

import json
import os
import time
from collections import Counter

import pytest

from rebut_referee import limits
from rebut_referee.core import briefs, clearance, drafts, evidence, findings, result, views
from rebut_referee.hooks import turns
from rebut_referee.runs import advance, landing
from tests.properties.cast import COMMANDS
from tests.properties.machine import History
from tests.properties.oracle import BrokenPromise

pytestmark = pytest.mark.search
FIRST = int(os.environ.get("FIRST_HISTORY", "0"))
HISTORIES = int(os.environ.get("HISTORIES", "600"))
# The protocols whose seats raise and settle findings have the most ways to go wrong.
TURNS = [*COMMANDS, *["second-opinion"] * 3, *["battle-test"] * 2, "debate"]
RARE = [
    "stale",
    "unreviewed",
    "finding",
    "working tree",
    "staged",
    "range",
    "another branch",
    "in parts",
    "with a crash",
]


def test_the_referee_keeps_its_promises_in_every_history(tmp_path):
    tally, reached, broken = Counter(), set(), {}
    for number in range(FIRST, FIRST + HISTORIES):
        protocol = TURNS[number % len(TURNS)]
        try:
            traits = History(number, protocol, tmp_path / "history").play()
        except BrokenPromise as failure:
            traits, broken[number] = ["broken"], f"{protocol}: {failure}"
        tally.update(["histories", *traits])
        reached.update((protocol, trait) for trait in traits)
    print(f"\ncounts: {json.dumps(tally, sort_keys=True)}")
    assert not broken, "\n".join(f"history {number} of {why[:2000]}" for number, why in broken.items())
    if HISTORIES >= 600:
        assert {(protocol, ending) for protocol in COMMANDS for ending in ("clear", "incomplete")} <= reached
        assert [trait for trait in RARE if not tally[trait]] == []


@pytest.mark.parametrize(
    ("number", "protocol"),
    [(17344, "auto-review"), (22174, "auto-review"), (28199, "debate"), (85924, "auto-review"), (94459, "auto-review")],
)
def test_a_history_that_once_broke_a_promise_does_not(tmp_path, number, protocol):
    assert History(number, protocol, tmp_path / "history").play()


def _peers_reports(task):
    return [("Meanwhile", task.scope.get("attack"))]


def _any_quote_holds(_sources, path, line, quote):
    return {"path": path, "line": line, "quote": quote, "check": "verified"}


def _without_its_end(target, view, show=briefs.target_exhibit):
    return show(target, tuple(views.Span(span.path, span.first, span.last - 1) for span in view))


def _forgetting_the_draft(reading, name, shape, read=drafts.Reading._findings):
    reading._draft = {}
    return read(reading, name, shape)


def _clear_outcome(flow, found, outcome, reasons=clearance.reasons_against):
    return reasons(flow, [], outcome and {**outcome, "clear": True})


BREAKS = {
    "a missing seat goes unnoticed": (advance, "shortfall", lambda _flow: "", "debate", "no false clear"),
    "an open major passes": ("rebut_referee.core.verdict.reasons_against", _clear_outcome, "debate", "no open major"),
    "a brief lacks a line": (briefs, "target_exhibit", _without_its_end, "second-opinion", "no unseen text"),
    "a change goes unnoticed": (advance, "changed_since", lambda *_: [], "second-opinion", "no changed target"),
    "a repair replaces": (drafts.Reading, "_findings", _forgetting_the_draft, "second-opinion", "no finding lost"),
    "quotes go unchecked": (evidence.Sources, "check", _any_quote_holds, "second-opinion", "settled on grounds"),
    "anyone may settle": (findings, "_may_settle", lambda *_: True, "second-opinion", "settled on grounds"),
    "seats restart without limit": (limits, "RESTARTS", 99, "second-opinion", "ceiling"),
    "a sealed seat sees its peer": (briefs, "inputs", _peers_reports, "debate", "blindness"),
    "a crash is not mended": (landing.Landing, "mend", lambda *_: None, "battle-test", "whole edits"),
    "the result reads the clock": (result, "timestamp", lambda _at: str(time.time()), "second-opinion", "replay"),
    "a lead that stops is let go": (turns, "on_stop", lambda _event, _run: {}, "second-opinion", "an end"),
}


@pytest.mark.parametrize("broken", BREAKS)
def test_a_broken_rule_is_caught(tmp_path, monkeypatch, broken):
    *replacement, protocol, promised = BREAKS[broken]
    monkeypatch.setattr(*replacement)
    for number in range(1000):
        try:
            History(number, protocol, tmp_path / "history").play()
        except BrokenPromise as failure:
            if str(failure).startswith(f"{promised}: "):
                return
    pytest.fail(f"no history broke the promise of {promised}")
