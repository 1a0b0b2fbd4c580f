"""Fill a spec's text with values. The spec's own words are trusted; every value passes through `escape`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from rebut_referee.core.data import Json
from rebut_referee.core.expressions import evaluate, holds, scopes

Escape = Callable[[str], str]


def spoken(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        value = [f"{name}: {spoken(inner)}" for name, inner in value.items() if inner and not name.startswith("_")]
    if isinstance(value, list):
        parts = [spoken(part) for part in value]
        return ("; " if any(" " in part for part in parts) else ", ").join(parts)
    return "" if value is None else str(value)


def fill(template: list[Any], scope: Json, escape: Escape = str) -> str:
    parts = (part if isinstance(part, str) else escape(spoken(evaluate(part, scope))) for part in template)
    return "".join(parts).strip()


def fill_blocks(blocks: list[Json], scope: Json, escape: Escape = str) -> list[Json]:
    """Each block that has something to say, as a `heading` with `text`, `items`, or `columns` and `rows`."""
    filled = ((block, _content(block, scope, escape)) for block in blocks if holds(block.get("when"), scope))
    return [{"heading": block.get("heading"), **content} for block, content in filled if content]


def _content(block: Json, scope: Json, escape: Escape) -> Json:
    found = scopes(block, scope)
    if not found:
        return {"text": block["empty"]} if "empty" in block else {}
    if "columns" in block:
        rows = [[fill(cell, inner, escape) for cell in block["columns"].values()] for inner in found]
        return {"columns": list(block["columns"]), "rows": rows}
    lines = [fill(block["line"], inner, escape) for inner in found]
    return {"items": lines} if "for" in block else {"text": lines[0]}


def as_markdown(blocks: list[Json], level: int) -> str:
    """Blocks whose values are already escaped for Markdown."""
    paragraphs = []
    for block in blocks:
        if block["heading"]:
            paragraphs.append(f"{'#' * level} {block['heading']}")
        if "rows" in block:
            rows = [block["columns"], ["---"] * len(block["columns"]), *block["rows"]]
            paragraphs.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
        else:
            paragraphs.append(block.get("text") or "\n".join(f"- {item}" for item in block.get("items", [])))
    return "\n\n".join(paragraphs)
