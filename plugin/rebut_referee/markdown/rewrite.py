"""Taking the power out of new structure while the text stays readable."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rebut_referee.markdown.blocks import Block, blocks
from rebut_referee.markdown.lines import Edit, splice
from rebut_referee.markdown.marks import Allowance, block_mark, marks, span_mark
from rebut_referee.markdown.outline import title_of
from rebut_referee.markdown.spans import spans
from rebut_referee.markdown.tasks import boxes, set_box, survivors

_OPENER = r"(?m)^([ \t>*+0-9.)-]*)(#{1,6}(?=\s|$)|~~~+|```+(?=[^`\n]*$)|\[(?=[^\[\]\n]*\]:))"
_UNDERLINE = r"(?m)^([ \t>]*)(?==+[ \t]*$|-+[ \t]*$)"
_FILLED_LINE = re.compile(r"\n[ \t>]*[^\s>]")
_TABLE_RULE = r"\n(?=[^\n]*-)[ \t>|:-]+(?:\n|$)"


def rewrite_structure(text: str, old: str, rewording: bool) -> str:
    """Neutralise the marks that `old` lacks. That can change how later lines read, so callers check the result."""
    allowance = Allowance(marks(old), marks(text), rewording)
    edits: list[Edit] = []
    previous = None
    for block in blocks(text, front_matter=False):
        edits += _edits(text, block, previous, allowance)
        previous = block
    return splice(text, edits)


def rewrite_boxes(text: str, old: str, rewording: bool) -> str:
    """Escape each task box that `old` lacks, and undo each new tick."""
    before, after = boxes(old), boxes(text)
    earlier = survivors(before, after)
    taken = set(earlier.values())
    spare = iter([task for task in before if rewording and task not in taken])
    edits = []
    for task in after:
        was = earlier.get(task) or next(spare, None)
        if not was:
            edits.append((task.box_start, task.box_start, "\\"))
        elif task.done and not was.done:
            edits.append(set_box(task, old[was.box_start : was.box_end]))
    return splice(text, edits)


def _edits(text: str, block: Block, previous: Block | None, allowance: Allowance) -> Iterator[Edit]:
    source = text[block.content : block.end]
    mark = block_mark(text, block)
    if block.kind == "paragraph":
        yield block.content, block.end, _prose(source, allowance)
    elif not mark:
        return
    elif not block.closer and allowance.take(mark):
        if block.kind == "heading":
            yield block.content, block.end, _prose(source, allowance)
    elif block.kind == "heading":
        yield block.start, block.end, _set_apart(text, block, previous, _bold_line(text, block, allowance))
    elif block.kind == "fence" and not block.closer:
        yield block.start, block.end, _set_apart(text, block, previous, _indented_code(text, block, previous))
    else:
        source = re.sub(_OPENER, lambda match: match[1] + _escaped(match[2]), source)
        yield block.content, block.end, _prose(re.sub(_UNDERLINE, r"\1\\", source), allowance)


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


def _bold_line(text: str, heading: Block, allowance: Allowance) -> str:
    title = " ".join(title_of(text, heading).replace("**", "").split())
    bold = f"**{title} **" if title.endswith("\\") else f"**{title}**"
    return text[heading.start : heading.content] + (_prose(bold, allowance) if title else "")


def _indented_code(text: str, fence: Block, previous: Block | None) -> str:
    prefix = text[fence.start : fence.content]
    width = len(prefix.expandtabs(4))
    code = [_past_margin(text[line.start : line.end], width, fence.margin) for line in fence.lines[1:-1]]
    margin = first = fence.margin
    if prefix.strip("> \t"):
        first = prefix.rstrip() + " "
    elif previous and previous.margin.startswith(margin):
        # Indented lines would continue the list above, so the code goes inside its last item.
        margin = first = margin + previous.margin[len(margin) :].partition(">")[0]
    return "\n".join(
        f"{margin if index else first}    {line}" if line.strip() else margin.rstrip()
        for index, line in enumerate(code)
    )


def _past_margin(line: str, width: int, margin: str) -> str:
    head = line[:width]
    return head.lstrip("> " if ">" in margin else " ") + line[width:]


def _set_apart(text: str, block: Block, previous: Block | None, written: str) -> str:
    """Add the blank lines that a heading or a fence does without, and its replacement needs."""
    blank = block.margin.rstrip()
    if previous and previous.lines[-1].next_start == block.start:
        written = f"{blank if '>' in previous.margin else ''}\n{written}"
    if _FILLED_LINE.match(text, block.end):
        written += f"\n{blank}"
    return written
