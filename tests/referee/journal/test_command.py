import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from rebut import cli
from rebut_referee import __version__


def test_flags_may_stand_anywhere(run, tmp_path):
    (tmp_path / "in.txt").write_bytes(b"\xef\xbb\xbfone\r\ntwo\r\n")
    (tmp_path / "out.txt").write_text("é" * 300, encoding="utf-8")
    result = run(
        "--json", "auth", "--input-file", "in.txt", "decision", "-v", "--output-file=out.txt", "--allow-truncate"
    )
    entry = json.loads(result.out)
    assert (entry["input"], entry["output"]) == ("one two", "é" * 199 + "…")


def test_the_last_pair_wins_and_a_pair_beats_a_file(run):
    assert (
        json.loads(run("auth", "turn.start", "input=a", "input=b", "--input-file=none", "--json").out)["input"] == "b"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("auth", "name a change, then an event or show, digest or doctor"),
        ("auth archive --force", 'unknown flag "--force"'),
        ("auth archive --ref=1", 'unknown flag "--ref=1"'),
        ("auth archive stray", '"stray" is not key=value'),
        ("auth archive =x", '"=x" is not key=value'),
        ("auth show 10", 'show does not take "10"'),
        ("auth show --limit", "--limit needs a value"),
        ("auth show --limit -1", '--limit is "-1", not a whole number'),
        ("auth turn.start --input-file none", 'cannot read "none": No such file or directory'),
        ("auth turn.start --input-file latin", '"latin" is not UTF-8'),
        ("auth turn.start --input-file huge", '"huge" has more than 1,000,000 characters'),
    ],
)
def test_wrong_use_exits_1_and_writes_nothing(run, journal, tmp_path, arguments, message):
    journal.touch()
    (tmp_path / "latin").write_bytes(b"caf\xe9")
    (tmp_path / "huge").write_bytes(b"x" * 1_000_001)
    status, out, err = run(*arguments.split())
    assert (status, out, err.splitlines()[0]) == (1, "", f"error: {message}")
    assert journal.read_bytes() == b""


@pytest.mark.parametrize("verb", ["show", "doctor", "digest"])
def test_no_journal_yet_is_not_an_error(run, journal, verb):
    assert run("auth", verb) == (0, "No journal yet at openspec/changes/auth/journal.jsonl.\n", "")
    assert not journal.exists()


def test_no_journal_yet_is_still_json(run):
    assert run("auth", "show", "--json") == (0, "[]\n", "")
    assert run("auth", "doctor", "--json") == (0, '{"lines":0,"errors":0,"warnings":0,"problems":[]}\n', "")
    assert json.loads(run("auth", "digest", "--json").out)["entries"] == 0


def test_the_command_describes_itself(run, vocabulary):
    assert run() == run("--help") == run("auth", "-h")
    assert "  journal <change> doctor " in run().out
    assert run("--version") == (0, f"{__version__}\n", "")
    assert "task.start         apply      ref                       a task was begun\n" in run("--schema").out
    assert json.loads(run("--schema", "--json").out) == vocabulary


@pytest.mark.parametrize(
    "arguments", ["auth show --limit=1", "--json auth doctor", "auth nope", "nope show", "auth -- show", "--version"]
)
def test_rebut_journal_is_the_same_command_as_the_script(script, write, arguments):
    write({"event": "archive"}, b"broken")
    ours = CliRunner().invoke(cli.main, ["journal", *arguments.split()])
    alone = subprocess.run([sys.executable, script, *arguments.split()], capture_output=True, text=True, check=False)
    assert (ours.exit_code, ours.stdout, ours.stderr) == (alone.returncode, alone.stdout, alone.stderr)


def test_a_reader_that_hangs_up_causes_no_noise(script, write):
    write(*[{"event": "archive"}] * 5000)
    command = [sys.executable, script, "auth", "show", "--limit=5000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 0)
