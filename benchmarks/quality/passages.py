"""Cut a review in free text into passages, by its Markdown alone, and take off what marks their severity.

The cut need not be exact: the judge sets aside a passage that claims nothing, and may credit one with several defects.
"""

import re
import textwrap
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

_NUMBER = re.compile(r"[#*\s]*(?:(?:issue|bug|problem|finding) #?)?[A-Z]?\d+[.):]\**\s", re.IGNORECASE)
_BOLD_LINE = re.compile(r"\*\*[^*\n]+\*\*:?")
_FIX = re.compile(r"\*\*(?:suggested )?fix\b", re.IGNORECASE)
_GRADE = r"(?:critical|blocker|blocking|high|serious|major|medium|moderate|low|minor|nit|P\d)(?: severity| priority)?"
_GRADINGS = re.compile(
    rf"[(\[]{_GRADE}(?:[/,–-][^)\]]{{0,30}})?[)\]]:?|^\W*{_GRADE}(?::| [—–-])"
    r"|\b(?:severity|priority): *\w+\.?|[🔴🟠🟡🟢]",
    re.IGNORECASE,
)
_LONGEST_CATEGORY = 4
_HEADING, _BOLD_LEAD, _ORDERED = "heading", "bold lead", "ordered_list"


class _Block(NamedTuple):
    kind: str
    text: str
    items: list[str]
    """The entries of a list, or the rows of a table."""


def passages(review: str) -> list[str]:
    blocks = _blocks(review)
    numbered = any(_NUMBER.match(block.text) for block in blocks if block.kind in (_HEADING, _BOLD_LEAD))
    found: list[str] = []
    opened_by = None
    for block in blocks:
        if _opens_a_finding(block, numbered, opened_by):
            found.append(block.text)
            opened_by = _HEADING if numbered else block.kind
        elif block.kind == _HEADING:
            opened_by = None
        elif not (numbered and opened_by == _HEADING) and _lists_findings(block, opened_by):
            found += block.items
            # Text that was not indented under its item cuts a list into lists of one.
            opened_by = _ORDERED if block.kind == _ORDERED and len(block.items) == 1 else None
        elif opened_by or (found and block.kind in ("fence", "code_block", "blockquote")):
            found[-1] += f"\n{block.text}"
        else:
            found += block.items or [block.text]
    return [text for text in map(_unmarked, found) if text]


def _opens_a_finding(block: _Block, numbered: bool, opened_by: str | None) -> bool:
    if block.kind not in (_HEADING, _BOLD_LEAD):
        return False
    if numbered:
        return bool(_NUMBER.match(block.text))
    if block.kind == _BOLD_LEAD:
        return opened_by != _HEADING
    if block.text.startswith("# "):
        return False
    return "`" in block.text or len(block.text.strip("#* ").split()) > _LONGEST_CATEGORY


def _lists_findings(block: _Block, opened_by: str | None) -> bool:
    """As against the steps or the parts of one finding."""
    if block.kind == _ORDERED and opened_by != _HEADING:
        return True
    texts = [item.split(maxsplit=1)[-1] for item in block.items]
    return bool(texts) and all(text.startswith("**") and not _FIX.match(text) for text in texts)


def _blocks(review: str) -> list[_Block]:
    lines = re.split(r"\r\n?|\n", review)

    def source(node: SyntaxTreeNode) -> str:
        first, last = node.map or (0, 0)
        return textwrap.dedent("\n".join(lines[first:last])).strip()

    blocks = []
    for node in SyntaxTreeNode(MarkdownIt().enable("table").parse(review)).children:
        kind, text, items = node.type, source(node), []
        if kind.endswith("_list"):
            items = [source(item) for item in node.children]
        elif kind == "table":
            items = [source(row) for body in node.children[1:] for row in body.children]
        elif kind == "paragraph" and not _FIX.match(text):
            if _BOLD_LINE.fullmatch(text):
                kind = _HEADING
            elif text.startswith("**"):
                kind = _BOLD_LEAD
        if kind != "hr":
            blocks.append(_Block(kind, text, items))
    return blocks


def _unmarked(passage: str) -> str:
    text = re.sub(r"^(?:#+|[-+*]) +", "", passage)
    if number := _NUMBER.match(text):
        text = text[number.end() :]
    # Outside code, where two stars mean something else.
    text = re.sub(r"(`+[^`]*`+)|\*\*", lambda found: found[1] or "", text)
    return _GRADINGS.sub("", text).strip()
