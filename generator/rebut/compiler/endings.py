"""Compile what a spec says after its steps: dispositions, outcomes, edits and journal entries."""

from typing import cast

from rebut.compiler import kinds
from rebut.compiler.findings import findings_kind
from rebut.compiler.headings import review_blocks
from rebut.compiler.kinds import SCALAR
from rebut.compiler.parts import Part
from rebut.compiler.reader import Reader
from rebut.compiler.steps import Step
from rebut.sources.diagnostics import suggest
from rebut_referee.core.data import Expression
from rebut_referee.core.protocol import Block, Dispositions, EditKind, EditRule, Ending, JournalEntry, Outcome
from rebut_referee.journal.vocabulary import Vocabulary

EDITS = {
    "patch": ("hold",),
    "append": ("body", "headings"),
    "replace": ("body", "headings"),
    "extend": ("body",),
    "rewrite": ("keep", "tasks", "exactly_one", "at_most_one"),
    "create": ("title", "body", "headings"),
    "tick": (),
}


def compile_ending(spec: Part, steps: list[Step], opening: Reader, reader: Reader, vocabulary: Vocabulary) -> Ending:
    """`opening` knows only what there is before the first step."""
    patching = reader.knowing(findings=findings_kind(steps, spec))
    judging = patching.knowing(patched=kinds.TEXTS)
    faults = reader.faults
    entries = [part for part in spec.each("findings") if faults.require(part, "this entry", "for", "disposition")]
    outcomes = [part for part in spec.each("outcomes") if faults.require(part, "this outcome", "name", "means")]
    last = judging.knowing(outcome=kinds.choice(*(part.get("name") for part in outcomes)), meaning=SCALAR)
    writing = last.knowing(unwritten=kinds.TEXTS)
    shown = [*_shown_fields(steps), *map(last.block, spec.each("show"))]
    edits = [_edit(part, patching if "patch" in part else writing, steps, shown) for part in spec.each("edits")]
    ending: Ending = {
        "findings": [_dispositions(part, judging) for part in entries],
        "outcomes": [_outcome(part, judging) for part in outcomes],
        "show": shown,
        "edits": [edit for edit in edits if edit],
        "journal": [
            _journal_entry(part, opening if part.get("at") == "start" else last, vocabulary)
            for part in spec.each("journal")
        ],
        "afterwards": last.knowing(edited=SCALAR).sayings(spec.each("afterwards")),
    }
    if "status" in spec:
        status = spec["status"]
        done = last.expression(status["done"])
        ending["status"] = {"running": status.get("running"), "failed": status.get("failed"), "done": done}
    return ending


def _shown_fields(steps: list[Step]) -> list[Block]:
    blocks: list[Block] = []
    for step in (each for outer in steps for each in (outer, *outer.inner)):
        for name, label in step.labels.items():
            value: Expression = ["field", ["name", step.name], name]
            blocks.append(
                {"when": ["compare", "not in", value, ["value", [None, "", []]]], "line": [f"{label}: ", value]}
            )
    return blocks


def _dispositions(part: Part, reader: Reader) -> Dispositions:
    entry, inner = reader.entry(part)
    item = inner.translator.local[entry["each"]["name"]]
    if item != kinds.UNKNOWN and not {"id", "title"} <= set(item.fields):
        hint = 'a finding is an entry with a "title" in a list with "ids"'
        reader.faults.add(part["for"], "these are not findings", hint)
    reader.require_text(part["for"], item, "id")
    return {**entry, "disposition": {name: inner.expression(test) for name, test in part.named("disposition").items()}}


def _outcome(part: Part, reader: Reader) -> Outcome:
    outcome: Outcome = {"name": part.get("name"), "means": part.get("means"), "clear": part.get("clear", False)}
    if "when" in part:
        outcome["when"] = reader.expression(part["when"])
    if "unless" in part:
        outcome["unless"] = reader.expression(part["unless"])
    return outcome


def _edit(part: Part, reader: Reader, steps: list[Step], shown: list[Block]) -> EditRule | None:
    kind = reader.faults.one_of(part, "this edit", EDITS, ("when",))
    needed = [key for key in EDITS.get(kind or "", ()) if key == "title" or (key == "body" and "headings" not in part)]
    if kind is None or not reader.faults.require(part, "this edit", *needed):
        return None
    edit = {"kind": cast(EditKind, kind), **part.plain("create", *EDITS["rewrite"])}
    edit.update({key: reader.expression(part[key]) for key in ("when", "hold") if key in part})
    edit.update({key: reader.template(part[key]) for key in ("append", "replace", "extend", "title") if key in part})
    for key, fields in (("patch", ("id", "patch")), ("rewrite", ("heading", "body")), ("tick", ())):
        if key in part:
            edit[key] = reader.list_with(part[key], *fields)
            reader.require_text(part[key], reader.typed(part[key])[1].item, *set(fields) - {"patch"})
    if kind == "patch":
        _check_patches(part["patch"], reader)
    if "body" in part or "headings" in part:
        review = review_blocks(part["headings"], steps, shown, reader) if "headings" in part else []
        edit["body"] = [*review, *map(reader.block, part.each("body"))]
    return cast(EditRule, edit)  # Its keys are the spec's own, which the schema has checked.


def _check_patches(part: Part, reader: Reader) -> None:
    if reader.typed(part)[1].item.fields.get("patch", kinds.PATCH) not in (kinds.PATCH, kinds.UNKNOWN):
        reader.faults.add(part, 'the "patch" of these items is not a patch', 'give that field the type "patch"')


def _journal_entry(part: Part, reader: Reader, vocabulary: Vocabulary) -> JournalEntry:
    event = part.get("event")
    if event in vocabulary["events"]:
        reader.faults.require(part["fields"], f'the "{event}" entry', *vocabulary["events"][event]["requires"])
    else:
        reader.faults.add(part["event"], f'"{event}" is not a journal event', suggest(event, vocabulary["events"]))
    entry, inner = reader.entry(part)
    fields = {name: inner.template(text) for name, text in part.named("fields").items()}
    return {**entry, "event": event, "at": part.get("at", "end"), "fields": fields}
