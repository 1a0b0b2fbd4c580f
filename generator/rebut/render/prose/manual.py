"""A skill's references/protocol.md: all that a model needs to run the protocol where no referee answers."""

import json

from rebut.compiler.library import Library
from rebut.compiler.protocol import Protocol
from rebut.render.prose import facts
from rebut.render.prose.manual_steps import scope, told
from rebut.render.prose.markup import bullets, code, codes, fenced, labelled, paragraphs, section
from rebut.render.templating import render
from rebut_referee import limits
from rebut_referee.core.data import Json
from rebut_referee.core.levels import KNOWN_WORDS
from rebut_referee.core.protocol import Casting
from rebut_referee.core.rulings import SETTLED
from rebut_referee.markdown.escape import inline

OPERATIONS = {
    "all": "`all(list)`: every entry is true, or there are none.",
    "any": "`any(list)`: some entry is true.",
    "citations": "`citations(text, original, ids)`: bracketed asides in `text`, new since `original`, that cite an id.",
    "distinct": "`distinct(list)`: no entry stands twice.",
    "find": "`find(list, id)`: the entry with that `id`, or nothing.",
    "first": "`first(list)`: its first entry, or nothing.",
    "flatten": "`flatten(lists)`: the lists joined into one.",
    "group_of": "`group_of(groups, member)`: the group that holds `member`, or else `[member]`.",
    "headings_for": "`headings_for(text, name)`: the headings that `section` takes for that name.",
    "labelled": "`labelled(list)`: its entries shuffled, then each given a `label`: A, B and so on.",
    "len": "`len(list)`: the number of its entries.",
    "lens_named": "`lens_named(lenses, name)`: that lens, or else one with that `name` and no `text`.",
    "outside": "`outside(paths, patterns)`: the paths that no pattern covers by name, folder or wildcard.",
    "pick": "`pick(list, fields…)`: each entry with only those fields.",
    "section": "`section(text, title)`: the body of the Markdown section of that name.",
    "unlisted": "`unlisted(text, list)`: the names in a comma-separated text that the list lacks.",
}
_EDITS = {
    "patch": "Apply each `patch` of {}; `patched` lists the ids of those that landed.",
    "append": "Append a section headed {}.",
    "replace": "Write the section {}, in place of any earlier one.",
    "extend": "Add to the section {}.",
    "create": "Create the file {} beside the target.",
    "rewrite": "For each of {}, put its `body` under its `heading`.",
    "tick": "Tick the tasks {}.",
}
_EDIT_TERMS = {
    "hold": "If {}, show the patches as a diff and apply none.",
    "title": "Its title is {}.",
    "keep": "Leave every byte of {} as it is.",
    "tasks": "In {}, tasks that survive keep their ticks and tags.",
    "exactly_one": "Each of {} must stand exactly once.",
    "at_most_one": "Each of {} may stand at most once.",
}


def manual(protocol: Protocol, library: Library) -> bytes:
    spec, steps = protocol.spec, facts.every_step(protocol)
    labelled_fields = [f"{label}: {{{step.name}.{name}}}" for step in steps for name, label in step.labels.items()]
    body = paragraphs(
        section("## Arguments", *_arguments(protocol)),
        section("## Steps", *(told(step, protocol) for step in protocol.steps)),
        section("## Findings", *_findings(spec)),
        section("## Outcome", "Take the first that fits.", bullets(map(_outcome, spec["outcomes"]))),
        section("## Edits", facts.authority(protocol), bullets(map(_edit, spec.get("edits", []))), _status(spec)),
        section("## Journal", bullets(map(_journal_entry, spec.get("journal", [])))),
        section("## Also show in the result", bullets(map(_block, [*labelled_fields, *spec.get("show", [])]))),
        section("## After the result", _sayings(spec.get("afterwards", []))),
        section("## Operations", _operations(protocol)),
        section("## Seats", bullets(_seat(name, seat) for name, seat in protocol.compiled["seats"].items())),
        section("## Roles", *_roles(protocol, library)),
        section("## Lenses", _lenses(library) if protocol.compiled["reads_lenses"] else ""),
    )
    return render("manual.md.j2", name=protocol.name, about=inline(spec["description"]), body=body, limits=limits)


def _arguments(protocol: Protocol) -> list[str]:
    arguments = protocol.compiled["arguments"]
    lines = [
        facts.target(protocol),
        labelled("With no target, ask", arguments.get("ask")),
        "`args.words` is what the user typed besides the target, and `args.NAME` the value of `--NAME`.",
        *facts.options(protocol),
        f"{code('args.' + arguments['after_bar'])} is the text after a `|`." if "after_bar" in arguments else "",
    ]
    return [fenced("\n".join(facts.usage(protocol))), bullets(lines), _sayings(protocol.spec.get("warnings", []))]


