import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut_referee.journal import api, storage

KEYS = ["ts", "phase", "ref", "mode", "note", "count", "kind", "input", "output"]
EVENTS = ["decision", "handoff", "task.start", "task.blocked", "task.complete", "verifier.result", "agent.spawned"]

texts = st.text(st.characters() | st.sampled_from('\x1b\x85\x9b\u2028\ud800\r\n"\\=-'), max_size=20)
plausible = st.sampled_from(["2026-01-02T03:04:05Z", "0001-01-01T00:00:00+23:59", "pass", "team", "3", "\x1b" * 300])
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | texts | plausible,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=3,
)
entries = st.builds(
    lambda event, fields: json.dumps({"event": event, **fields}).encode(),
    st.sampled_from(EVENTS) | values,
    st.dictionaries(st.sampled_from(KEYS), plausible | values, max_size=6),
)
spliced = st.builds(
    lambda line, at, junk: line[:at] + junk + line[at:], entries, st.integers(0, 80), st.binary(max_size=3)
)
files = st.lists(entries | spliced | st.binary(max_size=20), max_size=8).map(b"\n".join)


def is_harmless(output):
    return not any(unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") for char in output.replace("\n", ""))


@given(content=files)
def test_any_file_is_read_without_a_crash_a_raw_control_or_bad_json(run, journal, content):
    journal.write_bytes(content)
    for verb, statuses in {"show": {0}, "doctor": {0, 2}, "digest": {0}}.items():
        text, as_json = run("auth", verb), run("auth", verb, "--json")
        assert text.status == as_json.status in statuses
        assert text.err == as_json.err == ""
        assert is_harmless(text.out + as_json.out)
        json.loads(as_json.out, parse_constant=pytest.fail)
        assert verb != "digest" or max(len(text.out), len(as_json.out)) <= 2000
    assert api.latest_change(".", 0) is None
    assert journal.read_bytes() == content


@given(
    event=st.sampled_from(EVENTS), fields=st.dictionaries(st.sampled_from(KEYS) | texts, plausible | texts, max_size=3)
)
def test_an_append_writes_nothing_or_one_line_that_the_doctor_passes(run, journal, event, fields):
    journal.write_bytes(b"")
    valid = ["ref=1", "mode=team", "note=pass", "count=1", "kind=k", "input=i", "output=o"]
    result = run("auth", event, *valid, *(f"{key}={value}" for key, value in fields.items()), "--json")
    assert is_harmless(result.out + result.err)
    if result.status:
        assert journal.read_bytes() == b""
    else:
        assert json.loads(journal.read_bytes()) == json.loads(result.out)
        assert run("auth", "doctor").out.endswith(": 1 line, 0 errors, 0 warnings\n")


@given(content=st.text("ab \r\n\u2028").map(str.encode), block=st.integers(1, 9))
def test_both_directions_find_the_same_lines_wherever_a_block_ends(journal, monkeypatch, content, block):
    monkeypatch.setattr(storage, "_BLOCK_BYTES", block)
    journal.write_bytes(content)
    expected = [line for line in content.split(b"\n") if line.strip()]
    assert [line for line in storage.lines_forwards(str(journal.parent)) if line.strip()] == expected
    assert list(storage.lines_backwards(str(journal.parent))) == expected[::-1]
