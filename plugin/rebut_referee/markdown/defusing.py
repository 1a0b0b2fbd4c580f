"""Taking the power out of new HTML and images, which can hide text or load something, while they stay readable."""

from __future__ import annotations

import re

from rebut_referee.markdown.blocks import blocks
from rebut_referee.markdown.lines import splice
from rebut_referee.markdown.marks import Allowance, Rewording, block_mark, marks, span_mark
from rebut_referee.markdown.spans import spans

_OPENER = r"(?m)^([ \t>*+0-9.)-]*)(#{1,6}(?=\s|$)|~~~+|```+(?=[^`\n]*$)|\[(?=[^\[\]\n]*\]:))"
_UNDERLINE = r"(?m)^([ \t>]*)(?==+[ \t]*$|-+[ \t]*$)"
_TABLE_RULE = r"\n(?=[^\n]*-)[ \t>|:-]+(?:\n|$)"


def without_new_html(text: str, old: str, rewording: Rewording) -> str:
    """Escape the HTML and images that `old` lacks. That can change how later lines read, so callers check it."""
    allowance = Allowance(marks(old), marks(text), rewording)
    edits = []
    for block in blocks(text, front_matter=False):
        source, mark = text[block.content : block.end], block_mark(text, block)
        if block.kind in ("paragraph", "heading"):
            edits.append((block.content, block.end, _prose(source, allowance)))
        elif mark and block.kind == "html" and (block.closer or not allowance.take(mark)):
            source = re.sub(_OPENER, lambda match: match[1] + _escaped(match[2]), source)
            edits.append((block.content, block.end, _prose(re.sub(_UNDERLINE, r"\1\\", source), allowance)))
    return splice(text, edits)


def _prose(source: str, allowance: Allowance) -> str:
    if "|" in source and re.search(_TABLE_RULE, source):
        return "\n".join(_line_or_paragraph(row, allowance, in_table=True) for row in source.split("\n"))
    return _line_or_paragraph(source, allowance, in_table=False)


def _line_or_paragraph(source: str, allowance: Allowance, in_table: bool) -> str:
    edits = []
    for span in spans(source):
        written = source[span.start : span.end]
        if span.kind == "code":
            # A table splits its cells before it looks for code spans.
            edits.append((span.start, span.end, re.sub(r"(?<!\\)\|", r"\\|", written) if in_table else written))
        elif span.kind in ("backticks", "destination") or not allowance.take(span_mark(source, span)):
            edits.append((span.start, span.end, _escaped(written)))
    return splice(source, edits)


def _escaped(markup: str) -> str:
    return re.sub(r"^[#~(]|[\\`<\[]", r"\\\g<0>", markup)
