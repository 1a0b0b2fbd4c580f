"""Run every benchmark, or those named: `python -m benchmarks [NAME…]`. Exits 1 if a figure is over its limit."""

import importlib
import sys

NAMES = ("hooks", "context", "generator", "journal", "council", "parts", "diffs")


def main(names: list[str]) -> int:
    if unknown := set(names) - set(NAMES):
        sys.exit(f"unknown benchmark {unknown.pop()!r}; choose from {', '.join(NAMES)}")
    figures = []
    for name in names or NAMES:
        measured = importlib.import_module(f"benchmarks.{name}").measure()
        print(*measured, sep="\n", flush=True)
        figures += measured
    return 0 if all(figure.holds for figure in figures) else 1


sys.exit(main(sys.argv[1:]))
