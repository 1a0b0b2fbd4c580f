"""YAML as people write it in settings files, since the standard library reads none.

Every scalar is read as text. Explicit keys (`? `) are refused, tags are ignored, and `<<` is a key like any other.
"""

from __future__ import annotations

import contextlib
import json
import re
from typing import Union

Value = Union[str, list["Value"], dict[str, "Value"], None]

_DEEPEST = 100
_GAP = r"(?:[ \t\n]+|(?<![^ \t\n])#[^\n]*)*"
_LINE_REST = r"[ \t]*(?:(?<![^ \t\n])#[^\n]*)?(?=\n)"
_QUOTED = r""""(?:[^"\\]|\\[\n\t "/\\0LNPU_abefnrtuvx])*"|'(?:[^']|'')*'"""
_OPENS_PLAIN = r"""(?![-?:]\s)[^\s,\[\]{}#&*!|>'"%@`]"""
_PLAIN_REST = r"(?:[ \t]*(?:[^\s:#]|:(?=\S))|#)*"
_PLAIN_IN_FLOW = _OPENS_PLAIN + r"(?:\s*(?:[^\s:#,\[\]{}]|:(?![\s,\[\]{}]))|#)*"
_KEY = rf"({_QUOTED}|{_OPENS_PLAIN}{_PLAIN_REST})[ \t]*:(?=\s)"
_DOCUMENT_MARK = r"(?<![^\n])(?:---|\.\.\.)(?=\s)"


class YamlError(ValueError):
    """Its text names the line."""


def documents(text: str) -> list[Value]:
    return _Reader(text).documents()


def mapping(text: str) -> dict[str, Value]:
    """The first document's keys, or none if it is no mapping."""
    return as_mapping(next(iter(documents(text)), None))


def as_mapping(value: Value) -> dict[str, Value]:
    return value if isinstance(value, dict) else {}


