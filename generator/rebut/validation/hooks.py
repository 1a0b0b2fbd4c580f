"""Hooks that would never fire or never start. Each function takes a document that has passed its schema."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from rebut.layout import Files, Layout
from rebut.sources.diagnostics import Diagnostic, closest, quoted, suggest
from rebut.sources.documents import Document, KeyPath
from rebut.validation.names import TOOLS, is_tool

TOOL_EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied")


def unknown_matchers(document: Document) -> Iterator[Diagnostic]:
    for path, group in _groups(document):
        matcher = group.get("matcher", "")
        if path[1] in TOOL_EVENTS and re.fullmatch(r"[\w|]+", matcher):
            for name in matcher.split("|"):
                if name and not is_tool(name):
                    place = document.place((*path, "matcher"), word=name)
                    yield Diagnostic(place, f"unknown tool {quoted(name)}", suggest(name, TOOLS))


def missing_scripts(document: Document, files: Files, layout: Layout) -> Iterator[Diagnostic]:
    for path, script in _scripts(document, layout):
        name = posixpath.normpath(script)
        if name.startswith(f"{layout.hooks_folder}/") and not any(f"{file}/".startswith(f"{name}/") for file in files):
            meant = closest(name, files)
            hint = f"did you mean {quoted(meant)}?" if meant else "build or install it again"
            yield Diagnostic(document.place(path, word=script), f"the hook script {quoted(name)} is missing", hint)
        elif layout is Layout.PLUGIN and name.partition("/")[0] != layout.hooks_folder:
            yield Diagnostic(document.place(path, word=script), f"the hook script {quoted(name)} is not in hooks/")


def _scripts(document: Document, layout: Layout) -> Iterator[tuple[KeyPath, str]]:
    """Each path in a hook command that starts at the bundle's root."""
    roots = "|".join(map(re.escape, (layout.shell_root, re.sub(r"\{(\w+)\}", r"\1", layout.shell_root))))
    script = re.compile(rf"""(?:{roots})"?/([^\s"';&|<>()]+)""")
    for path, group in _groups(document):
        for index, hook in enumerate(group["hooks"]):
            for found in script.findall(hook.get("command", "")):
                yield (*path, "hooks", index, "command"), found


def _groups(document: Document) -> Iterator[tuple[KeyPath, dict[str, Any]]]:
    for event, groups in document.data.get("hooks", {}).items():
        if re.match("[A-Z]", event):
            yield from ((("hooks", event, index), group) for index, group in enumerate(groups))
