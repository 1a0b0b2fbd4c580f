"""A target file by file, to compare it with itself at another time."""

from __future__ import annotations

from typing import NamedTuple

from rebut_referee.core.chance import token
from rebut_referee.core.target import Target
from rebut_referee.core.views import whole


class Text(NamedTuple):
    now: str
    old: str | None = None
    """The other side, in a diff."""


def texts_of(target: Target) -> dict[str, Text]:
    """By the paths that its views use."""
    files = {file["path"]: file for file in target["files"]}
    texts = {}
    for span in whole(target):
        file = files.get(span.path)
        texts[span.path] = Text(file["text"] or "", file.get("old")) if file else Text(target["text"])
    return texts


def marks_of(target: Target, edits: dict[str, str | None] | None = None) -> list[str]:
    """Short names for the target's state, with these edits made. Two states that share one are the same."""
    texts = {path: text.now for path, text in texts_of(target).items()}
    changed = {path: text or "" for path, text in (edits or {}).items() if path in texts}
    marks = [token(sorted({**texts, **changed}.items()), size=12)]
    source = target["source"]
    is_a_commit = source and (
        source["of"] in ("revisions", "pull") or (source["of"] == "checkout" and not target["dirty"])
    )
    if is_a_commit and target["head"] and not changed:
        marks.append(target["head"])
    return marks
