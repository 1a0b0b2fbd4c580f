"""Untrusted text, made safe to put in a Markdown document."""

from __future__ import annotations

import re

from rebut_referee.markdown.blocks import blocks, missing_closer
from rebut_referee.markdown.defusing import without_new_html
from rebut_referee.markdown.lines import splice, with_ending
from rebut_referee.markdown.marks import Allowance, is_harmless, marks
from rebut_referee.markdown.spans import Backticks

_CONTROL = (
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069"
    r"\ud800-\udfff\ufeff\U000e0000-\U000e007f]"
)
_MERE_WORDS = re.compile(r"[A-Za-z][A-Za-z0-9 ,.:;?'()/-]*")
_BREAK = re.compile(r"[\t\n\v\f\r\x85\u2028\u2029]")
_ACTIVE = re.compile(
    r"""
      [`\[|]
    | \\(?=[!-/:-@\[-`{-~]|$)
    | <(?!=?[ ])
    | &(?=\#?\w+;)
    | (?<![ ])\* | \*(?![ ])
    | (?<=[^ ])~ | ~(?=~)
    | (?P<word>(?<=[^\W_])_+(?=[^\W_])) | _+
    """,
    re.VERBOSE,
)
_LIVE_IN_MDX = r"(?s)\\.|(`+)(?!`).{1,2000}?(?<!`)\1(?!`)|(?P<live>[{<])"
_LINE_OPENER = re.compile(r"[0-9]{1,9}(?=[.)](?: |$))|(?=>|(?:#{1,6}|[-+])(?: |$)|[-=:][-=: ]*$)")


def inline(text: str) -> str:
    """One line that reads as the given text at a line's start, in a list item, a heading or a table cell."""
    if _MERE_WORDS.fullmatch(text):
        return text.rstrip()
    line = show_controls(" ".join(filter(None, (part.strip() for part in _BREAK.split(text)))))
    line = _escape_around_code(line)
    if opener := _LINE_OPENER.match(line):
        line = f"{opener[0]}\\{line[opener.end() :]}"
    unclosed = line.rstrip("#")
    return f"{unclosed}\\{line[len(unclosed) :]}" if unclosed.endswith(" ") else line


def block(text: str, old: str = "") -> str:
    """Markdown, with LF endings, that leaves nothing open and adds no HTML or image to those in `old`.

    It is safe after a blank line, outside any list.
    """
    old = with_ending(old, "\n")
    text = show_controls(with_ending(text, "\n"), except_in=old)
    for rewording in ("visible", "none"):
        written = without_new_html(text, old, rewording)
        if closer := missing_closer("\n" + written):
            written = written.removesuffix("\n") + "\n" + closer
        new = marks(written)
        allowance = Allowance(marks(old), new, rewording)
        if all(is_harmless(mark.kind) or allowance.take(mark) for mark in new):
            return written
    return plain_lines(text)


def for_mdx(markdown: str) -> str:
    """MDX reads a brace as code, and any "<" as a tag, wherever they stand outside a code span or a fence."""
    edits = []
    for leaf in blocks(markdown, front_matter=False):
        if leaf.kind in ("paragraph", "heading"):
            source = markdown[leaf.content : leaf.end]
            escaped = re.sub(_LIVE_IN_MDX, lambda match: f"\\{match[0]}" if match["live"] else match[0], source)
            edits.append((leaf.content, leaf.end, escaped))
    return splice(markdown, edits)


def plain_lines(text: str) -> str:
    """The last resort: every line as mere text."""
    return "\n".join(inline(line) for line in text.split("\n"))


def show_controls(text: str, except_in: str = "") -> str:
    """Spell out control and bidirectional characters, other than those that the user's own text holds."""
    if text.isascii() and text.replace("\n", "").isprintable():
        return text
    own = set(re.findall(_CONTROL, except_in))
    return re.sub(_CONTROL, lambda match: match[0] if match[0] in own else f"U+{ord(match[0]):04X}", text)


def _escape_around_code(line: str) -> str:
    backticks, pieces, position = Backticks(line), [], 0
    end_of_span = 0
    for run in re.finditer("`+", line):
        if run.start() >= end_of_span and (end := backticks.span_end(*run.span())):
            end_of_span = end
            # No spelling of "|" in a code span reads the same inside and outside a table.
            if "|" not in line[run.start() : end]:
                pieces += [_escape(line[position : run.start()]), line[run.start() : end]]
                position = end
    return "".join(pieces) + _escape(line[position:])


def _escape(text: str) -> str:
    return _ACTIVE.sub(lambda match: match["word"] or "".join(f"\\{character}" for character in match[0]), text)
