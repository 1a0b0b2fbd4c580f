"""Work out a finished run's edits as new texts. Writing them is the host's business."""

from __future__ import annotations

import posixpath

from rebut_referee.core.data import Scope
from rebut_referee.core.expressions import evaluate, holds
from rebut_referee.core.findings import as_value
from rebut_referee.core.flow import Flow
from rebut_referee.core.operations import field, items
from rebut_referee.core.protocol import EditRule
from rebut_referee.core.records import Edit
from rebut_referee.core.sections import as_markdown, fill_blocks
from rebut_referee.core.target import Target
from rebut_referee.core.templates import fill
from rebut_referee.core.verdict import verdict_of
from rebut_referee.markdown import escape, front_matter, outline, patches, sections, tasks

_MARKDOWN = (".md", ".markdown", ".mdx")
_PROSE = (*_MARKDOWN, ".txt", "")


def plan_changes(flow: Flow) -> list[Edit]:
    """One edit for each file that is to change."""
    protocol, target = flow.ledger.protocol, flow.ledger.target
    edits = {
        file["path"]: _edit_of(file["path"], file["text"], file["text"]) for file in target["files"] if file["text"]
    }
    # Patches go first, since the outcome that the other edits record depends on which of them fit.
    scope = {**flow.scope, "findings": [as_value(finding) for finding in flow.docket.standing()]}
    for rule in protocol["edits"]:
        if rule["kind"] == "patch" and holds(rule.get("when"), scope):
            _patch(rule, scope, edits)
    landing = {name: place for edit in edits.values() if not edit["held"] for name, place in edit["patches"].items()}
    scope = verdict_of(flow, landing, complete=True).scope
    for rule in protocol["edits"]:
        if rule["kind"] != "patch" and holds(rule.get("when"), scope):
            _follow(rule, scope, target, edits)
    if "status" in protocol and target["path"]:
        edit = edits[target["path"]]
        status = str(evaluate(protocol["status"]["done"], scope))
        edit["after"] = front_matter.set_field(edit["after"], "status", status)
    return [edit for edit in edits.values() if edit["after"] != edit["before"]]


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


def _patch(rule: EditRule, scope: Scope, edits: dict[str, Edit]) -> None:
    listed = [each for each in items(evaluate(rule["patch"], scope)) if _has_text(field(each, "patch"), "old", "new")]
    # A finding's `verified` speaks of its own quote, and a row's of the patch in it.
    offered = [each for each in listed if "patch_holds" in each or each.get("verified", True)]
    for path, edit in edits.items():
        wanted = {str(index): each for index, each in enumerate(offered) if each["patch"]["path"] == path}
        if not wanted:
            continue
        texts = [(key, each["patch"]["old"], each["patch"]["new"]) for key, each in wanted.items()]
        edit["after"], lines = patches.apply_patches(edit["after"], texts, path.lower().endswith(_MARKDOWN))
        failed = {each["id"] for key, each in wanted.items() if key not in lines}
        places = {wanted[key]["id"]: f"{path}:{line}" for key, line in lines.items()}
        edit["patches"].update({name: place for name, place in places.items() if name not in failed})
        edit["held"] |= "hold" in rule and bool(evaluate(rule["hold"], scope))


def _has_text(record: object, *names: str) -> bool:
    """A spec may feed an edit from a step that was skipped, or from optional fields."""
    return all(isinstance(field(record, name), str) for name in names)


def _follow(rule: EditRule, scope: Scope, target: Target, edits: dict[str, Edit]) -> None:
    if rule["kind"] == "create":
        path = posixpath.join(target["folder"], rule["create"])
        text = f"# {fill(rule['title'], scope, escape.inline)}\n\n{_body(rule, scope, 2)}\n"
        edits[path] = _edit_of(path, None, text)
        return
    path = posixpath.join(target["folder"], "tasks.md") if rule["kind"] == "tick" else target["path"] or ""
    if edit := edits.get(path):
        edit["after"] = _edited(edit["after"], rule, scope)
        # A Markdown section would break a source file, so the user decides.
        edit["held"] |= posixpath.splitext(path)[1].lower() not in _PROSE


def _edited(text: str, rule: EditRule, scope: Scope) -> str:
    if rule["kind"] == "append":
        return sections.append_section(text, fill(rule["append"], scope, escape.inline), _body(rule, scope, 3))
    if rule["kind"] == "replace":
        return sections.replace_section(text, fill(rule["replace"], scope, escape.inline), _body(rule, scope, 3))
    if rule["kind"] == "extend":
        return _extend(text, fill(rule["extend"], scope, escape.inline), _body(rule, scope, 3))
    if rule["kind"] == "rewrite":
        return _rewrite(text, rule, scope)
    return tasks.tick(text, items(evaluate(rule["tick"], scope)))


def _body(rule: EditRule, scope: Scope, level: int) -> str:
    return as_markdown(fill_blocks(rule["body"], scope, escape.inline), level)


def _rewrite(text: str, rule: EditRule, scope: Scope) -> str:
    original = text
    for section in items(evaluate(rule["rewrite"], scope)):
        if not _has_text(section, "heading", "body"):
            continue
        title = " ".join(section["heading"].split()).lstrip("# ")
        known = next((each.title for each in outline.sections(text) if outline.same_title(each.title, title)), None)
        title = known or escape.inline(outline.without_comments(title))
        if not title or any(outline.same_title(title, kept) for kept in rule.get("keep", [])):
            continue
        old = outline.section_body(original, title)
        has_tasks = "tasks" in rule and outline.same_title(title, rule["tasks"])
        body = escape.block(_without_heading(section["body"], title), old, has_tasks)
        text = sections.replace_section(text, title, tasks.carry_over(old, body) if has_tasks else body)
    for title in rule.get("exactly_one", []):
        text = sections.extend_section(sections.keep_last(text, title), title, "")
    for title in rule.get("at_most_one", []):
        text = sections.keep_last(text, title)
    return text


def _without_heading(body: str, title: str) -> str:
    """A seat that is asked for a section's body often starts with its heading."""
    first = next(iter(outline.headings(body)), None)
    repeated = first and not body[: first.start].strip() and outline.same_title(first.title, title)
    return body[first.end :] if first and repeated else body


def _extend(text: str, title: str, body: str) -> str:
    """Only with lines that the section lacks, so that a second run does not say it all twice."""
    present = set(outline.section_body(text, title).replace("\r", "").split("\n")) - {""}
    return sections.extend_section(text, title, "\n".join(line for line in body.split("\n") if line not in present))
