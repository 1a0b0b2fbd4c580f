"""A protocol as `rebut explain` shows it: its flow, who sees what, and its cost."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from rebut.authoring.rehearsal import Brief
from rebut.compiler.exposure import Exposure
from rebut.compiler.library import Library
from rebut.compiler.protocol import Protocol
from rebut.compiler.steps import Step
from rebut_referee import limits
from rebut_referee.core.ceiling import most_calls
from rebut_referee.core.events import Opening
from rebut_referee.text import counted, one_line

_WIDTH = 100
_DOES = {
    "lead": "the lead answers",
    "user": "the lead asks the user",
    "check": "the lead runs the check",
    "snapshot": "records the working tree",
    "skills": "looks up skills",
    "write": "the referee writes patches",
    "weigh": "the referee keeps what passed the check, and takes out the rest",
    "freeze": "freezes the target again",
    "stop": "stops the run",
}


@dataclass(frozen=True)
class Explanation:
    protocol: Protocol
    library: Library
    opening: Opening
    briefs: dict[str, list[Brief]]

    def __str__(self) -> str:
        steps = [line for step in self.protocol.steps for line in self._step(step, "  ")]
        sections = [self._heading(), ["Steps", *steps], self._outcomes(), self._cost()]
        return "\n\n".join("\n".join(section) for section in sections)

    def _heading(self) -> list[str]:
        compiled = self.protocol.compiled
        return [
            f"{self.protocol.name}: {one_line(compiled['description'])}",
            *(f"  /{name} {one_line(compiled['arguments']['hint'])}" for name in compiled["commands"]),
            f"  authority {self.opening['authority']}, deadline {self.protocol.spec.get('deadline', '30m')}",
        ]

    def _step(self, step: Step, indent: str) -> Iterator[str]:
        marks = ", sealed" * step.compiled["sealed"] + ", judge" * step.compiled["judge"]
        yield f"{indent}{step.id}: {self._does(step)}{marks}"
        for label, text in self._facts(step).items():
            lead = f"{indent}    {label:<8} "
            yield from textwrap.wrap(
                one_line(text), _WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False
            )
        for inner in step.inner:
            yield from self._step(inner, indent + "  ")

    def _does(self, step: Step) -> str:
        if step.inner:
            return f"repeats, {counted(step.compiled['repeat'], 'round')} at most"
        if step.compiled["kind"] == "let":
            return f"computes {', '.join(step.compiled['values'])}"
        return ", ".join(map(self._seat, step.seats)) or _DOES[step.compiled["kind"]]

    def _seat(self, name: str) -> str:
        seat = self.protocol.compiled["seats"][name]
        role = self.library.roles[seat["role"]]
        model = self.opening["models"].get(role.name) or seat["model"] or role.settings.get("model")
        return f"{name} ({role.name}{f', {model}' if model else ''})"

    def _facts(self, step: Step) -> dict[str, str]:
        part = step.part
        seen = [next(iter(entry)) if isinstance(entry, dict) else entry for entry in part.get("sees", [])]
        asks = "returns" in step.compiled
        authors = Exposure(self.protocol.steps, self.protocol.compiled["seats"]).authors(step) if asks else []
        return {
            "after": ", ".join(step.compiled["needs"]),
            "when": str(part.get("when", "")),
            "until": str(part.get("until", "")),
            "for": f"{part.get('for')}, {counted(step.compiled['max'], 'item' if step.inner else 'seat')} at most"
            if "for" in part
            else "",
            "parts": f"one seat for each, of {part.get('parts') or 'as many as fit'} lines" * ("parts" in part),
            "examines": part.get("examines", ""),
            "sees": "; ".join(seen + ["those findings"] * ("examines" in part)) or "nothing but its goal" * asks,
            "work of": ", ".join(f"{' and '.join(each.seats)} in {each.id}" for each in authors),
            "writes": part.get("writes", ""),
            "returns": ", ".join(step.compiled["returns"]["fields"]) if asks else "",
            "brief": self._size(step) if asks else "",
        }

    def _size(self, step: Step) -> str:
        sizes = [len(brief.text) for brief in self.briefs.get(step.id, [])]
        return f"{max(sizes):,} characters" if sizes else "unknown: no sample run reached it"

    def _outcomes(self) -> list[str]:
        lines = ["Outcomes (the first that holds)"]
        for outcome in self.protocol.compiled["outcomes"]:
            lines.append(f"  {outcome['name']}{' (clear)' * outcome['clear']}: {one_line(outcome['means'])}")
        return lines

    def _cost(self) -> list[str]:
        fewest, most = self.protocol.compiled["calls"]["fewest"], most_calls(self.opening)
        starts = most * (1 + limits.RESTARTS)
        repairs, restarts = counted(limits.REPAIRS, "repair"), counted(limits.RESTARTS, "restart")
        return [
            "Cost",
            f"  {f'{fewest} to ' * (fewest != most)}{counted(most, 'call')} to seats.",
            f"  Each call may add {restarts} if its seat dies, and each start {repairs} of a faulty report:",
            f"  at worst {starts} calls and {starts * limits.REPAIRS} repairs.",
            "  A resume also restarts the seats that were in flight or missing.",
            f"  Briefs are sized for {one_line(self.opening['target']['label'])}, with short sample reports.",
        ]
