"""How a whole review grows from 3,000 changed lines to 30,000, with seats that answer at once."""

import os
import subprocess
import tempfile
from pathlib import Path

from benchmarks.measuring import PYTHON, Command, Figure, median_seconds, peak_megabytes

_FILE_LINES, _CHANGED_IN_A_FILE = 150, 30
_SEAT = """cat >/dev/null; echo '{"findings": []}'"""


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        small, large = (_review(Path(folder, str(files)), files) for files in (100, 1000))
        seconds = median_seconds([small, large], rounds=3)
        megabytes = [peak_megabytes(small), peak_megabytes(large)]
    return [
        Figure("from 3,000 changed lines to 30,000: time", seconds[1] / seconds[0], "times", 10),
        Figure("from 3,000 changed lines to 30,000: memory", megabytes[1] / megabytes[0], "times", 10),
        Figure("memory at 30,000 changed lines in 1,000 files", megabytes[1], "MB", 150),
    ]


def _review(home: Path, files: int) -> Command:
    """It exits 0 only if every line was in some brief."""
    project = home / "project"
    env = {"HOME": str(home), "PATH": os.defpath}
    _write(project, files, "old")
    author = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
    for arguments in (["init", "--initial-branch=main"], ["add", "."], [*author, "commit", "--message=Base"]):
        subprocess.run(["git", *arguments], cwd=project, env=env, capture_output=True, check=True)
    _write(project, files, "new")
    rebut = [PYTHON, "-c", "from rebut.cli import main; main()"]
    return Command([*rebut, "run", "second-opinion", f"--seat-command={_SEAT}"], cwd=project, env=env)


def _write(project: Path, files: int, version: str) -> None:
    step = 2 * _FILE_LINES // _CHANGED_IN_A_FILE  # An edited line counts as one removed and one added.
    for number in range(files):
        path = project / f"package_{number // 20}/module_{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = [
            f"value_{line} = compute({number}, {line}, '{version if line % step == 0 else 'same'}')\n"
            for line in range(_FILE_LINES)
        ]
        path.write_text("".join(lines), encoding="utf-8")
