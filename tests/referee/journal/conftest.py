import json
import time
from typing import NamedTuple

import pytest
import yaml

from rebut.compiler.library import load_library
from rebut.layout import Layout
from rebut.render.bundle import render_bundle
from rebut.shipped import SPECS
from rebut_referee.journal.command import main
from tests.support.bundles import write as write_bundle


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def vocabulary():
    return yaml.safe_load((SPECS / "journal.yaml").read_text(encoding="utf-8"))


@pytest.fixture(scope="session")
def script(tmp_path_factory):
    """The generated script, in a project's install."""
    root = write_bundle(tmp_path_factory.mktemp("it's café"), render_bundle(load_library(None), Layout.PROJECT))
    return root / "skills/openspec-journal/scripts/openspec-journal.py"


@pytest.fixture
def changes(tmp_path, monkeypatch):
    """The current folder is a workspace with one change, `auth`."""
    (tmp_path / "openspec/changes/auth").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "openspec/changes"


@pytest.fixture
def journal(changes):
    return changes / "auth/journal.jsonl"


@pytest.fixture
def write(journal):
    """Writes the journal from raw lines, and from entries, which get a time unless they have one."""

    def write(*lines, to=journal):
        stamped = (
            json.dumps({"ts": "2026-01-02T03:04:05Z", **x}).encode() if isinstance(x, dict) else x for x in lines
        )
        to.parent.mkdir(parents=True, exist_ok=True)
        to.write_bytes(b"".join(line + b"\n" for line in stamped))

    return write


@pytest.fixture
def run(vocabulary, changes, capsys, monkeypatch):
    """Runs the command in this process, at a fixed time."""
    monkeypatch.setattr(time, "gmtime", lambda: time.struct_time((2026, 1, 2, 3, 4, 5, 4, 2, 0)))
    return lambda *arguments: Result(main(vocabulary, "journal", list(arguments)), *capsys.readouterr())
