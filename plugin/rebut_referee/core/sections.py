"""Fill a spec's blocks, for the result or for a document."""

from __future__ import annotations

from rebut_referee.core.data import Scope
from rebut_referee.core.expressions import holds, scopes
from rebut_referee.core.findings import settled_counts
from rebut_referee.core.protocol import Block
from rebut_referee.core.records import Finding, Section
from rebut_referee.core.templates import Escape, fill


def fill_blocks(blocks: list[Block], scope: Scope, escape: Escape = str) -> list[Section]:
    """Each block that has something to say."""
    filled = (_section(block, scope, escape) for block in blocks if holds(block.get("when"), scope))
    return [section for section in filled if section]


def _section(block: Block, scope: Scope, escape: Escape) -> Section | None:
    heading, found = block.get("heading"), scopes(block, scope)
    if not found:
        return {"heading": heading, "text": block["empty"]} if "empty" in block else None
    if "columns" in block:
        rows = [[fill(cell, inner, escape) for cell in block["columns"].values()] for inner in found]
        return {"heading": heading, "columns": list(block["columns"]), "rows": rows}
    if "counts" in block:
        return {"heading": heading, "text": escape(settled_counts([inner[block["each"]["name"]] for inner in found]))}
    if "writes_up" in block:
        return {"heading": heading, "items": [escape(_in_a_line(inner[block["each"]["name"]])) for inner in found]}
    lines = [fill(block["line"], inner, escape) for inner in found]
    if "each" in block:
        return {"heading": heading, "items": lines}
    return {"heading": heading, "text": lines[0]}


def _in_a_line(finding: Finding) -> str:
    claim = f"{finding['id']} ({finding['severity']}, {finding['disposition']}): {finding['title']}"
    return " — ".join(filter(None, [claim, finding["failure"]]))
