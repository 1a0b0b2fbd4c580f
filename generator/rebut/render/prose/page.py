"""docs/protocols/NAME.md, and the README's table that links to those pages."""

from rebut.compiler.exposure import Exposure
from rebut.compiler.library import Library
from rebut.compiler.protocol import Protocol
from rebut.compiler.steps import Step
from rebut.layout import Files
from rebut.render.prose import facts
from rebut.render.prose.diagram import flowchart, is_drawn
from rebut.render.prose.markup import bullets, code, codes, fenced, listed, paragraphs, section, table
from rebut.render.templating import MARK
from rebut_referee.core.data import Json
from rebut_referee.core.protocol import Outcome
from rebut_referee.markdown.escape import inline

PAGES = "docs/protocols"
_EDITS = {
    "patch": "Patches the target.",
    "append": "Appends the section {}.",
    "replace": "Writes the section {}, in place of any earlier one.",
    "extend": "Adds to the section {}.",
    "create": "Creates {}.",
    "rewrite": "Rewrites sections of the target.",
    "tick": "Ticks the finished tasks.",
}


def page_files(library: Library) -> Files:
    return {f"{PAGES}/{name}.md": page(protocol, library).encode() for name, protocol in library.protocols.items()}


def overview(library: Library) -> str:
    rows = [
        [
            inline(each.spec.get("use_for") or each.spec["description"]),
            f"[{code('/' + each.compiled['commands'][0])}]({PAGES}/{each.name}.md)",
            f"{each.compiled['calls']['most']}{', more if large' * each.has_parts}",
        ]
        for each in library.protocols.values()
    ]
    return table(["For", "Type", "Most calls"], rows)


def page(protocol: Protocol, library: Library) -> str:
    spec = protocol.spec
    text = paragraphs(
        f"<!-- {MARK} -->\n# {protocol.name}",
        fenced("\n".join(facts.usage(protocol))),
        " ".join([inline(spec["description"]), facts.target(protocol), *facts.options(protocol), *_model_start(spec)]),
        _cost(protocol),
        section("## What it may write", *_writes(protocol)),
        section("## Steps", fenced(flowchart(protocol), "mermaid"), _key(protocol), _steps(protocol.steps, protocol)),
        section("## Seats", _seats(protocol, library)),
        section("## Outcomes", bullets(map(_outcome, protocol.compiled["outcomes"]))),
        f"[The spec](../../plugin/specs/protocols/{protocol.name}.yaml) has each step's prompt and the exact rules.",
    )
    return text + "\n"


def _model_start(spec: Json) -> list[str]:
    by_model = "skill" in spec and not spec["skill"].get("user_only")
    return ["Claude may also offer to start it, and you are asked first."] if by_model else []


def _cost(protocol: Protocol) -> str:
    calls = protocol.compiled["calls"]
    span = " to ".join(map(str, dict.fromkeys([calls["fewest"], calls["most"]])))
    minutes = protocol.compiled["deadline"] / 60
    more = ", or more for a large target," if protocol.has_parts else ""
    return f"It makes {span} calls{more} in at most {minutes:g} minutes."


def _writes(protocol: Protocol) -> list[str]:
    compiled = protocol.compiled
    writers = dict.fromkeys(
        seat for step in facts.every_step(protocol) if "writes" in step.compiled for seat in step.seats
    )
    lines = [
        f"{codes(writers)} edits files and runs commands, under your ordinary permissions." if writers else "",
        *map(_edit, protocol.spec.get("edits", [])),
        "Sets `status` in the target's front matter." if "status" in compiled else "",
        "Adds entries to the change's journal." if compiled["journal"] else "",
    ]
    roots = "Outside the project's `edit_roots`, the edits wait for `/rebut apply`."
    return [facts.authority(protocol), bullets(lines), roots if compiled["arguments"].get("edit_roots") else ""]


def _edit(edit: Json) -> str:
    if edit.get("hold") is True:
        return "Keeps its patches as a diff, for `/rebut apply`."
    kind = next(kind for kind in _EDITS if kind in edit)
    kept = f" It leaves {codes(edit['keep'])} alone." if "keep" in edit else ""
    return _EDITS[kind].format(code(edit[kind])) + kept


def _key(protocol: Protocol) -> str:
    steps = list(filter(is_drawn, facts.every_step(protocol)))
    notes = []
    if any(step.is_conditional for step in steps):
        notes.append("Dotted arrows lead to steps that may be skipped.")
    if any(step.compiled["sealed"] for step in steps):
        notes.append("A sealed seat sees nothing of its peers' work.")
    return " ".join(notes)


def _steps(steps: list[Step], protocol: Protocol) -> str:
    entries = (_step(step, protocol).replace("\n", "\n    ") for step in filter(is_drawn, steps))
    return "\n".join(f"{number}. {entry}" for number, entry in enumerate(entries, start=1))


def _step(step: Step, protocol: Protocol) -> str:
    compiled = step.compiled
    if step.inner:
        return f"**{step.id}**, up to {compiled['repeat']} rounds of:\n{_steps(step.inner, protocol)}"
    if compiled["kind"] == "check":
        return f"**{step.id}**: the check command is run, and the referee reads its exit status."
    seen = ["the target"] * compiled["sees_target"] + [f"*{inline(entry['label'])}*" for entry in compiled["sees"]]
    if "examines" in compiled:
        seen.append("findings")
    sources = [f"**{each.id}**" for each in Exposure(protocol.steps, protocol.compiled["seats"]).authors(step)]
    drawn_on = f", drawing on {listed(sources)}" if sources else ""
    return f"**{step.id}** ({facts.speakers(step, protocol)}) sees {listed(seen) or 'only its goal'}{drawn_on}."


def _seats(protocol: Protocol, library: Library) -> str:
    players: dict[str, list[str]] = {}
    for name, seat in protocol.compiled["seats"].items():
        role = library.roles[seat["role"]]
        model = seat["model"] or role.settings.get("model", "inherit")
        played = f"[{role.name}](../../plugin/specs/roles/{role.name}.md)"
        players.setdefault(f"{played} on {'your model' if model == 'inherit' else model}", []).append(name)
    return bullets(f"{codes(names)} play{'s' * (len(names) == 1)} {part}." for part, names in players.items())


def _outcome(outcome: Outcome) -> str:
    mark = " (may be clear)" if "unless" in outcome else " (clear)"
    return f"{code(outcome['name'])}{mark if outcome['clear'] else ''}: {inline(outcome['means'])}"
