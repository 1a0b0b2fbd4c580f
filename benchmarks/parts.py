"""Whether the parts of a review are read side by side: ten parts, whose seats each take the same time."""

import json
import tempfile
from pathlib import Path

from benchmarks.chains import slow_review
from benchmarks.measuring import Command, Figure, median_seconds

SEAT_SECONDS = 5
PARTS = 10
LINES_IN_A_PART = 600
CHAIN = ("review", "sweep", "refute")
"""Each waits for the one before. The ten reviewers make one link."""

_FINDING = {
    "title": "The first value is zero",
    "severity": "material",
    "failure": "Dividing by it fails.",
    "evidence": {"path": "part0.py", "line": 1, "quote": "value_0_0 = 0"},
}
_REPORTS = {
    "review": {"findings": []},
    "reviewer-1": {"findings": [_FINDING]},
    "sweep": {"findings": []},
    "refute": {"refutations": [{"id": "F1", "verdict": "standing", "argument": "Nothing stops it."}]},
}


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        review = _review(Path(folder))
        steps = [call["step"] for call in json.loads(review.run())["calls"]]
        if steps != [CHAIN[0]] * PARTS + list(CHAIN[1:]):
            raise RuntimeError(f"the review took other steps than the benchmark counts on: {steps}")
        [seconds] = median_seconds([review], rounds=1)
    ratio = seconds / (len(CHAIN) * SEAT_SECONDS)
    return [Figure("rebut run: a second opinion in ten parts", ratio, "times its longest chain of seats", 1.15)]


def _review(root: Path) -> Command:
    project = root / "project"
    project.mkdir()
    files = [f"part{part}.py" for part in range(PARTS)]
    for part, name in enumerate(files):
        lines = [f"value_{part}_{line} = {line}\n" for line in range(LINES_IN_A_PART)]
        (project / name).write_text("".join(lines), encoding="utf-8")
    return slow_review(project, ["second-opinion", *files], _REPORTS, SEAT_SECONDS)


if __name__ == "__main__":
    print(*measure(), sep="\n")
