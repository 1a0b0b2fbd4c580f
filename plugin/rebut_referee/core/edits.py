"""Work out a finished run's edits as new texts. Writing them is the host's business."""

from __future__ import annotations

import posixpath
from typing import NamedTuple

from rebut_referee.core import statuses
from rebut_referee.core.data import Json, Scope
from rebut_referee.core.expressions import evaluate, holds
from rebut_referee.core.findings import as_value
from rebut_referee.core.flow import Flow
from rebut_referee.core.operations import field, items
from rebut_referee.core.protocol import EditRule
from rebut_referee.core.records import Edit
from rebut_referee.core.templates import fill
from rebut_referee.core.verdict import verdict_of
from rebut_referee.core.write_ups import FINDINGS, as_markdown
from rebut_referee.formats import kinds
from rebut_referee.markdown import escape, front_matter, patches, rewriting, sections, tasks
from rebut_referee.markdown.placing import Draft


class Plan(NamedTuple):
    edits: list[Edit]
    """One for each file that is to change."""
    notes: list[str]
    """What was meant to be written and will not be, with the reason."""


def plan_changes(flow: Flow) -> Plan:
    planner = _Planner(flow)
    rules = flow.ledger.protocol["edits"]
    # Patches go first, since the outcome that the other edits record depends on which of them fit.
    scope = {**flow.scope, "findings": [as_value(finding) for finding in flow.docket.standing()]}
    for rule in rules:
        if rule["kind"] == "patch" and holds(rule.get("when"), scope):
            planner.patch(rule, scope)
    verdict = verdict_of(flow, planner.landing(), complete=True)
    scope = {**verdict.scope, "unwritten": planner.notes, FINDINGS: {each["id"]: each for each in verdict.findings}}
    for rule in rules:
        if rule["kind"] != "patch" and holds(rule.get("when"), scope):
            planner.follow(rule, scope)
    planner.set_status(scope)
    edits = [edit for edit in planner.edits.values() if edit["after"] != edit["before"]]
    return Plan(edits, list(dict.fromkeys(planner.notes)))


class _Planner:
    def __init__(self, flow: Flow) -> None:
        self._opening, self._target = flow.ledger.opening, flow.ledger.target
        self._protocol = flow.ledger.protocol
        self._misfits: dict[str, str] = {}
        self.edits = {
            file["path"]: _edit_of(file["path"], file["text"], file["text"])
            for file in self._target["files"]
            if file["text"]
        }
        self.notes: list[str] = []

    def landing(self) -> dict[str, str]:
        return {
            name: place for edit in self.edits.values() if not edit["held"] for name, place in edit["patches"].items()
        }

    def patch(self, rule: EditRule, scope: Scope) -> None:
        listed = [
            each for each in items(evaluate(rule["patch"], scope)) if _has_text(field(each, "patch"), "old", "new")
        ]
        # A finding's `verified` speaks of its own quote, and a row's of the patch in it.
        offered = []
        for each in listed:
            if "patch_holds" in each or each.get("verified", True):
                offered.append(each)
            else:
                self._misfits[str(each["id"])] = "its old text does not stand once in the target"
        for path, edit in self.edits.items():
            if wanted := [each for each in offered if each["patch"]["path"] == path]:
                self._patch_file(edit, wanted)
                edit["held"] |= "hold" in rule and bool(evaluate(rule["hold"], scope))
        # An item may offer several patches, and counts as patched only if all of them land.
        for edit in self.edits.values():
            edit["patches"] = {name: place for name, place in edit["patches"].items() if name not in self._misfits}

    def follow(self, rule: EditRule, scope: Scope) -> None:
        if rule["kind"] == "create":
            path = posixpath.join(self._target["folder"], rule["create"])
            body = as_markdown(rule["body"], scope, 2, self._misfits)
            self.edits[path] = _edit_of(path, None, f"# {fill(rule['title'], scope, escape.inline)}\n\n{body}\n")
        elif rule["kind"] == "tick":
            for edit in filter(None, map(self.edits.get, self._target["task_files"])):
                edit["after"] = tasks.tick(edit["after"], items(evaluate(rule["tick"], scope)))
        elif document := self.edits.get(self._target["path"] or ""):
            if kinds.is_prose(document["path"], self._target["text"]):
                document["after"] = self._with_section(document, rule, scope)
            else:
                self.notes.append(f"{document['path']} is not prose, so it gets no section of Markdown.")

    def set_status(self, scope: Scope) -> None:
        edit = self.edits.get(self._target["path"] or "")
        if edit and statuses.is_kept_by(self._protocol, self._target):
            done = str(evaluate(self._protocol["status"]["done"], scope))
            edit["after"] = front_matter.set_field(edit["after"], "status", done)
            # The diff starts from the file as the user left it.
            edit["before"] = self._opening["original"] or edit["before"]

    def _patch_file(self, edit: Edit, wanted: list[Json]) -> None:
        ids = {str(index): str(each["id"]) for index, each in enumerate(wanted)}
        texts = [patches.Patch(key, each["patch"]["old"], each["patch"]["new"]) for key, each in zip(ids, wanted)]
        review_titles = self._protocol["arguments"].get("earlier_reviews", [])
        before = edit["after"]
        edit["after"], landed, refused = patches.apply_patches(edit["path"], before, texts, review_titles)
        for task in tasks.no_longer_done(before, edit["after"]):
            self.notes.append(f"A patch changed, dropped or unticked a finished task: {task}")
        for key, why in refused.items():
            self._misfits[ids[key]] = why
            self.notes.append(f"The patch for {ids[key]} was not applied: {why}.")
        for key, line in landed.items():
            edit["patches"][ids[key]] = f"{edit['path']}:{line}"

    def _with_section(self, document: Edit, rule: EditRule, scope: Scope) -> str:
        text = document["after"]
        if rule["kind"] == "rewrite":
            return self._rewritten(text, rule, scope)
        body = as_markdown(rule["body"], scope, 3, self._misfits)
        if kinds.suffix(document["path"]) == ".mdx":
            body = escape.for_mdx(body)
        if rule["kind"] == "append":
            return sections.append_section(text, fill(rule["append"], scope, escape.inline), body)
        if rule["kind"] == "extend":
            return sections.extend_section(text, fill(rule["extend"], scope, escape.inline), body)
        own_headings = [block["heading"] for block in rule["body"] if "heading" in block]
        return sections.replace_section(text, fill(rule["replace"], scope, escape.inline), body, own_headings)

    def _rewritten(self, text: str, rule: EditRule, scope: Scope) -> str:
        given = [each for each in items(evaluate(rule["rewrite"], scope)) if _has_text(each, "heading", "body")]
        drafts = [Draft(each["heading"], each["body"], each.get("line")) for each in given]
        once = [*rule.get("exactly_one", []), *rule.get("at_most_one", [])]
        if "tasks" in rule:
            once.append(rule["tasks"])
        text, notes = rewriting.rewrite(text, drafts, rule.get("keep", []), once)
        self.notes += notes
        for name in rule.get("exactly_one", []):
            text = sections.with_section(text, name)
        return text


def _edit_of(path: str, before: str | None, after: str) -> Edit:
    return {
        "path": path,
        "before": before,
        "after": after,
        "patches": {},
        "held": False,
        "created": before is None,
        "state": "planned",
        "why": "",
    }


def _has_text(record: object, *names: str) -> bool:
    """A spec may feed an edit from a step that was skipped, or from optional fields."""
    return all(isinstance(field(record, name), str) for name in names)
