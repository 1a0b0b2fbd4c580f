"""Break new lines of prose where the author breaks theirs. Only white space between words changes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from rebut_referee.markdown.blocks import Block, blocks
from rebut_referee.markdown.lines import BOM, LINE_END, Edit, Line, line_ending, splice
from rebut_referee.markdown.tasks import boxes

_SAMPLE_CHARACTERS = 20_000
_WIDTHS = range(60, 133)
_LONGEST_WORD = 10
_NOT_PROSE = r"(?m)^[ \t>]*(?:[-:| \t]*\|[-:| \t]*\r?$|\||\[[^\[\]]*\]:|\$\$|:::|\{[%{]|import |export )"
_WORD = r"(?:`[^`]{1,80}`|<[^<>]{1,200}>|\]\([^()]{1,200}\)|[^ ])+"
# Anything else might open a list, a quote, a heading or a fence.
_MAY_START_A_LINE = r"""[^\W\d_]|[("'“‘—$]|`(?!``)|\*\*?[\w`]|\[[\w`]{2}|\d+(?![\d.)])|\d+\.\d"""


def wrap_width(text: str) -> int | None:
    """The column at which the author breaks lines in mid-sentence, if they do."""
    sample = text[:_SAMPLE_CHARACTERS]
    if not any(_may_be_broken(line.removesuffix(" ")) for line in LINE_END.split(sample.removeprefix(BOM))):
        return None  # Which spares reading its blocks.
    lengths, broken = [], []
    for block in _prose(sample):
        for line in block.lines:
            source = sample[line.start : line.end].removesuffix(" ")
            if "://" not in source:
                lengths.append(len(source))
            if line != block.lines[-1] and _may_be_broken(source):
                broken.append(len(source))
    fitting = [length for length in lengths if length <= max(broken, default=0) + _LONGEST_WORD]
    if len(broken) <= len(lengths) - len(fitting):
        return None
    return max(fitting + broken)


def _may_be_broken(line: str) -> bool:
    return len(line) in _WIDTHS and not re.search(r"[.:!?\\]\W*$| $", line)


def wrapped(text: str, width: int | None, old: str = "") -> str:
    """A new part of a document, wrapped but for the lines that stand in `old`."""
    known = set(old.splitlines())
    return splice(text, line_breaks(text, width, lambda line: text[line.start : line.end] not in known))


def line_breaks(text: str, width: int | None, is_new: Callable[[Line], bool]) -> list[Edit]:
    if width is None:
        return []
    ending = line_ending(text)
    return [edit for block in _prose(text) for edit in _reflow(text, block, width, is_new, ending)]


def _prose(text: str) -> Iterator[Block]:
    for block in blocks(text):
        if block.kind == "paragraph" and not re.search(_NOT_PROSE, text[block.content : block.end]):
            yield block


def _reflow(text: str, block: Block, width: int, is_new: Callable[[Line], bool], ending: str) -> Iterator[Edit]:
    """What spills from one new line runs on into the next. A task stays on its line, where other tools read it."""
    column, spilled_to = 0, None
    for line in block.lines:
        source = text[line.start : line.end]
        words = _words(text, max(block.content, line.end - len(source.lstrip(" \t>"))), line.end)
        if not words or not is_new(line) or boxes(source):
            spilled_to = None
            continue
        start, previous_end = words[0]
        # A line may be indented further than its block needs, as under "!!! note".
        margin = max(block.margin, source[: len(source) - len(source.lstrip(" \t>"))], key=len)
        if spilled_to and column + 1 + previous_end - start <= width:
            yield spilled_to, start, " "
            column += 1 + previous_end - start
        else:
            column, spilled_to = previous_end - line.start, None
        for start, end in words[1:]:
            column += end - previous_end
            if column > width:
                yield previous_end, start, ending + margin
                column, spilled_to = len(margin) + end - start, line.end
            previous_end = end
        spilled_to = line.end if spilled_to and not source.endswith((" ", "\\")) else None


def _words(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The stretches between the places where a line may be broken."""
    found: list[tuple[int, int]] = []
    for word in re.compile(_WORD).finditer(text, start, end):
        if found and (text[found[-1][1] - 1] == "\\" or not re.match(_MAY_START_A_LINE, word[0])):
            found[-1] = found[-1][0], word.end()
        else:
            found.append(word.span())
    return found
