"""A report's shape, as the outline that a brief shows and as a JSON Schema."""

from __future__ import annotations

import json
from collections.abc import Callable

from rebut_referee import limits
from rebut_referee.core.data import SEAT_NAME, Json, Scope
from rebut_referee.core.expressions import choices
from rebut_referee.core.protocol import Shape, is_optional, lists_findings
from rebut_referee.core.values import LONGEST_PLACE

Choices = Callable[[Shape], str]

_PLAIN = {
    "text": "text",
    "name": "a short-name",
    "path": "a path",
    "flag": "true or false",
    "fix": 'text, or {"path", "old", "new"} to replace a few lines',
}
_LEGENDS = {
    "evidence": (
        'EVIDENCE is {"path": "file/from/project/root", "line": 12, "quote": "its exact words"}, or a list of up to '
        f"{limits.QUOTES_PER_FIELD}. Code checks each quote, so copy one unbroken passage, such as a whole line. "
        'Text with no file has the path "target". What code cannot check (a URL, a calculation, a file that git '
        'ignores) is {"source": "where from", "quote": "…"}: it can support a finding, and cannot refute one.'
    ),
    "patches": (
        'PATCHES is a list of {"path": "file/from/project/root", "old": "text that stands exactly once in that file '
        'as it is now, copied exactly", "new": "what replaces it"}. For a new file, "old" is "" and "new" is all of it.'
    ),
    "patch": (
        'PATCH is {"old": "text that stands exactly once in the target, copied exactly", "new": "what replaces it"}, '
        'with "path" if the target has several files. In Markdown it cannot add headings, fences or task boxes.'
    ),
}


def contract(shape: Shape, scope: Scope) -> str:
    return outline(shape, lambda inner: " | ".join(json.dumps(c, ensure_ascii=False) for c in choices(inner, scope)))


def outline(shape: Shape, spell: Choices) -> str:
    """One line for each field, nested as the JSON is, and then what the capitals in it stand for."""
    lines = _fields(shape["fields"], spell, "")
    return "\n".join([*lines, *(legend for kind, legend in _LEGENDS.items() if _holds(shape, kind))])


def _fields(fields: dict[str, Shape], spell: Choices, indent: str) -> list[str]:
    lines = []
    for name, shape in fields.items():
        need = f" (only if {shape['needed_text']})" if "needed_if" in shape else " (optional)" * is_optional(shape)
        about = f" — {shape['about']}" if "about" in shape else ""
        lines.append(f'{indent}- "{name}"{need}: {_phrase(shape, spell)}{about}')
        while "of" in shape:
            shape = shape["of"]  # noqa: PLW2901
        lines += _fields(shape.get("fields", {}), spell, indent + "  ")
    return lines


def _phrase(shape: Shape, spell: Choices) -> str:
    kind = shape["type"]
    if kind == "list":
        bounds = [f"at least {shape['min']}"] if "min" in shape else []
        if "max" in shape:
            bounds.append(f"at most {shape['max']}")
        return f"a list ({', '.join(bounds) or 'may be empty'}), each {_phrase(shape['of'], spell)}"
    if kind == "one_per":
        return f'a list with one object for each "{shape["key"]}" of {spell(shape)}, holding "{shape["key"]}" and'
    if kind == "range":
        return f"a whole number from {shape['min']} to {shape['max']}"
    if kind == "record":
        return "an object with"
    return spell(shape) if kind == "one_of" else _PLAIN.get(kind, kind.upper())


def _holds(shape: Shape, kind: str) -> bool:
    inside = [shape["of"]] if "of" in shape else shape.get("fields", {}).values()
    return shape["type"] == kind or any(_holds(inner, kind) for inner in inside)


def json_schema(shape: Shape, scope: Scope) -> Json:
    """All of the shape that JSON Schema can say. Quotes, paths, `needed_if` and rules are the referee's."""
    kind = shape["type"]
    if kind == "record":
        properties = {name: _or_absent(inner, json_schema(inner, scope)) for name, inner in shape["fields"].items()}
        return _object(properties, [name for name, inner in shape["fields"].items() if not is_optional(inner)])
    if kind == "list":
        most = limits.FINDINGS if lists_findings(shape) else shape.get("max", limits.LIST_ITEMS)
        return _array(json_schema(shape["of"], scope), shape.get("min", 0), most)
    if kind == "one_per":
        keys = choices(shape, scope)
        each = [{"contains": _object({shape["key"]: {"const": key}})} for key in keys]
        return {**_array(json_schema(shape["of"], scope), len(keys), len(keys)), **({"allOf": each} if each else {})}
    if kind == "range":
        return {"type": "integer", "minimum": shape["min"], "maximum": shape["max"]}
    return {"enum": choices(shape, scope)} if kind == "one_of" else _leaf(kind)


def _leaf(kind: str) -> Json:
    text = {"type": "string", "pattern": r"\S", "maxLength": limits.TEXT_CHARACTERS}
    place, words = {**text, "maxLength": LONGEST_PLACE}, {**text, "maxLength": limits.LONGEST_QUOTE}
    in_file = _object({"path": place, "line": {"type": "integer", "minimum": 1}, "quote": words})
    quote = {"anyOf": [in_file, {**_object({"source": place, "quote": words}), "not": {"required": ["path"]}}]}
    leaves: dict[str, Json] = {
        "flag": {"type": "boolean"},
        "path": place,
        "name": {"type": "string", "pattern": f"^{SEAT_NAME}$"},
        "evidence": {"anyOf": [quote, _array(quote, 1, limits.QUOTES_PER_FIELD)]},
        "patches": _array(
            _object({"path": place, "old": {"type": "string"}, "new": {"type": "string"}}), 0, limits.LIST_ITEMS
        ),
        "patch": _object({"old": text, "new": {"type": "string", "maxLength": limits.TEXT_CHARACTERS}}),
    }
    return leaves.get(kind, text)


def _or_absent(shape: Shape, schema: Json) -> Json:
    return {"anyOf": [schema, {"enum": [None, "", [], {}]}]} if is_optional(shape) else schema


def _object(properties: Json, required: list[str] | None = None) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties) if required is None else required}


def _array(each: Json, least: int, most: int) -> Json:
    return {"type": "array", "items": each, "minItems": least, "maxItems": most}