def _unquoted(source: str) -> str:
    text = re.sub(r"[ \t]*\n[ \t\n]*", " ", re.sub(r"\\\n[ \t]*", "", source))
    if text[0] == "'":
        return text[1:-1].replace("''", "'")
    if text[0] != '"':
        return text
    with contextlib.suppress(ValueError):  # YAML has escapes that JSON lacks.
        return str(json.loads(text, strict=False))
    return text[1:-1]


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n") + "\n"
        self.position = 0
        self.depth = 0
        self.anchors: dict[str, Value] = {}

    def documents(self) -> list[Value]:
        found = []
        while self._next_column() >= 0 or self.position < len(self.text):
            if self._take(_DOCUMENT_MARK) or self._take(r"%[^\n]*"):
                continue
            found.append(self._node(-1))
            if self._next_column() >= 0:
                raise self._error("this line does not fit the indentation above it")
        return found

    def _node(self, parent: int) -> Value:
        """Whatever comes next, if it is indented under the parent's column."""
        column = self._next_column()
        if column <= parent:
            return None
        self._descend()
        value: Value
        if self._sees(r"-\s"):
            value = self._sequence(column)
        elif self._sees(_KEY):
            value = self._mapping(column)
        else:
            value = self._value(parent)
        self.depth -= 1
        return value

    def _sequence(self, column: int) -> list[Value]:
        entries = []
        while self._next_column() == column and self._take(r"-(?=\s)"):
            entries.append(self._node(column))
        return entries

    def _mapping(self, column: int) -> dict[str, Value]:
        entries: dict[str, Value] = {}
        while self._next_column() == column:
            key = _unquoted(self._expect(_KEY, "a key and a colon")[1])
            if key in entries:
                raise self._error("this key stands twice")
            entries[key] = self._value(column, after_key=True)
        return entries

    def _value(self, parent: int, after_key: bool = False) -> Value:
        anchor = self._properties()
        value: Value
        if self._take(_LINE_REST):
            # A key's list need not be indented.
            is_list = after_key and self._next_column() == parent and self._sees(r"-\s")
            value = self._sequence(parent) if is_list else self._node(parent)
        elif self._take(r"[|>][-+0-9]*" + _LINE_REST):
            value = self._block_scalar(parent)
        else:
            value = self._flow() if self._sees(r"""["'\[{*]""") else self._plain(parent)
            self._expect(_LINE_REST, "the end of the line, or quotes around the value")
        self.anchors[anchor] = value
        return value

    def _block_scalar(self, parent: int) -> str:
        first = self._sees(r"\n(?: *\n)*( *)")
        indent = max(len(first[1]) if first else 0, parent + 1)
        lines = self._expect(rf"(?:\n(?: {{{indent}}}[^\n]*| *(?=\n)))*", "text")
        return "\n".join(line[indent:] for line in lines[0].split("\n")).strip("\n")

    def _plain(self, parent: int) -> str | None:
        more_lines = rf"(?:[ \t]*\n(?:[ \t]*\n)*(?!{_DOCUMENT_MARK}) {{{parent + 1},}}[^\s#]{_PLAIN_REST})*"
        source = self._expect(_OPENS_PLAIN + _PLAIN_REST + more_lines, "a value")[0]
        return None if source in ("null", "~") else _unquoted(source)

    def _flow(self) -> Value:
        self._descend()
        self._take(_GAP)
        anchor = self._properties()
        value: Value
        if alias := self._take(r"\*([^\s,\[\]{}]+)"):
            if alias[1] not in self.anchors:
                raise self._error("no anchor has this name")
            value = self.anchors[alias[1]]
        elif self._take(r"\["):
            value = [key if inner is None else {str(key): inner} for key, inner in self._flow_entries("]")]
        elif self._take(r"\{"):
            value = {str(key): inner for key, inner in self._flow_entries("}")}
        else:
            value = _unquoted(self._expect(f"{_QUOTED}|{_PLAIN_IN_FLOW}", "a value, with its quotes closed")[0])
        self.anchors[anchor] = value
        self.depth -= 1
        return value

    def _flow_entries(self, closer: str) -> list[tuple[Value, Value]]:
        entries = []
        while not self._punctuation(re.escape(closer)):
            key = self._flow()
            has_value = self._punctuation(":") and not self._punctuation(r"(?=[,\]}])")
            entries.append((key, self._flow() if has_value else None))
            if not self._punctuation(rf",|(?={re.escape(closer)})"):
                raise self._error(f"expected a comma or {closer}")
        return entries

    def _properties(self) -> str:
        """Step over a tag and an anchor, and give the anchor's name."""
        found = self._expect(r"[ \t]*(?:!\S*[ \t]*)?(?:&([^\s,\[\]{}]+)[ \t]*)?(?:!\S*[ \t]*)?", "a value")
        return found[1] or ""

    def _next_column(self) -> int:
        """Step to the next word. Its column is -1 at the end of a document."""
        self._take(_GAP)
        if self.position == len(self.text) or self._sees(_DOCUMENT_MARK):
            return -1
        start = self.text.rfind("\n", 0, self.position) + 1
        if self.text[start : self.position].lstrip(" ").startswith("\t"):
            raise self._error("a tab cannot indent")
        return self.position - start

    def _descend(self) -> None:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise self._error(f"this is nested more than {_DEEPEST} deep")

    def _punctuation(self, pattern: str) -> bool:
        self._take(_GAP)
        return bool(self._take(pattern))

    def _sees(self, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern, re.ASCII).match(self.text, self.position)

    def _take(self, pattern: str) -> re.Match[str] | None:
        if found := self._sees(pattern):
            self.position = found.end()
        return found

    def _expect(self, pattern: str, wanted: str) -> re.Match[str]:
        if found := self._take(pattern):
            return found
        raise self._error(f"expected {wanted}")

    def _error(self, problem: str) -> YamlError:
        line = self.text.count("\n", 0, min(self.position, len(self.text) - 1)) + 1
        return YamlError(f"line {line}: {problem}")
