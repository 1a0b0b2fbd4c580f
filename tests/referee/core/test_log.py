import json
from pathlib import Path

import pytest

from rebut_referee import limits
from rebut_referee.core.result import result_of
from rebut_referee.errors import RefusalError
from rebut_referee.runs.run import Run
from rebut_referee.store.folders import find_run
from rebut_referee.store.log import read_ledger
from tests.support.conversation import Conversation
from tests.support.scripts import command_for, script_for


@pytest.fixture
def log(project):
    """Of a debate that ended clear."""
    assert Conversation(project, script_for("debate")).run(command_for("debate"))["clear"]
    return Path(find_run(str(project))) / "log.jsonl"


def replayed(log, content):
    log.write_bytes(content)
    return result_of(read_ledger(str(log.parent)))


def test_a_torn_last_line_never_happened(log):
    lines = log.read_bytes().splitlines(keepends=True)
    for count, line in enumerate(lines[1:], start=1):
        whole = b"".join(lines[:count])
        assert replayed(log, whole + line[:9]) == replayed(log, whole + line[:-1]) == replayed(log, whole)


def test_the_next_event_takes_the_place_of_a_torn_line(log):
    whole = log.read_bytes()
    log.write_bytes(whole + b'{"event":"noted","note":"' + b"x" * 500)
    with Run(str(log.parent)) as run:
        run.note("Short.")
    assert json.loads(log.read_bytes().removeprefix(whole))["note"] == "Short."


@pytest.mark.parametrize("junk", [b"", b"\0\xff", b"[]", b"7", b"{}", b'{"event":"novel"}', b'{"event":"told"}'])
def test_damage_ends_the_run_for_good_and_is_left_as_it_is(log, junk):
    content = log.read_bytes() + junk + b"\n"
    result, number = replayed(log, content), content.count(b"\n")
    assert result["headline"] == f"incomplete: its log is damaged at line {number}. This is not a pass."
    with Run(str(log.parent)) as run:
        run.note("More.")
        assert (result["clear"], run.ledger.ending["final"], log.read_bytes()) == (False, True, content)


@pytest.mark.parametrize("content", [b"", b"{", b"[]\n", b'{"version":1}\n', b'{"version":"1"}\n'])
def test_a_log_without_its_opening_is_refused(log, content):
    with pytest.raises(RefusalError) as caught:
        replayed(log, content)
    assert str(caught.value) == f"the log of run {log.parent.name} is damaged at line 1\nhint: start a new run"


def test_a_newer_log_asks_for_an_upgrade(log):
    with pytest.raises(RefusalError) as caught:
        replayed(log, b'{"version":3}\n')
    assert str(caught.value) == f"run {log.parent.name} was recorded by a newer rebut\nhint: upgrade rebut"


def test_an_oversized_log_is_refused(log, monkeypatch):
    monkeypatch.setattr(limits, "LOG_BYTES", 1000)
    with pytest.raises(RefusalError, match="the run's log is larger than 1,000 bytes"):
        read_ledger(str(log.parent))
