"""A protocol as a Mermaid flowchart. Steps that only compute are left out, and so are arrows that others imply."""

from rebut.compiler.protocol import Protocol
from rebut.compiler.steps import Step
from rebut.render.prose.facts import ASKING


def flowchart(protocol: Protocol) -> str:
    outcomes = " / ".join(outcome["name"] for outcome in protocol.compiled["outcomes"])
    before = _predecessors(protocol.steps)
    lines = [*_lines(protocol.steps), f'outcome(["{outcomes}"])']
    lines += [f"{_node(name)} --> outcome" for name in _latest(set(before), before)]
    return "\n  ".join(["flowchart TD", *lines])


def is_drawn(step: Step) -> bool:
    return step.compiled["kind"] in (*ASKING, "check", "repeat")


def _lines(steps: list[Step]) -> list[str]:
    before = _predecessors(steps)
    lines = []
    for step in filter(is_drawn, steps):
        arrow = "-.->" if step.is_conditional else "-->"
        lines += _box(step)
        lines += [f"{_node(name)} {arrow} {_node(step.id)}" for name in _latest(before[step.id], before)]
    return lines


def _box(step: Step) -> list[str]:
    node, compiled = _node(step.id), step.compiled
    if step.inner:
        title = f"{step.id}: up to {compiled['repeat']} rounds"
        return [f'subgraph {node} ["{title}"]', *(f"  {line}" for line in _lines(step.inner)), "end"]
    if compiled["kind"] == "check":
        return [f'{node}[["<b>{step.id}</b><br>check command"]]']
    if compiled["kind"] != "seat":
        return [f'{node}("<b>{step.id}</b><br>{compiled["kind"]}")']
    several = f", up to {compiled['max']}" if "each" in compiled else ""
    return [f'{node}["<b>{step.id}</b><br>{", ".join(step.seats)}{several}"]']


def _predecessors(steps: list[Step]) -> dict[str, set[str]]:
    """For each drawn step, all the drawn steps that end before it starts."""
    before: dict[str, set[str]] = {}
    for step in steps:
        before[step.id] = {name for need in step.compiled["needs"] for name in (need, *before[need])}
    drawn = {step.id for step in steps if is_drawn(step)}
    return {name: earlier & drawn for name, earlier in before.items() if name in drawn}


def _latest(names: set[str], before: dict[str, set[str]]) -> list[str]:
    implied = {earlier for name in names for earlier in before[name]}
    return [name for name in before if name in names and name not in implied]


def _node(step_id: str) -> str:
    """The prefix keeps a step from being named as one of Mermaid's own words, such as "end"."""
    return "s_" + step_id.replace("-", "_")
