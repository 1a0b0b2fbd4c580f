"""A whole `rebut run` whose seats each sleep and then print a stored report."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.measuring import PYTHON, Command


def slow_review(project: Path, arguments: Sequence[str], reports: Mapping[str, object], seconds: int) -> Command:
    """`reports` are named after a seat or a step. They and the run's state are kept beside the project."""
    home = project.parent
    for name, report in reports.items():
        (home / f"{name}.json").write_text(json.dumps(report), encoding="utf-8")
    seat = f'IFS=/ read -r _ step seat; cat >/dev/null; sleep {seconds}; cat "../$seat.json" || cat "../$step.json"'
    rebut = [PYTHON, "-c", "from rebut.cli import main; main()"]
    command = [*rebut, "run", *arguments, "--format=json", f"--seat-command={seat}"]

    # A second review of the same files would go on from the first one's findings.
    def forget() -> None:
        shutil.rmtree(home / ".local", ignore_errors=True)

    return Command(command, cwd=project, env={"HOME": str(home), "PATH": os.defpath}, status=1, before=forget)
