"""The checker's rules that look at a protocol as a whole: its names, bounds, endings and authority."""

import keyword
import re
from collections.abc import Mapping
from itertools import pairwise

from rebut.compiler.kinds import SIGNATURES
from rebut.compiler.merging import every_step, seats_of
from rebut.compiler.parts import Faults, Part
from rebut.compiler.reader import RESERVED
from rebut.compiler.roles import SHELL_EXPANSION, SHELL_HINT, Role
from rebut.compiler.steps import Step, spelt
from rebut.sources.diagnostics import suggest
from rebut.validation.names import TAKEN_NAMES
from rebut_referee.core.data import LEAD, Expression
from rebut_referee.core.expressions import evaluate
from rebut_referee.core.levels import KNOWN_WORDS
from rebut_referee.core.protocol import REVIEW, report_fields

AUTHORITIES = ("read-only", "propose", "change")
MOST_STEPS = 100
MOST_SEATS = 10
OUR_COMMANDS = ("rebut", "openspec-journal")
OUR_ACTIONS = (
    *("apply", "build", "cancel", "comment", "dismiss", "doctor", "explain", "install", "journal", "new"),
    *("resume", "run", "runs", "show", "status", "undo", "uninstall", "validate"),
)
"""What follows `rebut` or `/rebut`, besides the names of follow-ups."""
_RESERVED = {*RESERVED, *keyword.kwlist, *SIGNATURES}
_OUR_OPTIONS = ("words", "diff", "staged", "run")
_ONE_FILE = {"file", "plan"}
_EDIT_TARGETS = {
    "append": _ONE_FILE,
    "replace": _ONE_FILE,
    "extend": _ONE_FILE,
    "rewrite": _ONE_FILE,
    "create": {"change"},
}


def check_outline(spec: Part, faults: Faults) -> bool:
    """Whether the spec is whole enough to compile."""
    before = len(faults.found)
    faults.require(spec, f'protocol "{spec.get("name")}"', "description", "authority", "steps", "outcomes")
    if "command" not in spec and "skill" not in spec and not follows_a_review(spec):
        faults.add(spec["name"], "nothing starts this protocol", 'add "command" or "skill"')
    if "skill" in spec:
        faults.require(spec["skill"], "the skill", "name", "when")
    for name, seat in spec.named("seats").items():
        faults.require(seat, f'seat "{name}"', "role")
    if len(every_step(spec)) > MOST_STEPS:
        faults.add(spec["steps"], f"there are over {MOST_STEPS} steps, with those in loops", "split it up", key=True)
    ids: set[str] = set()
    for step in (step for step in every_step(spec) if faults.require(step, "this step", "id")):
        if step.get("id") in ids or spelt(step.get("id")) in _RESERVED:
            faults.add(step["id"], f'the name "{step.get("id")}" is taken', "choose another for this step")
        ids.add(step.get("id"))
    return len(faults.found) == before


def follows_a_review(spec: Part) -> bool:
    return REVIEW in spec.get("arguments", {}).get("target", [])


def check_is_in_its_folder(spec: Part, faults: Faults, *, follow_up: bool) -> None:
    arguments = spec.get("arguments", {})
    if not follow_up:
        if follows_a_review(spec) or {"ids", "after_ids"} & set(arguments):
            hint = "move the spec to .rebut/follow-ups/"
            faults.add(spec["arguments"], "only a follow-up takes a review, or ids", hint, key=True)
        return
    if arguments.get("target") != [REVIEW]:
        faults.add(spec["name"], "a follow-up's target is the review", f'set "arguments: {{target: [{REVIEW}]}}"')
    if spec.get("name") in OUR_ACTIONS:
        faults.add(spec["name"], f'rebut has taken the name "{spec.get("name")}"', "choose another")
    for part in entry_points(spec):
        faults.add(part, f"a follow-up is started by /rebut {spec.get('name')}", 'remove "command" and "skill"')
    if "after_ids" in arguments and arguments["after_ids"] not in arguments.get("options", {}):
        faults.add(spec["arguments"]["after_ids"], "this is not one of the options", 'add it to "options"')


def entry_points(spec: Part) -> list[Part]:
    return [*([spec["command"]] if "command" in spec else []), *([spec["skill"]["name"]] if "skill" in spec else [])]


