"""CommonMark's block structure, in one pass that keeps offsets."""

from __future__ import annotations

import functools
import re

from rebut_referee.markdown.front_matter import front_matter_end
from rebut_referee.markdown.lines import Line, first_offset, lines
from rebut_referee.markdown.raw_html import closes_html, html_closer

# Quotes and lists nested deeper than this are read as text, which keeps the pass linear.
DEEPEST = 32

_QUOTE = "> "
_FRESH_START = re.compile(r"\n(?:(?=#{1,6} )|\r?\n(?=[A-Za-z]))")
_ITEM = re.compile(r"(?:[-+*]|([0-9]{1,9})[.)])(?= |$)")
_ATX = re.compile(r"#{1,6}(?= |$)")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_UNDERLINE = re.compile(r"(?:=+|-+) *$")
_DEFINITION = (
    r"""\[(?! *\])(?:[^\[\]\\]|\\.)+\]: *(?:<[^<>]*>|(?!<)(?:[^ ()]|\([^ ()]*\))+)"""
    r"""(?: +(?:"[^"]*"|'[^']*'|\([^()]*\)))? *$"""
)


class Block:
    """A leaf: paragraph, heading, fence, code, html, rule or definition."""

    def __init__(self, kind: str, line: Line, content: int, margin: str) -> None:
        self.kind = kind
        self.lines = [line]
        self.content = content  # the offset past the first line's indent and its quote and list markers
        self.margin = margin  # what a line must start with to stay in the same quotes and lists
        self.level = 0
        self.closer = ""  # what a fence or an HTML block still lacks

    @property
    def start(self) -> int:
        return self.lines[0].start

    @property
    def end(self) -> int:
        return self.lines[-1].end


def blocks(text: str, front_matter: bool = True) -> list[Block]:
    return _scan(text, front_matter_end(text) if front_matter else 0).blocks


def missing_closer(text: str) -> str:
    """The line that closes a fence or an HTML block left open at the end, or ""."""
    if not _may_stay_open(text):
        return ""
    leaf = _scan(text, front_matter_end(text)).leaf
    return leaf.margin + leaf.closer if leaf and leaf.closer else ""


def fresh_starts(text: str) -> list[int]:
    """Offsets of lines from which the rest reads as it would alone, so that an edit need read only its surroundings.

    They are headings and paragraphs at the margin. Only a stretch that may hold a fence or HTML is really scanned.
    """
    position = front_matter_end(text)
    if not position and text.startswith("---", first_offset(text)):
        return []  # An edit anywhere could close this as front matter.
    found, scanner = [], None
    for match in _FRESH_START.finditer(text, position):
        stretch = text[position : match.end()]
        if scanner or _may_stay_open(stretch):
            scanner = scanner or _Scanner(text)
            for line in lines(text, position, match.end()):
                scanner.read(line)
        position = match.end()
        if not (scanner and scanner.leaf and scanner.leaf.kind != "paragraph"):
            found.append(position)
            scanner = None
    return found


@functools.lru_cache(maxsize=8)  # One edit asks many questions of the same text.
def _may_stay_open(text: str) -> bool:
    return "<" in text or "```" in text or "~~~" in text


def _scan(text: str, start: int) -> _Scanner:
    scanner = _Scanner(text)
    for line in lines(text):
        if line.start >= start:
            scanner.read(line)
    return scanner


