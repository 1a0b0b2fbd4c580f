"""The seven kinds of HTML block in CommonMark: what opens each and what closes it."""

from __future__ import annotations

import re

_BLOCK_NAMES = (
    "address|article|aside|base|basefont|blockquote|body|caption|center|col|colgroup|dd|details|dialog|dir|div|dl|dt|"
    "fieldset|figcaption|figure|footer|form|frame|frameset|h[1-6]|head|header|hr|html|iframe|legend|li|link|main|menu|"
    "menuitem|nav|noframes|ol|optgroup|option|p|param|search|section|summary|table|tbody|td|tfoot|th|thead|title|tr|"
    "track|ul"
)
_VERBATIM_NAMES = "script|pre|style|textarea"
_ATTRIBUTE = r""" +[a-z_:][\w:.-]*(?: *= *(?:[^"'=<>` ]+|'[^']*'|"[^"]*"))?"""
_LONE_TAG = rf"(?ai)(?:<[a-z][a-z0-9-]*(?:{_ATTRIBUTE})* */?>|</[a-z][a-z0-9-]* *>) *$"
_DELIMITERS = {"<!--": "-->", "<?": "?>", "<![CDATA[": "]]>"}


def html_closer(line: str, in_paragraph: bool) -> str | None:
    """What closes the HTML block that this line opens: "" for a blank line, None if it opens none."""
    for opener, closer in _DELIMITERS.items():
        if line.startswith(opener):
            return closer
    if verbatim := re.match(rf"(?ai)<({_VERBATIM_NAMES})(?:[\s>]|$)", line):
        return f"</{verbatim[1]}>"
    if re.match("<![A-Za-z]", line):
        return ">"
    if re.match(rf"(?ai)</?(?:{_BLOCK_NAMES})(?:\s|/?>|$)", line):
        return ""
    return "" if not in_paragraph and re.match(_LONE_TAG, line) else None


def closes_html(line: str, closer: str) -> bool:
    if closer.startswith("</"):
        return bool(re.search(f"(?ai)</(?:{_VERBATIM_NAMES})>", line))
    return bool(closer) and closer in line
