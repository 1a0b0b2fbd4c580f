"""Top-level scalar fields of YAML front matter."""

from __future__ import annotations

import json
import re

from rebut_referee.markdown.lines import Line, line_ending, lines, splice

_KEY = re.compile(r"""(?:"([^"]*)"|'([^']*)'|([^\s#:'"-][^:]*(?<![ \t])))[ \t]*:(?=[ \t]|$)""")
_QUOTED = re.compile(r""""(?:[^"\\]|\\[\s\S])*"|'(?:[^']|'')*'""")
_COMMENT = re.compile(r"(?<=[ \t])#")
_BLOCK_SCALAR = r"[|>][-+0-9]*\s"
_PLAIN = r"(?i)(?!(?:true|false|null|yes|no|on|off)$)[^\W\d][\w ./-]*(?<! )"


def front_matter_end(text: str) -> int:
    """The offset where the document proper starts."""
    found = _front_matter(text)
    return found[-1].next_start if found else 0


def get_field(text: str, key: str) -> str | None:
    span = _value_span(text, key)
    return _unquote(text[span[0] : span[1]]) if span else None


def set_field(text: str, key: str, value: str) -> str:
    if span := _value_span(text, key):
        start, end = span
        written = _quote(value, like=text[start:end])
        before = " " if text[start - 1] == ":" else ""
        after = " " if text.startswith("#", end) else ""
        return text if get_field(text, key) == value else splice(text, [(start, end, before + written + after)])
    if found := _front_matter(text):
        closing = found[-1].start
        return splice(text, [(closing, closing, f"{key}: {_quote(value, like='')}{line_ending(text)}")])
    return text


def _front_matter(text: str) -> list[Line]:
    """Its lines, with both delimiters. Two rules with prose between them are not front matter."""
    found: list[Line] = []
    has_key = has_comment = False
    for line in lines(text):
        source = text[line.start : line.end].rstrip(" \t")
        found.append(line)
        if line.number == 1:
            if source != "---":
                break
        elif source in ("---", "..."):
            return found if has_key or not has_comment else []
        elif source.lstrip().startswith("#"):
            has_comment = True
        elif source and not has_key:
            if not _KEY.match(source):
                break
            has_key = True
    return []


def _value_span(text: str, key: str) -> tuple[int, int] | None:
    """Of a repeated key the last counts, as in YAML loaders."""
    found = _front_matter(text)
    for index in range(len(found) - 2, 0, -1):
        name = _KEY.match(text, found[index].start, found[index].end)
        if name and (name[1] or name[2] or name[3]) == key:
            return _scalar_span(text, name.end(), found[index:-1])
    return None


def _scalar_span(text: str, after_colon: int, rest: list[Line]) -> tuple[int, int]:
    first = rest[0]
    start = first.end - len(text[after_colon : first.end].lstrip(" \t"))
    if quoted := _QUOTED.match(text, start, rest[-1].end):
        return quoted.span()
    end = _end_before_comment(text, start, first.end)
    for line in rest[1:]:
        source = text[line.start : line.end]
        if source.strip()[:1] in ("", "#"):
            continue
        if not source.startswith((" ", "\t", "- ")):
            break
        end = _end_before_comment(text, line.start, line.end)
    return start, end


def _end_before_comment(text: str, start: int, end: int) -> int:
    comment = _COMMENT.search(text, start, end)
    return start + len(text[start : comment.start() if comment else end].rstrip(" \t"))


def _unquote(source: str) -> str:
    if not _QUOTED.fullmatch(source):
        header = re.match(_BLOCK_SCALAR, source)
        value = source[header.end() if header else 0 :]
        return " ".join(filter(None, (value[line.start : line.end].strip() for line in lines(value))))
    if source[0] == "'":
        return source[1:-1].replace("''", "'")
    try:
        return str(json.loads(source))
    except ValueError:  # YAML has escapes that JSON lacks
        return source[1:-1]


def _quote(value: str, like: str) -> str:
    if like.startswith("'") and value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    if not like.startswith('"') and re.fullmatch(_PLAIN, value):
        return value
    return json.dumps(value, ensure_ascii=not value.isprintable())
