"""Work out a finished run's edits as new texts. Writing them is the host's business."""

from __future__ import annotations

import posixpath
from collections.abc import Callable

from rebut_referee.core.data import Json
from rebut_referee.core.expressions import evaluate, holds
from rebut_referee.core.flow import Flow
from rebut_referee.core.operations import field, items
from rebut_referee.core.templates import as_markdown, fill, fill_blocks
from rebut_referee.core.verdict import verdict_of
from rebut_referee.markdown import escape, front_matter, outline, patches, sections, tasks

_MARKDOWN = (".md", ".markdown", ".mdx")
_PROSE = (*_MARKDOWN, ".txt", "")


def plan_changes(flow: Flow) -> list[Json]:
    """One change for each file: its `path`, `before`, `after`, the `patches` in it, and whether it is `held`."""
    protocol, target = flow.ledger.protocol, flow.ledger.target
    changes = {
        file["path"]: {
            "path": file["path"],
            "before": file["text"],
            "after": file["text"],
            "patches": {},
            "held": False,
        }
        for file in target["files"]
    }
    # Patches go first, since the outcome that the other edits record depends on which of them fit.
    for edit in protocol["edits"]:
        if edit["kind"] == "patch" and holds(edit.get("when"), flow.scope):
            _patch(edit, flow.scope, changes)
    landing = {
        name: place for change in changes.values() if not change["held"] for name, place in change["patches"].items()
    }
    scope = verdict_of(flow, landing, complete=True).scope
    for edit in protocol["edits"]:
        if edit["kind"] != "patch" and holds(edit.get("when"), scope):
            _edit(edit, scope, changes)
    if "status" in protocol:
        change = changes[target["path"]]
        change["after"] = front_matter.set_field(
            change["after"], "status", str(evaluate(protocol["status"]["done"], scope))
        )
    return [change for change in changes.values() if change["after"] != change["before"]]


def _patch(edit: Json, scope: Json, changes: dict[str, Json]) -> None:
    listed = items(evaluate(edit["patch"], scope))
    offered = [each for each in listed if _has_text(field(each, "patch"), "old", "new") and each.get("verified", True)]
    for path, change in changes.items():
        wanted = {str(index): each for index, each in enumerate(offered) if each["patch"]["path"] == path}
        if not wanted:
            continue
        texts = [(key, each["patch"]["old"], each["patch"]["new"]) for key, each in wanted.items()]
        change["after"], lines = patches.apply_patches(change["after"], texts, path.lower().endswith(_MARKDOWN))
        failed = {each["id"] for key, each in wanted.items() if key not in lines}
        places = {wanted[key]["id"]: f"{path}:{line}" for key, line in lines.items()}
        change["patches"].update({name: place for name, place in places.items() if name not in failed})
        change["held"] |= "hold" in edit and bool(evaluate(edit["hold"], scope))


def _has_text(record: object, *names: str) -> bool:
    """A spec may feed an edit from a step that was skipped, or from optional fields."""
    return all(isinstance(field(record, name), str) for name in names)


def _edit(edit: Json, scope: Json, changes: dict[str, Json]) -> None:
    target = scope["target"]
    if edit["kind"] == "create":
        path = posixpath.join(target["folder"], edit["create"])
        text = f"# {fill(edit['title'], scope, escape.inline)}\n\n{_body(edit, scope, 2)}\n"
        changes[path] = {"path": path, "before": None, "after": text, "patches": {}, "held": False, "created": True}
    elif change := changes.get(
        posixpath.join(target["folder"], "tasks.md") if edit["kind"] == "tick" else target["path"]
    ):
        change["after"] = _EDITS[edit["kind"]](change["after"], edit, scope)
        # A Markdown section would break a source file, so the user decides.
        change["held"] |= posixpath.splitext(change["path"])[1].lower() not in _PROSE


def _body(edit: Json, scope: Json, level: int) -> str:
    return as_markdown(fill_blocks(edit["body"], scope, escape.inline), level)


def _section(write: Callable[[str, str, str], str]) -> Callable[[str, Json, Json], str]:
    def edit_section(text: str, edit: Json, scope: Json) -> str:
        return write(text, fill(edit[edit["kind"]], scope, escape.inline), _body(edit, scope, 3))

    return edit_section


def _rewrite(text: str, edit: Json, scope: Json) -> str:
    original = text
    for section in items(evaluate(edit["rewrite"], scope)):
        if not _has_text(section, "heading", "body"):
            continue
        title = " ".join(section["heading"].split()).lstrip("# ")
        known = next((each.title for each in outline.sections(text) if outline.same_title(each.title, title)), None)
        title = known or escape.inline(outline.without_comments(title))
        if not title or any(outline.same_title(title, kept) for kept in edit.get("keep", [])):
            continue
        old = outline.section_body(original, title)
        has_tasks = "tasks" in edit and outline.same_title(title, edit["tasks"])
        body = escape.block(_without_heading(section["body"], title), old, has_tasks)
        text = sections.replace_section(text, title, tasks.carry_over(old, body) if has_tasks else body)
    for title in edit.get("exactly_one", []):
        text = sections.extend_section(sections.keep_last(text, title), title, "")
    for title in edit.get("at_most_one", []):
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


_EDITS: dict[str, Callable[[str, Json, Json], str]] = {
    "append": _section(sections.append_section),
    "replace": _section(sections.replace_section),
    "extend": _section(_extend),
    "rewrite": _rewrite,
    "tick": lambda text, edit, scope: tasks.tick(text, items(evaluate(edit["tick"], scope))),
}
