"""Lists of tools that do not grant what they seem to."""

import re
from collections.abc import Iterator

from rebut.sources.diagnostics import Diagnostic, Place, quoted, suggest
from rebut.sources.documents import Document, KeyPath
from rebut.validation.names import TOOLS, is_tool

ENTRY = re.compile(r"[^\s,(]+(?:\([^)]*\)?)?")


def unknown_tools(document: Document, key: str) -> Iterator[Diagnostic]:
    for entry, place in _entries(document, key):
        if not is_tool(name := entry.partition("(")[0]):
            yield Diagnostic(place, f"unknown tool {quoted(name)}", suggest(name, TOOLS))


def misleading_grants(document: Document) -> Iterator[Diagnostic]:
    entries = dict(_entries(document, "tools"))
    for entry, place in entries.items():
        name, bracket, _ = entry.partition("(")
        if bracket:
            hint = "an agent's tools take no pattern: limit the tool with a permission rule"
            yield Diagnostic(place, f"{quoted(entry)} grants all of {name}", hint)
        elif name in ("Grep", "Glob") and "Bash" in entries:
            yield Diagnostic(place, f"an agent that has Bash does not get {name}", f"delete {name}, or Bash")


def _entries(document: Document, key: str) -> Iterator[tuple[str, Place]]:
    value = document.data.get(key)
    items: dict[KeyPath, object] = (
        {(key, index): item for index, item in enumerate(value)} if isinstance(value, list) else {(key,): value}
    )
    for path, item in items.items():
        for entry in dict.fromkeys(ENTRY.findall(item) if isinstance(item, str) else ()):
            yield entry, document.place(path, word=entry)
