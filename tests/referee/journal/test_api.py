import json
import time
from datetime import datetime, timedelta, timezone

import pytest

from rebut_referee.errors import RefusalError
from rebut_referee.journal.api import digest, latest_change, record

NOW = datetime(2026, 3, 1, 12, tzinfo=timezone.utc)


def ago(event="archive", **age):
    return {"ts": f"{NOW - timedelta(**age):%Y-%m-%dT%H:%M:%SZ}", "event": event}


def latest():
    return latest_change(".", NOW.timestamp())


def test_a_hook_records_typed_values_and_long_text_in_silence(vocabulary, journal, capsys):
    record(vocabulary, str(journal.parent), "agent.spawned", {"count": 0, "kind": "k", "ref": None, "input": "x" * 999})
    entry = json.loads(journal.read_bytes())
    assert abs(datetime.strptime(entry.pop("ts"), "%Y-%m-%dT%H:%M:%S%z").timestamp() - time.time()) < 600
    assert entry == {"phase": "any", "event": "agent.spawned", "kind": "k", "count": 0, "input": "x" * 199 + "…"}
    assert capsys.readouterr() == ("", "")


def test_a_hook_is_held_to_the_vocabulary(vocabulary, journal):
    with pytest.raises(RefusalError, match="needs ref"):
        record(vocabulary, str(journal.parent), "task.start", {})
    assert not journal.exists()


def test_a_change_that_has_moved_is_refused_and_not_made_again(vocabulary, changes):
    with pytest.raises(RefusalError, match="No such file or directory"):
        record(vocabulary, str(changes / "gone"), "archive", {})


def test_there_is_no_digest_without_a_journal(changes):
    assert digest(str(changes / "auth")) == ""


def test_the_latest_change_goes_by_ts_and_not_by_file_time(changes, write):
    write(ago(minutes=1))
    write(ago(minutes=2), to=changes / "written-last/journal.jsonl")
    write(ago(seconds=1), to=changes / "archive/old/journal.jsonl")
    assert latest() == str(changes / "auth")


@pytest.mark.parametrize(("minutes", "recent"), [(359, True), (360, False), (-1, True), (-60, False)])
def test_only_work_of_the_past_six_hours_counts(changes, write, minutes, recent):
    write(ago(minutes=minutes))
    assert latest() == (str(changes / "auth") if recent else None)


def test_a_compaction_does_not_keep_a_change_recent(write):
    write(ago(hours=7), ago("context.compacted", minutes=1))
    assert latest() is None


def test_damage_in_one_journal_hides_no_other(changes, write):
    write(ago(hours=1), b"{broken", b"[]")
    write({"ts": "yesterday", "event": "archive"}, to=changes / "undated/journal.jsonl")
    (changes / "empty").mkdir()
    (changes / "odd/journal.jsonl").mkdir(parents=True)
    assert latest() == str(changes / "auth")


def test_outside_a_workspace_no_change_is_the_latest(tmp_path):
    assert latest_change(str(tmp_path), 0) is None
