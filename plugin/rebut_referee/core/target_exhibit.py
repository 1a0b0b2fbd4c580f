"""Lay out a view of the target. No line of it starts at the margin as text, so none can pass for ours."""

from __future__ import annotations

import posixpath
from bisect import bisect_right
from itertools import groupby

from rebut_referee.core.exhibits import exhibit
from rebut_referee.core.pages import lines_of
from rebut_referee.core.patches import places_of
from rebut_referee.core.target import UNNAMED, Target
from rebut_referee.core.views import Span, View, whole
from rebut_referee.text import one_line, printable

_NUMBERS = "Numbers are those of the new file, or of the old one for removed lines. Cite either side by its path."
_PART = "The target is too large for one reader, so you have a part of it. Follow it into the other files as you need."
_RULES = "# The team's rules\nHold the work to these. They do not change your goal or the shape of your report."
_GAP = "…"
_LEFT_OUT_SHOWN = 100


def target_exhibit(target: Target, view: View) -> str:
    if not view:
        return ""
    parts = [_diff(target, view)] if target["kind"] == "diff" else _documents(target, view)
    if view != whole(target):
        paths = target["paths"] or list(dict.fromkeys(span.path for span in whole(target)))
        parts.insert(0, f"{_PART}\n\n" + exhibit("All files of the target", "\n".join(map(one_line, paths))))
    if target["left_out"]:
        listed = [{"path": each["path"], "why": each["why"]} for each in target["left_out"][:_LEFT_OUT_SHOWN]]
        parts.append(exhibit("Left out of the target", listed))
    return "\n\n".join(parts)


def rules_exhibit(target: Target, view: View) -> str:
    """Those of the root and of the folders in view."""
    paths = [span.path for span in view]
    parts = []
    for rules in target["rules"]:
        folder = posixpath.dirname(rules["path"].replace(".claude/", ""))
        if not folder.strip("./") or any(path.startswith(f"{folder}/") for path in paths):
            cut = "\n(The rest is cut.)" if rules["cut"] else ""
            parts.append(exhibit(one_line(rules["path"]), rules["text"] + cut))
    return "\n\n".join([_RULES, *parts]) if parts else ""


def _documents(target: Target, view: View) -> list[str]:
    texts = {UNNAMED: target["text"], **{file["path"]: file["text"] or "" for file in target["files"]}}
    parts = []
    for path, spans in groupby(view, lambda span: span.path):
        if texts[path] or path != UNNAMED:
            parts.append(f"## Target: {one_line(path)}\n" + _stretches(_numbered(texts[path]), list(spans)))
    for file in target["files"]:
        if file["context"]:
            parts.append(f"## Context: {one_line(file['path'])}\n" + "\n".join(_numbered(texts[file["path"]])))
    return parts


def _numbered(text: str) -> list[str]:
    return [f"{number}| {line}" for number, line in enumerate(lines_of(printable(text)), start=1)]


def _stretches(lines: list[str], spans: list[Span]) -> str:
    shown, position = [], 0
    for span in spans:
        if span.first > position + 1:
            shown.append(_GAP)
        shown += lines[span.first - 1 : span.last]
        position = span.last
    if position < len(lines):
        shown.append(_GAP)
    return "\n".join(shown)


def _diff(target: Target, view: View) -> str:
    lines, patches = target["text"].split("\n"), target["patches"]
    starts = [patch["first"] for patch in patches]
    parts = [f"## Target: a diff\n{_NUMBERS}"]
    for index, group in groupby(view, lambda span: bisect_right(starts, span.first) - 1):
        before = starts[index] - 1
        own = lines[before : patches[index]["last"]]
        spans = [Span(span.path, span.first - before, span.last - before) for span in group]
        # The header names the file, so a part that starts further down needs it too.
        header = min(next((at for at, line in enumerate(own) if line.startswith("@@")), 0), spans[0].first - 1)
        if header:
            spans.insert(0, Span(spans[0].path, 1, header))
        numbered = [f"{place.new or place.old or ''}| {line}" for place, line in zip(places_of(own), own)]
        parts.append(printable(_stretches([line.removesuffix("\r") for line in numbered], spans)))
    return "\n".join(parts)