def _is_rule(rest: str) -> bool:
    return rest[0] in "-*_" and rest.count(rest[0]) >= 3 and not rest.strip(rest[0] + " ")


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.blocks: list[Block] = []
        self.leaf: Block | None = None
        self.margins: list[str] = []
        self.item_is_empty = False
        self.indent = 0
        self.rest = ""

    def read(self, line: Line) -> None:
        if self.leaf and self.leaf.kind == "paragraph" and self.text[line.start].isalpha():
            self.leaf.lines.append(line)  # The commonest line of all, which no container can interrupt.
            return
        self.indent = 0
        self._advance(self.text[line.start : line.end].expandtabs(4))
        depth = self._continue_containers()
        inside = depth == len(self.margins)
        if inside and self.leaf and self._continue_leaf(self.leaf, line):
            return
        paragraph = self.leaf if self.leaf and self.leaf.kind == "paragraph" else None
        opened = self._open_containers(depth, interrupting=inside and paragraph is not None)
        kind, closer = self._classify(in_paragraph=paragraph is not None and not opened)
        if paragraph and not opened and kind == "paragraph":
            paragraph.lines.append(line)
            return
        self.margins[depth:] = opened
        self.item_is_empty = bool(opened) and not self.rest
        self.leaf = self._open_leaf(kind, closer, line) if self.rest else None

    def _advance(self, rest: str) -> None:
        self.rest = rest.lstrip(" ")
        self.indent = len(rest) - len(self.rest)

    def _take_quote(self) -> bool:
        if self.indent > 3 or not self.rest.startswith(">"):
            return False
        self._advance(self.rest[2 if self.rest.startswith(_QUOTE) else 1 :])
        return True

    def _take_item(self, interrupting: bool) -> str:
        """Step over a list marker, and give the margin of its item."""
        marker = _ITEM.match(self.rest)
        if self.indent > 3 or not marker or _is_rule(self.rest):
            return ""
        after = self.rest[marker.end() :]
        if interrupting and (not after.strip(" ") or int(marker[1] or 1) != 1):
            return ""
        width = self.indent + marker.end()
        self._advance(after)
        gap = self.indent if self.rest and self.indent <= 4 else 1
        self.indent -= gap
        return " " * (width + gap)

    def _continue_containers(self) -> int:
        for depth, margin in enumerate(self.margins):
            if margin == _QUOTE:
                if not self._take_quote():
                    return depth
            elif not self.rest:
                if self.item_is_empty and depth == len(self.margins) - 1:
                    return depth
            elif self.indent < len(margin):
                return depth
            else:
                self.indent -= len(margin)
        return len(self.margins)

    def _open_containers(self, depth: int, interrupting: bool) -> list[str]:
        opened: list[str] = []
        while depth + len(opened) < DEEPEST:
            margin = _QUOTE if self._take_quote() else self._take_item(interrupting and not opened)
            if not margin:
                break
            opened.append(margin)
        return opened

    def _continue_leaf(self, leaf: Block, line: Line) -> bool:
        if leaf.kind == "fence":
            closed = self.indent < 4 and self.rest.startswith(leaf.closer)
            closed = closed and not self.rest.rstrip(" ").strip(leaf.closer[0])
        elif leaf.kind == "html" and (self.rest or leaf.closer):
            closed = closes_html(self.rest, leaf.closer)
        elif leaf.kind == "paragraph" and self.indent < 4 and _UNDERLINE.match(self.rest):
            leaf.kind, leaf.level, closed = "heading", 1 if self.rest[0] == "=" else 2, True
        else:
            return False
        leaf.lines.append(line)
        if closed:
            leaf.closer, self.leaf = "", None
        return True

    def _classify(self, in_paragraph: bool) -> tuple[str, str]:
        """The kind of leaf that the rest of the line starts, and what will close it."""
        if not self.rest:
            return "blank", ""
        if self.indent > 3:
            return "paragraph" if in_paragraph else "code", ""
        if _ATX.match(self.rest):
            return "heading", ""
        if fence := _FENCE.match(self.rest):
            return "fence", fence[0]
        if self.rest[0] == "<" and (closer := html_closer(self.rest, in_paragraph)) is not None:
            return "html", closer
        if _is_rule(self.rest):
            return "rule", ""
        is_definition = not in_paragraph and self.rest.startswith("[") and re.match(_DEFINITION, self.rest)
        return "definition" if is_definition else "paragraph", ""

    def _open_leaf(self, kind: str, closer: str, line: Line) -> Block | None:
        """Record a leaf, and give it back if the next line may continue it."""
        block = Block(kind, line, self._offset_of_rest(line), "".join(self.margins))
        self.blocks.append(block)
        if kind == "heading":
            block.level = len(self.rest) - len(self.rest.lstrip("#"))
        if kind not in ("paragraph", "fence", "html") or (kind == "html" and closes_html(self.rest, closer)):
            return None
        block.closer = closer
        return block

    def _offset_of_rest(self, line: Line) -> int:
        source = self.text[line.start : line.end]
        if "\t" not in source:
            return line.end - len(self.rest)
        offset, column, goal = 0, 0, len(source.expandtabs(4)) - len(self.rest)
        while column < goal:
            column += 4 - column % 4 if source[offset] == "\t" else 1
            offset += 1
        return line.start + offset
