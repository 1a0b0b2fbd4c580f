"""A spec's blocks as Markdown for a document, with each finding laid out to be read."""

from __future__ import annotations

import re
from collections.abc import Mapping

from rebut_referee.core.data import Scope
from rebut_referee.core.expressions import holds, scopes
from rebut_referee.core.protocol import Block
from rebut_referee.core.records import Evidence, Finding, Patch, Section
from rebut_referee.core.sections import fill_blocks
from rebut_referee.markdown.escape import inline, show_controls

FINDINGS = "$findings"
"""In the scope, the findings by id. In those that a spec reads, its own fields may hide the referee's."""


def as_markdown(blocks: list[Block], scope: Scope, level: int, misfits: Mapping[str, str]) -> str:
    """`misfits` says, by a finding's id, why its patch could not be applied."""
    paragraphs = []
    for block in blocks:
        if findings := _findings_of(block, scope):
            paragraphs.append(_heading(block.get("heading"), level))
            for finding in findings:
                paragraphs += _write_up(finding, level + 1, scope["target"]["path"], misfits.get(finding["id"], ""))
        else:
            for section in fill_blocks([block], scope, inline):
                paragraphs += [_heading(section["heading"], level), _content(section)]
    return "\n\n".join(filter(None, paragraphs))


def _heading(title: str | None, level: int) -> str:
    return f"{'#' * level} {title}" if title else ""


def _findings_of(block: Block, scope: Scope) -> list[Finding]:
    if "writes_up" not in block or not holds(block.get("when"), scope):
        return []
    return [scope[FINDINGS][inner[block["each"]["name"]]["id"]] for inner in scopes(block, scope)]


def _content(section: Section) -> str:
    if "rows" in section:
        rows = [section["columns"], ["---"] * len(section["columns"]), *section["rows"]]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)
    if "items" in section:
        return "\n".join(f"- {item}" for item in section["items"])
    return section["text"]


def _write_up(finding: Finding, level: int, document: str | None, misfit: str) -> list[str]:
    """The claim as a heading, what fails, the words it rests on, and then what a reader acts on."""
    claim = inline(f"{finding['id']} ({finding['severity']}, {finding['disposition']}): {finding['title']}")
    paragraphs = [f"{'#' * level} {claim}", inline(finding["failure"])]
    if finding["disposition"] == "patched":
        return [*paragraphs, f"Patched at {inline(finding['patched_at'] or '')}."]
    paragraphs += [_quoted(quote, document) for quote in finding["evidence"][:1]]
    points = {name.replace("_", " ").capitalize(): value for name, value in finding["details"].items()}
    points["Fix"] = finding["fix"]
    for ruling in finding["history"]:
        points[f"The {ruling['seat']}'s last word"] = ruling["text"]
    points["Not applied"] = misfit and f"{misfit}."
    filled = {label: text for label, text in points.items() if text and isinstance(text, str)}
    paragraphs.append("\n".join(f"- **{inline(label)}:** {inline(text)}" for label, text in filled.items()))
    if patch := finding["patch"]:
        paragraphs += _proposal(patch, document)
    return paragraphs


def _quoted(quote: Evidence, document: str | None) -> str:
    """With no line number, since the patches move the lines."""
    source = quote.get("path") or quote.get("source", "")
    asides = [inline(source)] if source != document else []
    if quote["check"] != "verified":
        asides.append("not found" if quote["check"] == "failed" else "unchecked")
    words = f"> {inline(quote['quote'])}"
    return f"{words} — {', '.join(asides)}" if asides else words


def _proposal(patch: Patch, document: str | None) -> list[str]:
    lines = [f"-{line}" for line in patch["old"].splitlines()] + [f"+{line}" for line in patch["new"].splitlines()]
    diff = show_controls("\n".join(lines))
    fence = "`" * max([2, *map(len, re.findall("`+", diff))]) + "`"
    place = f" to {inline(patch['path'])}" if patch["path"] and patch["path"] != document else ""
    return [f"The patch{place}:", f"{fence}diff\n{diff}\n{fence}"]
