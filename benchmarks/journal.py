"""The generated journal script: the cost of an append, and of reading a million lines."""

import json
import tempfile
from pathlib import Path

from benchmarks.measuring import PYTHON, Command, Figure, peak_megabytes, time_ratio
from rebut.compiler.library import load_library
from rebut.layout import Layout
from rebut.render.bundle import render_bundle

EVENTS = ("task.start", "verifier.result", "decision", "task.blocked", "task.complete", "handoff", "unheard.of")


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        script = _install_script(root / ".claude")
        for change, lines in {"new": 0, "short": 100, "long": 1_000_000}.items():
            _write_journal(root / "openspec" / "changes" / change, lines)

        def journal(*arguments: str, status: int = 0) -> Command:
            return Command([PYTHON, script, *arguments], cwd=root, status=status)

        append = time_ratio(journal("new", "decision", "input=Queue or cron?", "output=Queue."))
        show = time_ratio(journal("long", "show"), journal("short", "show"))
        return [
            Figure("journal: an append", append, "times python3 -c pass", 3),
            Figure("journal: show on a million lines", show, "times show on a hundred", 1.2),
            Figure("journal: doctor on a million lines", peak_megabytes(journal("long", "doctor", status=2)), "MB", 50),
            Figure("journal: digest on a million lines", peak_megabytes(journal("long", "digest")), "MB", 50),
        ]


def _install_script(root: Path) -> Path:
    """As a project's install has it, with no byte code beside it."""
    for name, content in render_bundle(load_library(None), Layout.PROJECT).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    return root / "skills/openspec-journal/scripts/openspec-journal.py"


def _write_journal(change: Path, lines: int) -> None:
    """Hard on memory: every line names a new task, and one in seven is an error."""
    change.mkdir(parents=True)
    fields = {
        "ts": "2026-01-01T00:00:00Z",
        "mode": "team",
        "note": "fail",
        "input": "asked " * 8,
        "output": "done " * 9,
    }
    with (change / "journal.jsonl").open("w", encoding="utf-8") as file:
        for number in range(lines):
            print(json.dumps({**fields, "event": EVENTS[number % len(EVENTS)], "ref": f"1.{number}"}), file=file)


if __name__ == "__main__":
    print(*measure(), sep="\n")
