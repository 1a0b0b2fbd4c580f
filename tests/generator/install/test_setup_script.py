"""What scripts/setup asks of `rebut`, in a checkout whose .venv is ready."""

import shutil
import subprocess

import pytest

from tests.support.shared import ROOT


@pytest.mark.parametrize(
    ("given", "install"),
    [
        ("", "--user"),
        ("--teams", "--user --teams"),
        ("--teams --project app", "--teams --project app"),
        ("--project=app", "--project=app"),
    ],
)
def test_it_installs_for_the_user_unless_a_project_is_named(tmp_path, given, install):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / ".venv/bin").mkdir(parents=True)
    for name in ("pyproject.toml", ".venv/.installed", ".venv/bin/pip", ".venv/bin/rebut"):
        (tmp_path / name).write_text('#!/bin/sh\necho "$*"\n')
        (tmp_path / name).chmod(0o755)
    said = subprocess.check_output([tmp_path / "scripts/setup", *given.split()], text=True)
    assert said.splitlines()[:3] == ["build", "validate", f"install {install}"]
