"""Compile what a spec says after its steps: findings, outcomes, edits and journal entries."""

from functools import reduce

from rebut.compiler import kinds
from rebut.compiler.kinds import NOTHING, SCALAR, Kind
from rebut.compiler.parts import Part
from rebut.compiler.reader import Reader
from rebut.compiler.steps import Step
from rebut.sources.diagnostics import suggest
from rebut_referee.core.data import Json

EDITS = {
    "patch": ("hold",),
    "append": ("body",),
    "replace": ("body",),
    "extend": ("body",),
    "rewrite": ("keep", "tasks", "exactly_one", "at_most_one"),
    "create": ("title", "body"),
    "tick": (),
}


def compile_ending(spec: Part, steps: list[Step], opening: Reader, reader: Reader, vocabulary: Json) -> Json:
    """`opening` knows only what there is before the first step."""
    patched = reader.knowing(patched=kinds.TEXTS)
    findings = [
        _findings(part, patched)
        for part in spec.each("findings")
        if reader.faults.require(part, "this entry", "for", "disposition")
    ]
    judging = patched.knowing(findings=kinds.list_of(_finding_kind(steps, findings)))
    outcomes = [part for part in spec.each("outcomes") if reader.faults.require(part, "this outcome", "name", "means")]
    last = judging.knowing(outcome=kinds.choice(*(part.get("name") for part in outcomes)), meaning=SCALAR)
    status = {"status": {**spec.get("status"), **last.expressions(spec["status"], "done")}} if "status" in spec else {}
    return {
        "findings": findings,
        "outcomes": [
            {"clear": False, **part.plain("name", "clear", "means"), **judging.expressions(part, "when")}
            for part in outcomes
        ],
        "show": [last.block(part) for part in spec.each("show")],
        "edits": [_edit(part, reader if "patch" in part else last) for part in spec.each("edits")],
        "journal": [
            _journal_entry(part, opening if part.get("at") == "start" else last, vocabulary)
            for part in spec.each("journal")
        ],
        "afterwards": last.knowing(edited=SCALAR).sayings(spec.each("afterwards")),
        **status,
    }


def _findings(part: Part, reader: Reader) -> Json:
    entry, inner = reader.entry(part)
    item = inner.translator.local[entry["for"]["name"]]
    if item != kinds.UNKNOWN and not {"id", "title"} <= set(item.fields):
        reader.faults.add(
            part["for"], "these are not findings", 'a finding is an entry with a "title" in a list with "ids"'
        )
    reader.require_text(part["for"], item, "id")
    return {**entry, "disposition": inner.expressions(part["disposition"], *part.named("disposition"))}


def _finding_kind(steps: list[Step], findings: list[Json]) -> Kind:
    reports = [(step, step.kind.item if step.compiled.get("many") else step.kind) for step in steps]
    numbered = [
        report.fields[name].item
        for step, report in reports
        for name, shape in step.compiled.get("returns", {}).get("fields", {}).items()
        if "ids" in shape and name in report.fields and "title" in report.fields[name].item.fields
    ]
    dispositions = [name for entry in findings for name in entry["disposition"]]
    own = reduce(kinds.either, numbered, NOTHING).fields
    added = kinds.plain_record("id title seat quote open blocking patched_at dismissed").fields
    disposition = kinds.choice(*dict.fromkeys([*dispositions, "open", "unverified", "dismissed"]))
    return Kind("record", {"severity": SCALAR, "evidence": kinds.EVIDENCE, **own, **added, "disposition": disposition})


def _edit(part: Part, reader: Reader) -> Json:
    kind = reader.faults.one_of(part, "this edit", EDITS, ("when",))
    if kind is None or not reader.faults.require(
        part, "this edit", *(key for key in EDITS[kind] if key in ("body", "title"))
    ):
        return {}
    edit: Json = {"kind": kind, **part.plain("create", *EDITS["rewrite"]), **reader.expressions(part, "when", "hold")}
    edit.update({key: reader.template(part[key]) for key in ("append", "replace", "extend", "title") if key in part})
    for key, fields in (("patch", ("id", "patch")), ("rewrite", ("heading", "body")), ("tick", ())):
        if key in part:
            edit[key] = reader.list_with(part[key], *fields)
            reader.require_text(part[key], reader.typed(part[key])[1].item, *set(fields) - {"patch"})
    if kind == "patch":
        _check_patches(part["patch"], reader)
    return {**edit, "body": [reader.block(block) for block in part.each("body")]} if "body" in part else edit


def _check_patches(part: Part, reader: Reader) -> None:
    if reader.typed(part)[1].item.fields.get("patch", kinds.PATCH) not in (kinds.PATCH, kinds.UNKNOWN):
        reader.faults.add(part, 'the "patch" of these items is not a patch', 'give that field the type "patch"')


def _journal_entry(part: Part, reader: Reader, vocabulary: Json) -> Json:
    event = part.get("event")
    if event in vocabulary["events"]:
        reader.faults.require(part["fields"], f'the "{event}" entry', *vocabulary["events"][event]["requires"])
    else:
        reader.faults.add(part["event"], f'"{event}" is not a journal event', suggest(event, vocabulary["events"]))
    entry, inner = reader.entry(part)
    fields = {name: inner.template(text) for name, text in part.named("fields").items()}
    return {"event": event, "at": part.get("at", "end"), **entry, "fields": fields}
