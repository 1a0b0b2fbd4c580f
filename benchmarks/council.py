"""What the shell's runner adds to a five-seat council whose seats each take two seconds."""

import json
import tempfile
from pathlib import Path

from benchmarks.chains import slow_review
from benchmarks.measuring import Command, Figure, median_seconds

SEAT_SECONDS = 2
CHAIN = ("case", "critique", "arbitrate", "refute", "overrule")
"""Each waits for the one before. The five critics make one link."""

_PLAN = "Sessions are kept in a map whose entries never expire.\n"
_DIMENSIONS = ("fidelity", "domain", "failure", "proof", "alternatives")
_OPINION = {"answer": "No.", "counter_case": "None.", "doubts": [], "do": [], "leave_alone": [], "findings": []}
_FINDING = {
    "title": "The map grows",
    "severity": "blocking",
    "failure": "Memory runs out.",
    "evidence": {"path": "plan.md", "line": 1, "quote": "entries never expire"},
}
_REPORTS = {
    "case": {
        **dict.fromkeys(("question", "aim", "deliverable", "scope"), "Keep sessions."),
        **{name: [] for name in ("givens", "sources", "doubts")},
        "aim_may_be_challenged": False,
        "seating": [{"name": name, "owns": [name], "question": "Does it hold?"} for name in _DIMENSIONS],
    },
    "critique": _OPINION,
    "failure": {**_OPINION, "findings": [_FINDING]},
    "arbitrate": {
        "rulings": [{"id": "F1", "ruling": "accept", "reason": "It holds."}],
        **dict.fromkeys(("recommendation", "tradeoffs", "keep", "next_check"), "Expire entries."),
    },
    "refute": {"refutations": [{"id": "F1", "verdict": "standing", "argument": "Nothing stops it."}]},
    "overrule": {"overrules": []},
}


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        council = _council(Path(folder))
        steps = [call["step"] for call in json.loads(council.run())["calls"]]
        if tuple(dict.fromkeys(steps)) != CHAIN or steps.count("critique") != len(_DIMENSIONS):
            raise RuntimeError(f"the council took other steps than the benchmark counts on: {steps}")
        [seconds] = median_seconds([council], rounds=1)
    ratio = seconds / (len(CHAIN) * SEAT_SECONDS)
    return [Figure("rebut run: a five-seat council", ratio, "times its longest chain of seats", 1.15)]


def _council(root: Path) -> Command:
    project = root / "project"
    project.mkdir()
    (project / "plan.md").write_text(_PLAN, encoding="utf-8")
    return slow_review(project, ["council", "plan.md"], _REPORTS, SEAT_SECONDS)


if __name__ == "__main__":
    print(*measure(), sep="\n")
