"""Fill a spec's blocks, for the result or for a document."""

from __future__ import annotations

from rebut_referee.core.data import Scope
from rebut_referee.core.expressions import holds, scopes
from rebut_referee.core.protocol import Block
from rebut_referee.core.records import Finding, Section
from rebut_referee.core.templates import Escape, fill


def fill_blocks(blocks: list[Block], scope: Scope, escape: Escape = str) -> list[Section]:
    """Each block that has something to say."""
    filled = (_section(block, scope, escape) for block in blocks if holds(block.get("when"), scope))
    return [section for section in filled if section]


def as_markdown(sections: list[Section], level: int) -> str:
    """Sections whose values are already escaped for Markdown."""
    paragraphs = []
    for section in sections:
        if section["heading"]:
            paragraphs.append(f"{'#' * level} {section['heading']}")
        if "rows" in section:
            rows = [section["columns"], ["---"] * len(section["columns"]), *section["rows"]]
            paragraphs.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
        elif "items" in section:
            paragraphs.append("\n".join(f"- {item}" for item in section["items"]))
        else:
            paragraphs.append(section["text"])
    return "\n\n".join(paragraphs)


def _section(block: Block, scope: Scope, escape: Escape) -> Section | None:
    heading, found = block.get("heading"), scopes(block, scope)
    if not found:
        return {"heading": heading, "text": block["empty"]} if "empty" in block else None
    if "columns" in block:
        rows = [[fill(cell, inner, escape) for cell in block["columns"].values()] for inner in found]
        return {"heading": heading, "columns": list(block["columns"]), "rows": rows}
    if "writes_up" in block:
        return {"heading": heading, "items": [_write_up(inner[block["each"]["name"]], escape) for inner in found]}
    lines = [fill(block["line"], inner, escape) for inner in found]
    if "each" in block:
        return {"heading": heading, "items": lines}
    return {"heading": heading, "text": lines[0]}


def _write_up(finding: Finding, escape: Escape) -> str:
    """A list item: the claim in bold, and under it one point for each thing that a reader acts on."""
    title = f"**{finding['id']} ({escape(finding['severity'])}, {finding['disposition']}): {escape(finding['title'])}**"
    if finding["disposition"] == "patched":
        return f"{title} at {escape(finding['patched_at'] or '')}"
    points = {"What fails": finding["failure"]}
    for quote in finding["evidence"][:1]:
        points["Quote (not found)" if quote["check"] == "failed" else "Quote"] = f"“{quote['quote']}”"
    points.update({name.replace("_", " ").capitalize(): value for name, value in finding["details"].items()})
    if patch := finding["patch"]:
        points["Proposed"] = f"Replace “{patch['old']}” with “{patch['new']}”"
    for ruling in finding["history"][-1:]:
        points[f"Last word ({ruling['seat']})"] = ruling["text"]
    lines = [f"  - {label}: {escape(text)}" for label, text in points.items() if text and isinstance(text, str)]
    return "\n".join([title, *lines])
