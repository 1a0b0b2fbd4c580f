"""What the hooks cost: with no run open, and for every event of a debate at three sizes."""

import tempfile
from pathlib import Path

from benchmarks.measuring import BARE_PYTHON, Command, Figure, median_seconds, peak_megabytes, time_ratio
from benchmarks.staging import Stage, debate_events

_TIMES = "times python3 -c pass"


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        stage = Stage(folder / "idle", "", 1)
        idle = stage.hook("PreToolUse", tool_name="Read", tool_input={"file_path": "a"})
        ungated = stage.hook("PreToolUse", tool_name="ExitPlanMode", permission_mode="plan", tool_input={})
        usual, large = debate_events(folder / "usual", 30_000, 10), debate_events(folder / "large", 300_000, 100)
        usual_ratios, large_ratios = _ratios(usual), _ratios(large)
        slowest = max(large_ratios, key=lambda label: large_ratios[label] / usual_ratios[label])
        memory = max(map(peak_megabytes, large.values())) / max(map(peak_megabytes, usual.values()))
        return [
            Figure("hooks: with no run open", time_ratio(idle, rounds=201), _TIMES, 0.2),
            Figure("hooks: leaving plan mode with no gate", time_ratio(ungated, rounds=201), _TIMES, 0.2),
            _worst("a 30 kB target and 10 findings", usual_ratios, 5),
            _worst("a 300 kB target and 100 findings", large_ratios, 8),
            Figure("hooks: time at ten times the size", large_ratios[slowest] / usual_ratios[slowest], "times", 10),
            Figure("hooks: memory at ten times the size", memory, "times", 10),
        ]


def _ratios(events: dict[str, Command]) -> dict[str, float]:
    base, *seconds = median_seconds([BARE_PYTHON, *events.values()], rounds=15)
    return {label: each / base for label, each in zip(events, seconds, strict=True)}


def _worst(case: str, ratios: dict[str, float], limit: float) -> Figure:
    label = max(ratios, key=lambda label: ratios[label])
    return Figure(f"hooks: the slowest event ({label}) with {case}", ratios[label], _TIMES, limit)


if __name__ == "__main__":
    print(*measure(), sep="\n")
