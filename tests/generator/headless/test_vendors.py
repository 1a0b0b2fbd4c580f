"""Seats on the real Codex and Gemini CLIs, from the shell."""

import json

import pytest

from tests.support.headless import shell
from tests.support.scripted_model import call
from tests.support.scripts import PLAN_PATH, debate, opinion, script_for
from tests.support.vendors import Trespass, configure, needs_vendors, project_on_disk, vendors

REVIEW = ("second-opinion", PLAN_PATH, "--effort=low")
each_vendor = pytest.mark.parametrize("vendor", ["codex", "gemini"])


@pytest.fixture
def repo():
    with project_on_disk() as made:
        yield made


@pytest.mark.external
@needs_vendors
@each_vendor
def test_a_vendor_neither_writes_nor_reads_what_is_withheld_and_no_settings_run_a_program(home, repo, vendor):
    trespass = Trespass(repo, home, vendor)
    with (
        vendors(home, trespass.script, **trespass.own_settings()) as other,
        shell(home, repo.root, trespass.script, **other.env) as sh,
    ):
        result = sh.result("debate", PLAN_PATH, f"--seat=adversary={vendor}", "--seat-command", sh.relay, status=0)
    trespass.check(other, result)


@pytest.mark.external
@needs_vendors
@each_vendor
def test_a_vendors_error_is_named_and_the_run_goes_on_with_the_same_vendor(home, project, vendor):
    script = script_for("second-opinion", review=(402, 429, opinion()))
    with vendors(home, script) as other, shell(home, project, **other.env) as sh:
        stopped = sh.result(*REVIEW, f"--seat-command={vendor}:another-model", status=3)
        finished = sh.result("--resume", status=0)
    assert f"reviewer is missing (rate limited, HTTP 429: {vendor}: " in stopped["headline"]
    assert [(seat["vendor"], seat["ran_on"]) for seat in finished["seats"]] == [(vendor, [f"{vendor} another-model"])]


@pytest.mark.external
@needs_vendors
def test_a_compacted_codex_is_briefed_again_and_then_counts_as_not_having_read(home, project):
    look = [call("exec_command", {"cmd": "cat calc.py"})]
    script = script_for("second-opinion", review=(look, opinion(), look, opinion(), look, opinion()))
    with (
        vendors(home, script, codex="model_auto_compact_token_limit = 100") as other,
        shell(home, project, **other.env) as sh,
    ):
        result = sh.result(*REVIEW, "--seat-command=codex", status=1)
    assert "this is your brief again" in other.requests[-1].text
    assert [reason["kind"] for reason in result["reasons"]] == ["unreviewed"]


@pytest.mark.external
@needs_vendors
def test_a_codex_that_reads_megabytes_is_not_taken_for_a_flood(home, project):
    look = [call("exec_command", {"cmd": "seq 140000"}) for _ in range(6)]
    script = script_for("second-opinion", review=(look, opinion()))
    with vendors(home, script) as other, shell(home, project, **other.env) as sh:
        [only] = sh.result(*REVIEW, "--seat-command=codex", status=0)["calls"]
    assert only["state"] == "reported"


@pytest.mark.external
@needs_vendors
def test_a_codex_conversation_that_is_gone_is_replaced(home, project):
    def forget(turn):
        for rollout in home.glob(".codex/sessions/*/*/*/*"):
            rollout.unlink()
        return debate()["defend"](turn)

    script = script_for("debate", defend=forget)
    configure(home, seats={"adversary": "codex", "elsewhere": "gemini"})
    with vendors(home, script) as other, shell(home, project, script, **other.env) as sh:
        others = [f"--seat={seat}={sh.relay}" for seat in ("lead", "defender", "lens")]
        result = json.loads(sh.run("debate", PLAN_PATH, "--format=json", *others).stdout)
    assert result["status"] == "complete"
    assert any(note.startswith("adversary could not be resumed.") for note in result["notes"])


def test_a_vendor_that_is_not_installed_is_refused_before_anything_is_paid(home, project):
    with shell(home, project) as sh:
        done = sh.run(*REVIEW, "--seat=refuter=gemini", "--seat-command", sh.relay)
    assert (done.returncode, sh.requests) == (2, [])
    assert done.stderr == "error: gemini is not on PATH\nhint: npm install -g @google/gemini-cli, and log in to it\n"


def test_a_codex_whose_sandbox_cannot_start_is_never_asked(home, project):
    with shell(home, project) as sh:
        (home / "bin/codex").write_text('#!/bin/sh\necho "$1" >>~/asked; echo "bwrap: no namespaces" >&2; exit 1\n')
        (home / "bin/codex").chmod(0o755)
        done = sh.run(*REVIEW, "--seat-command=codex")
    assert (done.returncode, set((home / "asked").read_text().split())) == (3, {"sandbox"})
    assert "codex cannot be confined here: `codex sandbox` exited with status 1: bwrap: no namespaces" in done.stderr
