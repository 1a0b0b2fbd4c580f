"""Strict JSON as nodes. The standard library reads each scalar; the structure is walked here for its spans."""

import json
import re
from collections.abc import Iterator
from typing import Any

from rebut.sources.diagnostics import SourceError
from rebut.sources.nodes import Node, Reader
from rebut.sources.text import Source

SPACE = re.compile(r"[ \t\n]*")
DIGITS = re.compile(r"[-+.eE0-9]*")
DECODER = json.JSONDecoder()


def read_json(source: Source) -> tuple[Node, Any]:
    reader = JsonReader(source)
    root = reader.read()
    return root, reader.finish(root)


class JsonReader(Reader):
    _at = 0

    def read(self) -> Node:
        if not self._peek():
            raise self.source.error(0, "the file is empty", "an empty JSON object is {}")
        root = self._node(0)
        if self._peek():
            raise self._expected("the end of the file")
        return root

    def _node(self, depth: int) -> Node:
        first = self._peek()
        self.enter(self._at, depth)
        node = Node(self._at, self._at, None)
        if first == "[":
            node.value = [self._node(depth + 1) for _ in self._members("]")]
        elif first == "{":
            node.value = self._object(node, depth + 1)
        else:
            node.value = self._scalar()
        node.end = self._at
        return node

    def _object(self, node: Node, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        for _ in self._members("}"):
            if self._peek() != '"':
                raise self._expected("a key in double quotes")
            key = self._node(depth)
            if not self._take(":"):
                raise self._expected('":"')
            self.put(entries, node.keys, key, self._node(depth))
        return entries

    def _members(self, closer: str) -> Iterator[None]:
        """Stops before each member, and steps over the brackets and commas."""
        self._at += 1
        while not self._take(closer):
            yield
            if self._take(","):
                comma = self._at - 1
                if self._peek() == closer:
                    self.fault(Node(comma, comma + 1, None), "JSON allows no trailing comma", "delete it")
            elif self._peek() != closer:
                raise self._expected(f'"," or "{closer}"')

    def _scalar(self) -> Any:
        self.check_number(self._at, self._match(DIGITS))
        try:
            value, self._at = DECODER.raw_decode(self.source.text, self._at)
        except json.JSONDecodeError as error:
            if self._peek() != '"':
                raise self._expected("a value") from None
            if error.msg.startswith("Invalid \\"):
                raise self.source.error(error.pos, "invalid escape", "write a backslash as \\\\") from None
            hint = "close the quote; write a line break as \\n and a tab as \\t"
            raise self.source.error(error.pos, "the text is not closed, or holds a control character", hint) from None
        return value

    def _match(self, pattern: re.Pattern[str]) -> str:
        return match[0] if (match := pattern.match(self.source.text, self._at)) else ""

    def _peek(self) -> str:
        self._at += len(self._match(SPACE))
        return self.source.text[self._at : self._at + 1]

    def _take(self, char: str) -> bool:
        found = self._peek() == char
        self._at += found
        return found

    def _expected(self, what: str) -> SourceError:
        if self.source.text.startswith(("//", "/*", "#"), self._at):
            error = self.source.error(self._at, "JSON allows no comments", "delete it")
        else:
            error = self.source.error(self._at, f"expected {what}" + ("" if self._peek() else ", but the file ends"))
        return SourceError(self.faults + error.diagnostics)
