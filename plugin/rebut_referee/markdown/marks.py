"""The structure of a document that an edit must answer for."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from rebut_referee.markdown.blocks import Block, blocks
from rebut_referee.markdown.spans import Span, spans

_RAW_TAG = r"<!--|</?[A-Za-z][^<>]*>?"
Rewording = Literal["none", "visible", "all"]
"""Which marks may change their words. A comment hides its own."""


class Mark(NamedTuple):
    kind: str  # rewording a mark keeps its kind
    source: str
    start: int
    end: int


def is_harmless(kind: str) -> bool:
    """Whether a seat may add marks of this kind, which hide nothing, load nothing and swallow no later text."""
    return kind in ("fence", "definition") or kind.startswith(("heading ", "nested heading "))


def marks(text: str, front_matter: bool = False) -> list[Mark]:
    return [mark for block in blocks(text, front_matter) for mark in _marks_in(text, block)]


def block_mark(text: str, block: Block) -> Mark | None:
    if block.kind not in ("heading", "fence", "html", "definition"):
        return None
    source = "\n".join(text[max(line.start, block.content) : line.end].strip() for line in block.lines)
    kind = "comment" if source.startswith("<!--") and block.kind == "html" else block.kind
    if kind == "comment":
        source = " ".join(source.split())
    if kind == "heading":
        kind = f"{'nested ' if block.margin else ''}heading {block.level}"
    return Mark(f"unclosed {kind}" if block.closer else kind, source, block.start, block.end)


def span_mark(text: str, span: Span, offset: int = 0) -> Mark:
    source = text[span.start : span.end]
    kind = "inline comment" if span.kind == "comment" else source
    if span.kind == "image" and "](" in source:
        kind = "image " + source.partition("](")[2]
    return Mark(kind, source, offset + span.start, offset + span.end)


def _marks_in(text: str, block: Block) -> Iterator[Mark]:
    mark = block_mark(text, block)
    if mark:
        yield mark
    source = text[block.content : block.end]
    if "<" not in source and "![" not in source:
        return
    if block.kind in ("paragraph", "heading"):
        live = (span for span in spans(source) if span.kind in ("comment", "opener", "tag", "image"))
        yield from (span_mark(source, span, block.content) for span in live)
    elif mark and block.kind == "html":
        # What follows a comment on its last line is raw HTML too.
        start = source.find("-->") if source.startswith("<!--") else 0
        for tag in re.compile(_RAW_TAG).finditer(source, start if start >= 0 else len(source)):
            yield span_mark(source, Span("tag", *tag.span()), block.content)


class Allowance:
    """The marks of an old text. A new text may use each once: as it was or, if allowed, reworded."""

    def __init__(self, old: list[Mark], new: list[Mark], rewording: Rewording) -> None:
        self.exact = Counter((mark.kind, mark.source) for mark in old)
        gone = self.exact - Counter((mark.kind, mark.source) for mark in new)
        self.reworded = Counter(kind for kind, _ in gone.elements() if _may_reword(kind, rewording))

    def take(self, mark: Mark) -> bool:
        if self.exact[mark.kind, mark.source] > 0:
            self.exact[mark.kind, mark.source] -= 1
            return True
        self.reworded[mark.kind] -= 1
        return self.reworded[mark.kind] >= 0


def _may_reword(kind: str, rewording: Rewording) -> bool:
    return rewording == "all" or (rewording == "visible" and kind not in ("comment", "inline comment"))
