import json
import sys
from pathlib import Path

import pytest

TS = "2026-01-02T03:04:05Z"


def test_an_entry_shows_every_field_whoever_wrote_it(run, write):
    write({"event": "review.held", "phase": "qa", "ref": ["1", "2"], "input": "asked", "output": "done", "n": 2}, b"{}")
    assert run("auth", "show") == (0, f'{TS}  review.held  ref=["1","2"]  n=2\n  in : asked\n  out: done\n?  ?\n', "")


@pytest.mark.parametrize(
    ("flags", "refs"), [("", "34567"), ("--limit 2", "67"), ("--limit=99", "01234567"), ("--limit 0", "")]
)
def test_the_last_entries_come_oldest_first(run, write, flags, refs):
    write(*({"event": "task.start", "ref": ref} for ref in "01234567"), b"", b" \r")
    assert "".join(entry["ref"] for entry in json.loads(run("auth", "show", "--json", *flags.split()).out)) == refs


def test_a_damaged_line_keeps_its_place(run, write):
    write(b"[1]", b'{"event":"archive","ref":"caf\xe9"}', b"<<<<<<< HEAD")
    assert run("auth", "show").out.splitlines() == [
        "?  ?  unreadable=not a JSON object  text=[1]",
        "?  archive  ref=caf\ufffd  unreadable=not UTF-8",
        "?  ?  unreadable=not valid JSON  text=<<<<<<< HEAD",
    ]


def test_only_a_line_feed_ends_a_line(run, journal):
    run("auth", "task.start", "ref=a\u2028b\x85c")
    assert "a\u2028b\x85c".encode() in journal.read_bytes()
    assert run("auth", "show").out == f"{TS}  task.start  ref=a\\u2028b\\u0085c\n"
    assert run("auth", "doctor").out == "OK openspec/changes/auth/journal.jsonl: 1 line, 0 errors, 0 warnings\n"


def test_control_characters_are_printed_as_escapes(run, write):
    text = "\x1b[2J\n\x9b\u202e\ud800"
    write({"event": "turn.start", "input": text})
    assert run("auth", "show").out == f"{TS}  turn.start\n  in : \\u001b[2J\\u000a\\u009b\\u202e\\ud800\n"
    as_json = run("auth", "show", "--json").out
    assert as_json.isascii()
    assert json.loads(as_json)[0]["input"] == text


@pytest.mark.skipif(sys.platform != "linux", reason="counts the bytes read in /proc")
def test_show_reads_only_the_end_of_the_file(run, journal):
    def bytes_read():
        return int(Path("/proc/self/io").read_text(encoding="ascii").split()[1])

    journal.write_bytes(b'{"event":"archive"}\n' * 500_000)
    before = bytes_read()
    assert run("auth", "show").out == "?  archive\n" * 5
    assert bytes_read() - before < 100_000
