"""Stand-ins for what seats and tools would report, each marked as a sample."""

from dataclasses import dataclass
from random import Random
from typing import Any

from rebut_referee.core.data import Json, Scope
from rebut_referee.core.expressions import choices, evaluate
from rebut_referee.core.protocol import Shape
from rebut_referee.core.tasks import Task


def sample(what: str) -> str:
    return f"<sample {what}>"


def sample_value(task: Task, chance: Random, sparseness: float) -> Json:
    """As the referee keeps a checked report. `sparseness` is how often a list that may be empty is."""
    if "returns" in task.step:
        report: Json = _Sampler(task.scope, chance, sparseness).value(task.step["returns"], task.step["id"])
        return report
    passed = chance.random() < 0.5
    own: dict[str, Json] = {
        "check": {"passed": passed, "summary": "passed" if passed else "failed", "output": sample("output")},
        "snapshot": {"changed": [], "present": [], "absent": [], "diff": sample("diff"), "harm": []},
        "write": {"written": True, "why": "", "paths": [], "diff": sample("diff")},
        "weigh": {"finding": "", "holds": passed, "proof": "none", "why": sample("why"), "trial": None},
        "freeze": {"label": sample("label")},
        "skills": {"found": [], "missing": []},
    }
    return own[task.kind]


@dataclass
class _Sampler:
    scope: Scope
    chance: Random
    sparseness: float

    def value(self, shape: Shape, name: str) -> Any:
        match shape["type"]:
            case "record":
                return self._record(shape)
            case "list":
                length = shape.get("min") or self.chance.random() >= self.sparseness
                return [self.value(shape["of"], name) for _ in range(int(length))]
            case "one_per":
                return [{shape["key"]: key, **self._record(shape["of"])} for key in choices(shape, self.scope)]
            case "one_of":
                return self.chance.choice(choices(shape, self.scope) or [sample(name)])
            case "range":
                return self.chance.randint(int(shape["min"]), int(shape["max"]))
            case leaf:
                return self._leaf(leaf, name)

    def _record(self, shape: Shape) -> Json:
        record: Json = {}
        for name, field in shape["fields"].items():
            needed = "needed_if" not in field or evaluate(field["needed_if"], {**self.scope, **record})
            if needed and not (field.get("optional") and self.chance.random() < 0.5):
                record[name] = self.value(field, name)
        return {**record, "verified": True} if shape.get("cites") else record

    def _leaf(self, kind: str, name: str) -> Any:
        path = next(iter(self.scope["target"]["paths"]), "target")
        leaves = {
            "flag": self.chance.random() < 0.5,
            "name": f"sample-{self.chance.randrange(1000)}",
            "evidence": [{"path": path, "line": 1, "quote": sample("quote"), "check": "verified"}],
            "patch": {"path": path, "old": sample("old text"), "new": sample("new text")},
        }
        return [leaves["patch"]] if kind == "patches" else leaves.get(kind, sample(name))