def check_rules(spec: Part, steps: list[Step], roles: Mapping[str, Role], faults: Faults) -> None:
    _check_names(spec, roles, faults)
    _check_options(spec, faults)
    _check_bounds(steps, faults)
    _check_reach(steps, faults)
    _check_ids(steps, faults)
    _check_levels(spec, faults)
    _check_outcomes(spec, faults)
    _check_tools(spec, roles, faults)
    _check_authority(spec, faults)
    _check_edit_targets(spec, faults)
    _check_programs(spec, faults)
    _check_writing(spec, steps, faults)


def _check_names(spec: Part, roles: Mapping[str, Role], faults: Faults) -> None:
    for part in entry_points(spec):
        if part.value in TAKEN_NAMES or part.value in OUR_COMMANDS:
            owner = "rebut" if part.value in OUR_COMMANDS else "Claude Code"
            faults.add(
                part, f'{owner} has taken the name "{part.value}"', "choose another, or its own command would run"
            )
    for name, seat in spec.named("seats").items():
        if name == LEAD:
            faults.add(seat, f'"{LEAD}" is the main conversation, not a seat', f'use "ask: {LEAD}" in a step', key=True)
        if seat.get("role") not in roles:
            faults.add(seat["role"], f'"{seat.get("role")}" is not a role', suggest(seat.get("role"), roles))


def _check_options(spec: Part, faults: Faults) -> None:
    if spec.get("arguments", {}).get("after_bar") == "words":
        faults.add(spec["arguments"]["after_bar"], 'the name "words" is taken', "choose another for this text")
    for name, option in spec["arguments"].named("options").items() if "arguments" in spec else []:
        if name in (*_OUR_OPTIONS, spec["arguments"].get("after_bar")):
            faults.add(option, f'the name "{name}" is taken', "choose another for this option", key=True)
        if "default" in option and option.get("default") not in option.get("one_of", [option.get("default")]):
            hint = suggest(option.get("default"), option.get("one_of"))
            faults.add(option["default"], f'the default of "{name}" is not one of its values', hint)


def _check_bounds(steps: list[Step], faults: Faults) -> None:
    for step in steps:
        for opener, bound in (("for", "max"), ("steps", "repeat")):
            if opener in step.part and bound not in step.part:
                faults.add(
                    step.part[opener],
                    f'step "{step.id}" has no maximum',
                    f'add "{bound}", so that its cost is known',
                    key=True,
                )
        if step.seats and step.compiled.get("max", 0) > MOST_SEATS:
            faults.add(step.part["max"], f"a step may have {MOST_SEATS} seats at most", "lower it")
        for key in ("max", "name"):
            if key in step.part and "seat" in step.part and "for" not in step.part:
                faults.add(step.part[key], f'"{key}" does nothing without "for"', "remove it", key=True)


def _check_reach(steps: list[Step], faults: Faults) -> None:
    for step in steps:
        if "when" in step.compiled and _never(step.compiled["when"]):
            faults.add(step.part["when"], f'step "{step.id}" can never run', "its condition is always false")
        in_a_loop = any(step is inner for loop in steps for inner in loop.inner)
        if "stop" in step.part and "when" not in step.part and not in_a_loop:
            faults.add(step.part["stop"], f'step "{step.id}" would stop every run', 'add "when"', key=True)
    if not any(step.seats for step in steps) and steps and not faults.found:
        faults.add(steps[0].part, "no step asks a seat, so nothing would be reviewed", 'add a step with "seat"')


def _check_ids(steps: list[Step], faults: Faults) -> None:
    """A later step may number on from an earlier one, if it waits for it. Otherwise ids would depend on timing."""
    users: dict[str, Step] = {}
    for step in steps:
        for prefix in (shape["ids"] for shape in report_fields(step.compiled).values() if "ids" in shape):
            if prefix in users and users[prefix].name not in step.reads:
                hint = "give each list its own prefix"
                faults.add(step.part["returns"], f'the ids "{prefix}" are already in use', hint, key=True)
            users[prefix] = step


def _check_levels(spec: Part, faults: Faults) -> None:
    for word, part in spec.named("levels").items():
        if KNOWN_WORDS.get(word.casefold(), part.value) != part.value:
            faults.add(part, f'"{word}" is always {KNOWN_WORDS[word.casefold()]}', "use another word", key=True)


def _never(condition: Expression) -> bool:
    if condition[0] == "and":
        return any(_never(each) or ["not", each] in condition for each in condition[1:])
    if condition[0] == "or":
        return all(map(_never, condition[1:]))
    return "'name'" not in repr(condition) and not evaluate(condition, {})


