"""The steps of a protocol, told in full to a model that must run them itself."""

import json

from rebut.compiler.protocol import Protocol
from rebut.compiler.steps import Step
from rebut.render.prose import facts
from rebut.render.prose.markup import bullets, code, codes, fenced, labelled, paragraphs
from rebut_referee.core.contracts import outline
from rebut_referee.core.data import Json
from rebut_referee.core.protocol import Shape


def told(step: Step, protocol: Protocol, level: int = 3) -> str:
    spec = step.part.value
    heading = f"{'#' * level} {code(step.name)}"
    when = f"Only if {code(spec['when'])}." if step.is_conditional and "when" in spec else ""
    if step.compiled["kind"] in facts.ASKING:
        return paragraphs(heading, when, *_asking(step, spec, protocol))
    return paragraphs(heading, when, _doing(step, spec), *(told(inner, protocol, level + 1) for inner in step.inner))


def scope(entry: Json) -> str:
    """An entry's `when`, `for` and `let`, to stand before what it says."""
    parts = [f"if {code(entry['when'])}"] if "when" in entry else []
    parts += [f"for each {code(entry['for'])}"] if "for" in entry else []
    parts += [f"with {code(f'{name} = {value}')}" for name, value in entry.get("let", {}).items()]
    return f"({', '.join(parts)}) " if parts else ""


def _asking(step: Step, spec: Json, protocol: Protocol) -> list[str]:
    lines = [
        f"Who: {facts.speakers(step, protocol)}.",
        *_seating(spec),
        labelled("Goal", step.compiled["goal"]),
        labelled("Not its job", spec.get("non_goals")),
        "Sees only:\n" + bullets(map(_input, spec["sees"])) if spec.get("sees") else "",
        *_examining(step, spec),
        *_numbering(step.compiled["returns"]),
        *(
            f"Rule: {scope(rule)}{code(rule['require'])} must hold; if not, send back {code(rule['else'])}"
            for rule in spec.get("rules", [])
        ),
    ]
    return [bullets(lines), "It returns one JSON object, with:", fenced(outline(step.compiled["returns"], _choices))]


def _seating(spec: Json) -> list[str]:
    lines = {
        "for": "One seat for each {}.",
        "name": "Each is named {}.",
        "writes": "It may write only in {}.",
        "parts": "Each seat gets one part of the target, of about {} lines; with null, as much as it can hold.",
    }
    told = [line.format(code(str(spec[key] or "null"))) for key, line in lines.items() if key in spec]
    if "adopt" in spec:
        agent, recap = (code(spec["adopt"][key]) for key in ("agent", "recap"))
        told.append(f"Resume the agent {agent} if there is one; a new agent is shown {recap} as its own earlier work.")
    return told


def _examining(step: Step, spec: Json) -> list[str]:
    if "examines" not in spec:
        return []
    lines = [f"`examined` is each {code(spec['examines'])} that is not merged. Show them."]
    if "when" not in spec:
        lines.append("If there are none, skip the step.")
    for name, shape in step.compiled["returns"]["fields"].items():
        for field in shape.get("of", shape).get("fields", {name: shape}).values():
            given = [f"{code(answer)} makes it {code(to)}" for answer, to in field.get("verdicts", {}).items() if to]
            lines += [f"For each finding, {', '.join(given)}."] if given else []
    return lines


def _input(entry: str | Json) -> str:
    if isinstance(entry, str):
        return code(entry)
    label, value = next(iter(entry.items()))
    return f"{code(value)}, {labelled('under the heading', label)}"


def _numbering(shape: Shape) -> list[str]:
    return [
        f"Give the entries of {code(name)} the ids {field['ids']}1, {field['ids']}2 and so on, across all seats."
        for name, field in shape["fields"].items()
        if "ids" in field
    ]


def _choices(shape: Shape) -> str:
    if "choices_text" in shape:
        return f"{'' if shape['type'] == 'one_per' else 'one of '}{{{' '.join(shape['choices_text'].split())}}}"
    return " | ".join(json.dumps(choice, ensure_ascii=False) for choice in shape["choices"][1])


def _doing(step: Step, spec: Json) -> str:
    match step.compiled["kind"]:
        case "let":
            return "Work out:\n\n" + bullets(f"{code(name)}: {code(value)}" for name, value in spec["let"].items())
        case "check":
            return (
                f"Run the command {code(spec['check'])}. The value has `passed`, which is true only for exit status 0, "
                "and a `summary`. Keep the output with it."
            )
        case "snapshot":
            return _snapshot(spec["snapshot"])
        case "skills":
            return (
                f"Look for the skills named in {code(spec['skills'])}. The value has `found`, each with its `name` "
                "and `text`, and the names that are `missing`."
            )
        case "stop":
            return f"End the run as incomplete, saying {code(spec['stop'])}."
        case _:
            until = f", stopping after a round in which {code(spec['until'])}" if "until" in spec else ""
            until += f", and all that for each {code(spec['for'])} in turn" if "for" in spec else ""
            return (
                f"Repeat {codes(inner.name for inner in step.inner)} at most {spec['repeat']} times{until}. "
                "`round` counts from 1, `previous` holds the steps of the round before, and "
                f"{code(step.name + '.rounds')} those of each finished round. Afterwards a step's name means its "
                "last round."
            )


def _snapshot(snapshot: Json) -> str:
    lines = {
        "since": "`changed` lists the paths that differ from {}, and `diff` shows how.",
        "watch": "Of the paths {}, list those `present` and those `absent`.",
    }
    told = [line.format(code(snapshot[key])) for key, line in lines.items() if key in snapshot]
    return " ".join(["Note the state of the project's files.", *told])
