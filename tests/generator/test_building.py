import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from rebut import building
from rebut.cli import main
from rebut.sources.documents import parse_front_matter
from tests.support.installs import mtimes, tree
from tests.support.machines import AWKWARD
from tests.support.shared import ROOT

SPEC = "plugin/specs/protocols/debate.yaml"


def checkout(folder):
    shutil.copytree(ROOT / building.SPECS, folder / building.SPECS)
    return folder


def build(*arguments):
    result = CliRunner().invoke(main, ["build", *arguments])
    return result.exit_code, result.output.splitlines()


def change(root, old, new):
    text = (root / SPEC).read_text(encoding="utf-8")
    assert old in text
    (root / SPEC).write_text(text.replace(old, new, 1), encoding="utf-8")


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.chdir(checkout(tmp_path / "checkout"))
    assert build()[0] == 0
    return Path.cwd()


def test_the_committed_files_are_current():
    assert list(building.drift(ROOT, building.render_repository(ROOT))) == [], "run `rebut build`"


@pytest.mark.parametrize(
    "env",
    [{"PYTHONHASHSEED": "1", "LC_ALL": "C", "PYTHONUTF8": "0"}, {"PYTHONHASHSEED": "2", "TZ": "Asia/Tokyo"}],
    ids=["ASCII", "Tokyo"],
)
def test_any_seed_locale_or_folder_gives_the_same_bytes(root, tmp_path, env):
    other = checkout(tmp_path / AWKWARD)
    rebut = Path(sys.executable).with_name("rebut")
    subprocess.run([rebut, "build"], cwd=other / "plugin", env={**os.environ, **env}, check=True, capture_output=True)
    assert tree(other) == tree(root)


def test_specs_saved_with_crlf_give_the_same_bytes(root):
    for path in (root / building.SPECS).rglob("*.*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert build("--check")[1][:-1] == []


def test_a_second_build_writes_nothing(root):
    before = mtimes(root)
    status, lines = build()
    assert (status, lines[:-1], mtimes(root)) == (0, [], before)


def test_a_removed_protocol_takes_its_files_and_folders_along(root):
    (root / "plugin/specs/protocols/auto-review.yaml").unlink()
    (root / "docs/notes.md").write_text("Mine.")
    (root / "skills/.DS_Store").write_text("")
    assert [line for line in build()[1] if line.startswith("removed")] == [
        "removed: docs/protocols/auto-review.md",
        "removed: hooks/protocols/auto-review.json",
        "removed: skills/auto-review/SKILL.md",
        "removed: skills/auto-review/references/protocol.md",
    ]
    assert ((root / "skills/auto-review").exists(), (root / "docs/notes.md").exists()) == (False, True)


def test_check_fails_on_each_kind_of_drift_and_writes_nothing(root):
    (root / "agents/arbiter.md").write_text("Edited.")
    (root / "commands/debate.md").unlink()
    (root / "hooks/old.sh").write_text("")
    before = tree(root)
    drift = ["out of date: agents/arbiter.md", "out of date: commands/debate.md", "stale: hooks/old.sh"]
    assert (build("--check"), tree(root)) == ((1, [*drift, "hint: run `rebut build`"]), before)
    assert (build()[0], build("--check")[0]) == (0, 0)


def test_a_bad_spec_is_shown_with_its_place_and_nothing_is_written(root):
    (root / "commands/council.md").unlink()
    line = (root / SPEC).read_text(encoding="utf-8").splitlines().index("    seat: defender") + 1
    change(root, "    seat: defender", "    seat: defendr")
    before = tree(root)
    status, lines = build()
    assert (status, lines[0], tree(root)) == (2, f'{SPEC}:{line}:11: error: "defendr" is not a seat', before)


@pytest.mark.parametrize(
    "description",
    ["Use when: a plan # is 'done' or \"not\"", "no", "1e3", "- [x] {{ mark }} *é* 計画 🙂 \\n", "@you: `a` | b"],
)
def test_an_awkward_description_round_trips(root, description):
    old = next(
        line for line in (root / SPEC).read_text(encoding="utf-8").splitlines() if line.startswith("description")
    )
    change(root, old, f"description: {json.dumps(description, ensure_ascii=False)}")
    assert build()[0] == 0
    text = (root / "commands/debate.md").read_text(encoding="utf-8")
    assert yaml.safe_load(text.split("---\n")[1])["description"] == description
    assert parse_front_matter(text, "debate.md")[0].data["description"] == description


def test_only_the_marked_table_of_the_readme_is_kept_current(root):
    readme = root / "README.md"
    readme.write_bytes(b"# Mine\r\n")
    assert build("--check")[0] == 0
    readme.write_bytes(b"# Mine\r\n<!-- protocols -->old<!-- /protocols -->\r\nMore")
    assert (build("--check")[0], build()[1][0], build("--check")[0]) == (1, "wrote: README.md", 0)
    lines = readme.read_bytes().decode().split("\r\n")
    assert lines[:4] == ["# Mine", "<!-- protocols -->", "", "| For | Type | Most calls |"]
    assert lines[6].endswith("| [`/debate`](docs/protocols/debate.md) | 5 |")
    assert lines[-3:] == ["", "<!-- /protocols -->", "More"]


def test_outside_a_checkout_the_build_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hint = "hint: for a project's own specs, run `rebut install`"
    assert build() == (2, ["error: this is not a checkout of rebut", hint])