def _check_outcomes(spec: Part, faults: Faults) -> None:
    outcomes = spec.each("outcomes")
    if outcomes and "when" in outcomes[-1]:
        faults.add(
            outcomes[-1]["when"],
            "a run in which no condition holds has no outcome",
            'end the list with an outcome that has no "when"',
            key=True,
        )
    for earlier, later in pairwise(outcomes):
        if "when" not in earlier:
            faults.add(
                later,
                f'outcome "{later.get("name")}" can never be reached',
                f'"{earlier.get("name")}" before it has no "when"',
            )


def _check_tools(spec: Part, roles: Mapping[str, Role], faults: Faults) -> None:
    for step in every_step(spec):
        for seat in (seat for seat in seats_of(step) if seat.value in spec.named("seats")):
            role = roles.get(spec["seats"][seat.value].get("role"))
            if role and role.writing_tools and "writes" not in step:
                message = f'seat "{seat.value}" reviews, but its role "{role.name}" has {", ".join(role.writing_tools)}'
                faults.add(seat, message, 'use a role that only reads, or give the step "writes"')


def _check_authority(spec: Part, faults: Faults) -> None:
    authority, options = spec.get("authority"), spec.get("arguments", {}).get("options", {})
    building = [step[key] for step in every_step(spec) for key in ("writes", "check", "write", "weigh") if key in step]
    writing = [spec[key] for key in ("edits", "status", "journal", "builds") if spec.get(key)]
    if authority == "read-only":
        for part in writing + building:
            faults.add(
                part,
                f'a read-only protocol cannot have "{part.path[-1]}"',
                'remove it, or set "authority: change"',
                key=True,
            )
    elif building and not (spec.get("builds") and authority == "change"):
        faults.add(
            building[0],
            f'"{building[0].path[-1]}" is for protocols that build',
            'set "builds: true" and "authority: change"',
            key=True,
        )
    if isinstance(authority, dict):
        option = options.get(authority["option"], {})
        if not set(option.get("one_of", [""])) <= set(AUTHORITIES) or not (
            option.get("default") or option.get("required")
        ):
            faults.add(
                spec["authority"],
                f'"{authority["option"]}" is not an option that gives an authority',
                f'give it a default, and "one_of" from {", ".join(AUTHORITIES)}',
            )


def _check_edit_targets(spec: Part, faults: Faults) -> None:
    targets = set(spec.get("arguments", {}).get("target", ["file"]))
    wanting = [
        (edit[key], allowed) for edit in spec.each("edits") for key, allowed in _EDIT_TARGETS.items() if key in edit
    ]
    for part, allowed in wanting + ([(spec["status"], _ONE_FILE)] if "status" in spec else []):
        if not targets <= allowed:
            faults.add(
                part,
                f'"{part.path[-1]}" needs a target that is a {" or ".join(sorted(allowed))}',
                'narrow "arguments.target"',
                key=True,
            )
        elif part.value in ("proposal.md", "design.md", "tasks.md") and "change" in allowed:
            faults.add(part, f'"{part.value}" is the change\'s own file', "give the report another name")


def _check_writing(spec: Part, steps: list[Step], faults: Faults) -> None:
    for place, step in enumerate(steps):
        kind = step.compiled["kind"]
        if kind not in ("write", "weigh", "freeze"):
            continue
        if not follows_a_review(spec) or "edits" in spec or "status" in spec:
            hint = 'it belongs in .rebut/follow-ups/, in a spec with no "edits" or "status"'
            faults.add(step.part[kind], f'"{kind}" is for follow-ups that mend findings', hint, key=True)
        reviewing = [each for each in steps[:place] if each.raises or {"examines", "parts"} & set(each.compiled)]
        if kind == "freeze" and (reviewing or any(step is inner for loop in steps for inner in loop.inner)):
            hint = "put it outside any loop, and before every step that raises or examines findings"
            faults.add(step.part[kind], "the target cannot be frozen again here", hint, key=True)


def _check_programs(spec: Part, faults: Faults) -> None:
    """A spec comes from a clone, so the only command that it may have run is one that the user typed."""
    options = spec.get("arguments", {}).get("options", {})
    typed = [f"args.{name}" for name, option in options.items() if not {"default", "document"} & set(option)]
    for step in every_step(spec):
        if "check" in step and step.get("check") not in typed:
            faults.add(
                step["check"],
                "a check must be a command that the user types",
                "name an option with no default, such as args.check",
            )
    for part in spec.scalars():
        if isinstance(part.content, str) and (found := re.search(SHELL_EXPANSION, part.content)):
            faults.add(part, "this shell expansion would run a program", SHELL_HINT, word=found[0])
