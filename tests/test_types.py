"""A misspelt key of any record fails the type check."""

import shutil
import subprocess
import sys

import pytest

from tests.support.shared import ROOT

# For each record: the type's name, a file of the core, some of its code, and that code with a slip.
SLIPS = {
    "event": ("Returned", "progress.py", 'event["draft"]', 'event["drafft"]'),
    "task": ("Task", "clearance.py", "task.has_read_its_view", "task.has_red_its_view"),
    "target": ("Target", "clearance.py", 'target["left_out"]', 'target["leftout"]'),
    "finding": ("Finding", "findings.py", 'finding["blocking"] = ', 'finding["bloking"] = '),
    "evidence": ("Evidence", "rulings.py", 'quote["check"]', 'quote["chek"]'),
    "edit": ("Edit", "result.py", 'edit["before"]', 'edit["befor"]'),
    "result": ("Result", "result.py", '"clear": ', '"claer": '),
    "compiled protocol": ("Protocol", "verdict.py", 'protocol["outcomes"]', 'protocol["outcoms"]'),
}


def test_a_slip_in_each_kind_of_record_is_an_error(tmp_path):
    pytest.importorskip("mypy")
    shutil.copytree(ROOT / "plugin", tmp_path / "plugin", ignore=shutil.ignore_patterns("__pycache__"))
    core = tmp_path / "plugin/rebut_referee/core"
    for _, file, sound, slip in SLIPS.values():
        before, found, after = (core / file).read_text(encoding="utf-8").partition(sound)
        assert found, f"{file} no longer holds {sound}"
        (core / file).write_text(before + slip + after, encoding="utf-8")

    files = {f"plugin/rebut_referee/core/{file}" for _, file, _, _ in SLIPS.values()}
    command = [sys.executable, "-m", "mypy", "--config-file", ROOT / "pyproject.toml", *files]
    errors = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stdout

    def is_caught(record):
        name, _, _, slip = SLIPS[record]
        key = slip.split('"')[1] if '"' in slip else slip.partition(".")[2]
        return any(f'"{name}"' in line and f'"{key}"' in line for line in errors.splitlines() if ": error: " in line)

    assert [record for record in SLIPS if not is_caught(record)] == [], errors
