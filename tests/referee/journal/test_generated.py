import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from rebut.compiler.library import load_library
from rebut.layout import Layout
from rebut.render.bundle import render_bundle
from rebut.render.journal import journal_files
from tests.support import bundles
from tests.support.shared import ROOT

OLDEST_PYTHON = os.environ.get("OLDEST_PYTHON") or next(Path.home().glob(".pyenv/versions/3.9*/bin/python"), None)
SKILL = "skills/openspec-journal/SKILL.md"
SCRIPT = "skills/openspec-journal/scripts/openspec-journal.py"


@pytest.mark.parametrize("python", [sys.executable, OLDEST_PYTHON], ids=["this", "3.9"])
@pytest.mark.parametrize("locale", [{"LC_ALL": "C"}, {"PYTHONIOENCODING": "cp1252"}], ids=["C", "cp1252"])
def test_the_script_works_on_a_bare_python(script, journal, python, locale):
    if python is None:
        pytest.skip("set OLDEST_PYTHON to a Python 3.9")

    def run(*arguments):
        return subprocess.check_output([python, "-S", script, "auth", *arguments], env=locale).decode()

    run("decision", "input=なぜ", "output=café")
    assert run("show").endswith("  decision\n  in : なぜ\n  out: café\n")
    assert run("digest").endswith("- なぜ → café\n")
    assert run("doctor").endswith(": 1 line, 0 errors, 0 warnings\n")
    assert list(script.parents[3].rglob("__pycache__")) == []


def test_an_append_imports_nothing_slow(script, changes):
    command = [sys.executable, "-S", "-X", "importtime", script, "auth", "archive"]
    imported = {
        line.split()[-1] for line in subprocess.run(command, capture_output=True, check=True).stderr.splitlines()
    }
    assert b"json" in imported
    assert not imported & {b"argparse", b"pathlib", b"typing", b"datetime", b"difflib"}


def test_the_plugins_script_finds_the_referee_and_so_does_a_link_to_it(journal, tmp_path):
    (tmp_path / "link.py").symlink_to(ROOT / SCRIPT)
    for path in (ROOT / SCRIPT, tmp_path / "link.py"):
        subprocess.run([sys.executable, "-S", path, "auth", "archive"], env={"PATH": ""}, check=True)
    assert len(journal.read_bytes().splitlines()) == 2


def test_a_copy_hands_over_to_the_rebut_command_or_says_what_it_lacks(script, journal, tmp_path):
    command = [sys.executable, shutil.copy(script, tmp_path), "auth", "archive"]
    alone = subprocess.run(command, env={"PATH": ""}, capture_output=True, text=True, check=False)
    assert (alone.returncode, alone.stderr.splitlines()[0]) == (1, "error: this copy is outside a rebut install")
    subprocess.run(command, env={"PATH": os.path.dirname(sys.executable)}, check=True)
    assert json.loads(journal.read_bytes())["event"] == "archive"


@pytest.mark.parametrize("check", [["check"], ["format", "--diff"]], ids=["lint", "format"])
def test_the_script_passes_ruff(script, check):
    pytest.importorskip("ruff")
    command = [sys.executable, "-m", "ruff", *check, "--no-cache", "--stdin-filename", SCRIPT]
    done = subprocess.run(command, input=script.read_bytes(), cwd=ROOT, capture_output=True, check=False)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()


def test_a_new_event_needs_only_the_spec(vocabulary, journal, tmp_path):
    added = {"phase": "qa", "requires": ["ref"], "when": 'a "demo" was held'}
    wider = {**vocabulary, "events": {**vocabulary["events"], "demo.held": added}}
    files = render_bundle(replace(load_library(None), vocabulary=wider), Layout.USER)
    subprocess.run(
        [sys.executable, bundles.write(tmp_path / "install", files) / SCRIPT, "auth", "demo.held", "ref=1"], check=True
    )
    assert json.loads(journal.read_bytes())["phase"] == "qa"
    assert b'| `demo.held` | ref | a "demo" was held |\n' in files[SKILL]


def test_the_skill_costs_little_context(vocabulary):
    description = yaml.safe_load(journal_files(vocabulary, Layout.PLUGIN)[SKILL].split(b"---\n")[1])["description"]
    assert description.startswith("Use when ")
    assert len(description.encode()) <= 150


def test_the_skill_passes_the_reference_validator(vocabulary, tmp_path):
    skills_ref = pytest.importorskip("skills_ref")
    (tmp_path / SKILL).parent.mkdir(parents=True)
    (tmp_path / SKILL).write_bytes(journal_files(vocabulary, Layout.PLUGIN)[SKILL])
    assert skills_ref.validate((tmp_path / SKILL).parent) == []


def test_the_manual_lists_the_events_of_the_spec(vocabulary):
    manual = (ROOT / "docs/journal.md").read_text(encoding="utf-8").replace("| |", "|  |")
    events = vocabulary["events"].items()
    rows = [f"| `{name}` | {event['phase']} | {', '.join(event['requires'])} |\n" for name, event in events]
    assert "|---|\n" + "".join(rows) + "\n" in manual