def _findings(spec: Json) -> list[str]:
    entries = [
        scope(entry).strip()
        + "\n"
        + bullets(f"{code(name)} if {code(test)}" for name, test in entry["disposition"].items())
        for entry in spec.get("findings", [])
    ]
    levels = {**KNOWN_WORDS, **spec.get("levels", {})}
    blockers, minors = ([word for word in levels if levels[word] == level] for level in ("blocker", "minor"))
    rules = [
        "`findings` holds each numbered entry that has a title. None is ever dropped, even if its quote is not found.",
        f"Its `level` is `blocker` for {codes(blockers, 'or')}, and `minor` for {codes(minors, 'or')} or none.",
        "Any other severity is `major`.",
        f"It is `open` unless it is {codes(SETTLED, 'or')}.",
        "Only its author, a judge, a quote from the project, or a patch that `holds` and was applied can settle it.",
        "One that a ruling merges `into` another shares that one's fate, at the graver of their severities.",
        "It is `serious` if it is open and not minor, and `blocking` if it is an open blocker.",
        "A run with a serious finding is not clear, whatever its outcome.",
    ]
    own = ["One that is still open gets the first of these dispositions that fits.", bullets(entries)]
    return [bullets(rules), *(own if entries else [])]


def _outcome(outcome: Json) -> str:
    when = f"if {code(outcome['when'])}" if "when" in outcome else "otherwise"
    return f"{code(outcome['name'])} ({'' if outcome.get('clear') else 'not '}clear) {when}. {inline(outcome['means'])}"


def _edit(edit: Json) -> str:
    kind = next(kind for kind in _EDITS if kind in edit)
    terms = [
        line.format(codes(edit[key]) if isinstance(edit[key], list) else code(edit[key]))
        for key, line in _EDIT_TERMS.items()
        if key in edit
    ]
    heading = " ".join([scope(edit) + _EDITS[kind].format(code(edit[kind])), *terms])
    holds = [*(_review(edit["headings"]) if "headings" in edit else []), *map(_block, edit.get("body", []))]
    return f"{heading} It holds:\n{bullets(holds)}" if holds else heading


def _review(headings: dict[str, str]) -> list[str]:
    whose = {key: f"the findings of the disposition, or the open ones of the step, {code(key)}" for key in headings}
    whose["open"] = "all other open findings"
    groups = [f"under {code(headings.get(key, 'Open findings'))}: {words}" for key, words in whose.items()]
    return ["the outcome and its meaning, and what the result also shows", *groups, "a count of the other findings"]


def _status(spec: Json) -> str:
    moments = {"running": "{} while the run is open", "failed": "{} if it ends incomplete", "done": "{} at the end"}
    values = [line.format(code(spec["status"][key])) for key, line in moments.items() if key in spec.get("status", {})]
    return f"Where the target's front matter has a `status`, set it to {'; '.join(values)}." if values else ""


def _journal_entry(entry: Json) -> str:
    fields = codes(f"{name}={value}" for name, value in entry["fields"].items())
    return f"{scope(entry)}At the {entry.get('at', 'end')}, record {code(entry['event'])} with {fields}."


def _block(block: str | Json) -> str:
    if isinstance(block, str):
        return code(block)
    heading = f"under {code(block['heading'])}: " if "heading" in block else ""
    cells = (f"{title}: {cell}" for title, cell in block.get("columns", {}).items())
    content = code(block["line"]) if "line" in block else f"a table of {codes(cells)}"
    if "findings" in block:
        content = f"each {code(block['findings'])}, with its failure, quote and last word"
    return scope(block) + heading + content + (f", or with none {code(block['empty'])}" if "empty" in block else "")


def _sayings(sayings: list[Json]) -> str:
    return bullets(scope(saying) + code(saying["say"]) for saying in sayings)


def _operations(protocol: Protocol) -> str:
    compiled = json.dumps(protocol.compiled)
    return bullets(meaning for name, meaning in OPERATIONS.items() if f'["call", "{name}"' in compiled)


def _seat(name: str, seat: Casting) -> str:
    fresh = " Start a new agent for it every time." if seat["fresh"] else ""
    return f"{code(name)} plays {code(seat['role'])}.{fresh} {labelled('Its stance', seat['stance'])}".strip()


def _roles(protocol: Protocol, library: Library) -> list[str]:
    roles = [
        library.roles[name] for name in dict.fromkeys(seat["role"] for seat in protocol.compiled["seats"].values())
    ]
    return [
        paragraphs(f"### {code(role.name)}", f"Tools: {', '.join(role.tools) or 'none'}.", fenced(role.prompt))
        for role in roles
    ]


def _lenses(library: Library) -> str:
    return bullets(labelled(code(lens["name"]), lens["text"]) for lens in library.lenses)
