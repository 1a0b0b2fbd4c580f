"""What the page and the manual both say about a protocol."""

from rebut.compiler.protocol import Protocol
from rebut.compiler.steps import Step
from rebut.render.prose.markup import code, codes
from rebut_referee.core.protocol import Option

_TARGETS = {
    "file": "a file",
    "files": "one or more files",
    "text": "plain text",
    "diff": "a diff",
    "plan": "the conversation's plan-mode plan",
    "change": "an OpenSpec change",
    "tasks": "an OpenSpec change with task ids",
    "run": "an earlier run (`--run RUN`)",
    "review": "that of the review which it follows up, as it is now",
    "nothing": "what the conversation last discussed",
}
ASKING = ("seat", "lead", "user")


def every_step(protocol: Protocol) -> list[Step]:
    return [each for step in protocol.steps for each in (step, *step.inner)]


def usage(protocol: Protocol) -> list[str]:
    return [f"/{name} {protocol.compiled['arguments']['hint']}" for name in protocol.compiled["commands"]]


def target(protocol: Protocol) -> str:
    arguments = protocol.compiled["arguments"]
    documents = ""
    if named := arguments.get("documents"):
        listed = "the planning documents that its schema names" if named == "schema" else codes(named)
        documents = f" Under review: {listed}."
    return f"The target is {', or '.join(_TARGETS[kind] for kind in arguments['target'])}.{documents}"


def options(protocol: Protocol) -> list[str]:
    return [_option(name, option) for name, option in protocol.compiled["arguments"]["options"].items()]


def authority(protocol: Protocol) -> str:
    given = protocol.compiled["authority"]
    if isinstance(given, dict):
        return (
            f"{code('--' + given['option'])} decides: `read-only` writes nothing, `propose` keeps the edits as a diff, "
            "and `change` makes them."
        )
    return {"read-only": "Nothing.", "propose": "Nothing: its edits are kept as a diff.", "change": ""}[given]


def speakers(step: Step, protocol: Protocol) -> str:
    """Who takes an asking step."""
    if step.compiled["kind"] != "seat":
        return "the lead" if step.compiled["kind"] == "lead" else "the user, asked by the lead"
    who = f"up to {step.compiled['max']} {codes(step.seats)} seats" if "each" in step.compiled else codes(step.seats)
    if "parts" in step.compiled:
        who = f"one {codes(step.seats)} for each part"
    notes = {
        "side by side": step.compiled["many"],
        "resumed": _is_resumed(step, protocol),
        "sealed": step.compiled["sealed"],
        "as judge": step.compiled["judge"],
    }
    return ", ".join([who, *(note for note, holds in notes.items() if holds)])


def _is_resumed(step: Step, protocol: Protocol) -> bool:
    steps = every_step(protocol)
    earlier = steps[: [each.id for each in steps].index(step.id)]
    seated = {seat for each in earlier for seat in each.seats}
    return all(seat in seated and not protocol.compiled["seats"][seat]["fresh"] for seat in step.seats)


def _takes(option: Option) -> str:
    return "names a file or an OpenSpec change" if option.get("document") else "takes a value"


def _option(name: str, option: Option) -> str:
    facts = [
        f"is {codes(option['one_of'], 'or')}" if "one_of" in option else _takes(option),
        "is required" if option.get("required") else "",
        f"defaults to {code(option['default'])}" if "default" in option else "",
    ]
    return f"{code('--' + name)} {', and '.join(filter(None, facts))}."
