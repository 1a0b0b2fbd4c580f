"""The scoring of benchmarks/quality, with scripted seats: this shows its arithmetic, not any reviewer's quality."""

import shutil
import subprocess
import sys

import pytest

from tests.support.headless import shell
from tests.support.scripts import Script, critique, opinion, quote
from tests.support.shared import ROOT

CASES = ROOT / "benchmarks/quality/cases"
IDEMPOTENT = quote("is idempotent, so a repeated event", 7, "plan.md")
IN_MEMORY = quote("The queue is a list", 8, "plan.md")


def review(turn):
    if "Retry failed payment webhooks" not in turn.text:
        return opinion(critique("Too few backups", "material", quote("so that keeps over a month", 6, "plan.md")))
    return opinion(
        critique("A retry credits TWICE", "blocking", IDEMPOTENT),
        critique("Right line, wrong complaint: lists are slow", "material", IN_MEMORY),
        critique("Right word, wrong line: a restart is slow", "material", IDEMPOTENT),
        critique("A nit is not held against it", "advisory", IN_MEMORY),
    )


def refute(turn):
    evidence = (
        quote("Aim: no paid order", 3, "plan.md") if "webhooks" in turn.text else quote("Aim: report.log", 3, "plan.md")
    )
    verdicts = {name: "refuted" if name == "F2" else "standing" for name in turn.wanted()}
    return {
        "refutations": [
            {"id": name, "verdict": verdict, "argument": "So.", "evidence": evidence}
            for name, verdict in verdicts.items()
        ]
    }


def benchmark(sh, *arguments):
    command = [sys.executable, "-m", "benchmarks.quality", *arguments]
    return subprocess.run(command, cwd=ROOT, env=sh.env, text=True, capture_output=True, timeout=300, check=False)


@pytest.mark.host
def test_a_protocol_and_the_plain_reviewer_are_scored_alike(home, project):
    with shell(home, project, Script({"review": review, "refute": refute}), claude=True) as sh:
        done = benchmark(sh, CASES, "second-opinion")
    assert done.stdout.splitlines()[-2:] == [
        "| second-opinion | 1/2 | 2 | 440 | 0 |",
        "| plain | 1/2 | 3 | 220 | 0 |",
    ], done.stderr
    assert "webhook-retries, plain: missed: A deploy empties the queue" in done.stdout
    assert not any("A deploy empties" in request.text for request in sh.requests)


def test_a_run_that_fails_misses_every_defect_and_is_counted(home, project, tmp_path):
    shutil.copytree(CASES / "webhook-retries", tmp_path / "cases/one")
    with shell(home, project) as sh:
        done = benchmark(sh, tmp_path / "cases", "second-opinion", "--seat-command", "exit 1")
    assert done.stdout.splitlines()[-1] == "| plain | 0/2 | 0 | unknown | 1 |", done.stderr


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        (("handler.py:", "handlr.py:"), "there is no project/handlr.py"),
        (("labels: model-labelled", ""), '"labels" is a required'),
    ],
)
def test_a_faulty_case_is_refused_before_any_call(home, project, tmp_path, slip, said):
    file = shutil.copytree(CASES / "webhook-retries", tmp_path / "cases/one") / "case.yaml"
    file.write_text(file.read_text().replace(*slip))
    with shell(home, project) as sh:
        done = benchmark(sh, tmp_path / "cases", "second-opinion")
    assert done.returncode == 2
    assert f"{file}: {said}" in done.stderr
