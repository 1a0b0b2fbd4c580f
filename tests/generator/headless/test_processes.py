"""Seats that misbehave, and users who interrupt: the run is incomplete, and no process stays behind."""

import json
import os
import signal

import psutil
import pytest

from benchmarks.measuring import Command, peak_megabytes
from tests.support.headless import REBUT, eventually, shell
from tests.support.scripts import PLAN_PATH, opinion

REVIEW = ("second-opinion", PLAN_PATH, "--effort=low")
# A plain child, one in another process group, one in another session, and an orphan that ignores SIGTERM.
FAMILY = (
    "echo $$ >>~/pids; sleep 300 & echo $! >>~/pids; timeout 300 sleep 300 & echo $! >>~/pids; "
    "(trap '' TERM; sleep 300 & echo $! >>~/pids); "
)
HANGS = "cat >/dev/null; " + FAMILY + "setsid sleep 300 & echo $! >>~/pids; : >~/ready; wait"


def survivors(home):
    pids = [int(pid) for pid in (home / "pids").read_text().split()]
    assert len(pids) >= 4
    alive = psutil.process_iter(["status"])
    return [each.pid for each in alive if each.pid in pids and each.info["status"] != psutil.STATUS_ZOMBIE]


@pytest.mark.parametrize(
    ("ending", "why"),
    [
        ("exit 7", "exited with status 7"),
        ("kill -KILL $$", "was killed by signal 9"),
        ("head -c 100000000 /dev/zero", "printed more than 4,000,000 bytes"),
        ("yes >&2", "printed more than 50,000,000 bytes"),
    ],
)
def test_a_seat_that_fails_is_started_once_more_and_then_missing(home, project, ending, why):
    with shell(home, project) as sh:
        result = sh.result(*REVIEW, "--seat-command", FAMILY + ending, status=3)
    assert result["headline"] == f"incomplete: reviewer is missing (its program {why}). This is not a pass."
    assert [call["state"] for call in result["calls"]] == ["died", "missing"]
    assert survivors(home) == []


def test_a_seat_that_hangs_is_stopped_at_the_deadline(home, project):
    with shell(home, project) as sh:
        result = sh.result(*REVIEW, "--deadline=3s", "--seat-command", HANGS, status=3)
    assert result["headline"].startswith("incomplete: the deadline of ")
    assert result["missing"] == ["reviewer"]
    assert survivors(home) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_the_seats_and_says_how_to_go_on(home, project, number):
    with shell(home, project) as sh, sh.start(*REVIEW, "--format=json", "--seat-command", HANGS) as process:
        eventually((home / "ready").exists)
        process.send_signal(number)
        stdout, stderr = process.communicate(timeout=60)
    result = json.loads(stdout)
    assert (process.returncode, result["status"]) == (3, "incomplete")
    assert stderr.endswith(f"Stopped: it was interrupted. To go on: rebut run --resume {result['run']}\n")
    assert survivors(home) == []


def test_seats_stop_when_their_runner_is_killed_and_the_run_can_go_on(home, project):
    with shell(home, project) as sh:
        with sh.start(*REVIEW, "--seat-command", HANGS) as process:
            eventually((home / "ready").exists)
            process.kill()
        eventually(lambda: not survivors(home))
        assert sh.result("--resume", "--seat-command", f"echo '{json.dumps(opinion())}'", status=0)["clear"]


def test_a_report_counts_though_its_program_leaves_children_holding_the_pipe(home, project):
    with shell(home, project) as sh:
        result = sh.result(*REVIEW, "--seat-command", FAMILY + f"echo '{json.dumps(opinion())}'", status=0)
    assert result["outcome"] == "clear"
    assert survivors(home) == []


def test_a_program_need_not_read_a_long_brief(home, project):
    (project / "long.md").write_text("A line of the plan.\n" * 10_000)
    with shell(home, project) as sh:
        done = sh.run("second-opinion", "long.md", "--effort=low", "--seat-command", f"echo '{json.dumps(opinion())}'")
    assert (done.returncode, len(done.stderr.splitlines())) == (0, 3), done.stderr


def test_a_flood_is_not_held_in_memory(home, project):
    with shell(home, project) as sh:
        quiet, flood = (
            peak_megabytes(Command([*REBUT, "run", *REVIEW, "--seat-command", seat], project, env=sh.env, status=3))
            for seat in ("exit 1", "head -c 100000000 /dev/zero")
        )
    assert flood - quiet < 40


def test_a_terminal_gets_a_live_line_that_is_erased_at_the_end(home, project):
    ours, theirs = os.openpty()
    with shell(home, project) as sh:
        done = sh.run(*REVIEW, "--seat-command", f"echo '{json.dumps(opinion())}'", stderr=theirs)
    shown = os.read(ours, 10_000).decode()
    os.close(ours)
    os.close(theirs)
    assert "] waiting for reviewer\r\x1b[K" in shown
    assert shown.endswith("reviewer (review) reported\r\n\r\x1b[K")
    assert "\x1b" not in done.stdout
