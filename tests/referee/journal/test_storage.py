import fcntl
import json
import os
import resource
import subprocess
import sys

import pytest

from rebut_referee.journal import storage

LINE = b'{"ts":"2026-01-02T03:04:05Z","phase":"archive","event":"archive"}\n'
WRITER = """
import json, sys
from rebut_referee.journal.command import main
vocabulary = json.loads(sys.argv[1])
sys.stdin.read()
for number in range(200):
    pairs = [f"actor={sys.argv[2]}", f"count={number}", "padding=" + "é" * (number * 30)]
    assert main(vocabulary, "journal", ["auth", "archive", *pairs]) == 0
"""


def test_twenty_processes_appending_200_lines_each_lose_and_tear_nothing(vocabulary, journal):
    journal.write_bytes(b'{"ts":"2020-01-01T00:00:00Z"}')
    commands = ([sys.executable, "-c", WRITER, json.dumps(vocabulary), str(actor)] for actor in range(20))
    writers = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) for command in commands]
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0] * 20
    _, *entries = map(json.loads, journal.read_bytes().splitlines())
    assert len(entries) == 4000
    for actor in range(20):
        assert [entry["count"] for entry in entries if entry["actor"] == str(actor)] == list(range(200))
    times = [entry["ts"] for entry in entries]
    assert times == sorted(times)


def test_an_append_waits_for_the_lock_but_not_for_ever(run, journal, monkeypatch):
    monkeypatch.setattr(storage, "LOCK_SECONDS", 0.05)
    with journal.open("wb") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        result = run("auth", "archive")
    assert result == (1, "", f"error: cannot use {journal}: another process has kept it locked for 0.05 seconds\n")
    assert journal.read_bytes() == b""


def test_a_missing_last_newline_does_not_fuse_two_entries(run, journal):
    journal.write_bytes(LINE.rstrip())
    assert run("auth", "archive", "--json").out == LINE.decode()
    assert journal.read_bytes() == LINE * 2


def test_damaged_lines_keep_their_bytes(run, journal):
    before = b"\xef\xbb\xbf{broken\r\n\xff\n\n"
    journal.write_bytes(before)
    run("auth", "archive")
    assert journal.read_bytes() == before + LINE


def test_a_write_that_runs_out_of_room_leaves_no_half_line(script, journal):
    journal.write_bytes(LINE)
    done = subprocess.run(
        [sys.executable, "-B", script, "auth", "archive"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr) == (1, f"error: cannot use {journal}: File too large\n")
    assert journal.read_bytes() == LINE


@pytest.mark.parametrize("verb", ["archive", "show", "doctor", "digest"])
@pytest.mark.parametrize("target", ["there", "not-there"])
def test_a_linked_journal_is_neither_read_nor_written(run, journal, tmp_path, verb, target):
    (tmp_path / "there").write_bytes(LINE)
    journal.symlink_to(tmp_path / target)
    assert run("auth", verb) == (1, "", f"error: cannot use {journal}: a symbolic link could lead out of the change\n")
    assert (tmp_path / "there").read_bytes() == LINE
    assert not (tmp_path / "not-there").exists()


@pytest.mark.parametrize("verb", ["archive", "show", "doctor"])
@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir])
def test_a_journal_that_is_no_file_is_refused(run, journal, verb, make):
    make(journal)
    assert run("auth", verb) == (1, "", f"error: cannot use {journal}: it is not a regular file\n")


def test_a_huge_line_is_never_held_whole(write, journal):
    write(b"first", b"x" * 3_000_000, b"last")
    forwards = list(storage.lines_forwards(str(journal.parent)))
    backwards = list(storage.lines_backwards(str(journal.parent)))
    for first, huge, last in (forwards, backwards[::-1]):
        assert (first, last) == (b"first", b"last")
        assert 100_000 < len(huge) < 120_000
