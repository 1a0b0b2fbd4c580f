"""YAML's events as nodes, with the meanings of YAML 1.2's core schema."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from rebut.sources import limits
from rebut.sources.diagnostics import quoted
from rebut.sources.nodes import Node, Reader
from rebut.sources.text import Source

WORDS = {
    **dict.fromkeys(["", "~", "null", "Null", "NULL"]),
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
}
NUMBER = re.compile(
    r"(?P<whole>[-+]?[0-9]+)|(?P<prefixed>0o[0-7]+|0x[0-9a-fA-F]+)"
    r"|(?P<special>[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))"
    r"|[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?"
)
MERGE = "<<"


class YamlReader(Reader):
    def __init__(self, source: Source, events: Iterator[Any]) -> None:
        super().__init__(source)
        self._events = events
        self._anchors: dict[str, Node] = {}
        self._merged = 0

    def read(self) -> Node:
        root = None
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                if root:
                    start, _ = _span(event)
                    raise self.source.error(start, "a second YAML document starts here", "keep one document in a file")
                root = self._node(next(self._events), 0)
        return root or Node(0, 0, None)

    def _node(self, event: Any, depth: int, *, is_key: bool = False) -> Node:
        node = Node(*_span(event), None)
        self.enter(node.start, depth)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event.anchor or "", node)
        if event.tag:
            self.fault(node, "YAML tags are not supported", 'put text that starts with "!" in quotes')
        if isinstance(event, yaml.ScalarEvent):
            node.value = event.value if event.style or is_key else self._plain(event.value, node.start)
        elif isinstance(event, yaml.SequenceStartEvent):
            node.value = [self._node(item, depth + 1) for item in self._until_end(node)]
        else:
            node.value = self._mapping(node, depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _until_end(self, node: Node) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event
        _, node.end = _span(event)

    def _mapping(self, node: Node, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        for event in self._until_end(node):
            key = self._node(event, depth, is_key=True)
            self.put(entries, node.keys, key, self._node(next(self._events), depth))
        if MERGE in entries and self.source.text.startswith(MERGE, node.keys[MERGE].start):
            del node.keys[MERGE]
            merged = entries.pop(MERGE)
            for base in merged.value if isinstance(merged.value, list) else [merged]:
                entries = self._merge(base, entries, node)
        return entries

    def _merge(self, base: Node, entries: dict[str, Node], node: Node) -> dict[str, Node]:
        if not isinstance(base.value, dict):
            self.fault(base, f'"{MERGE}" can only merge mappings')
            return entries
        self._merged += len(base.value) + len(entries)
        if self._merged > limits.VALUES:
            raise self.source.error(base.start, f"merges repeat this past the limit of {limits.VALUES:,} values")
        node.keys = base.keys | node.keys
        return base.value | entries

    def _alias(self, name: str, node: Node) -> Node:
        if name not in self._anchors:
            hint = 'put text that starts with "*" in quotes'
            self.fault(node, f"no complete value before this has the anchor {quoted(name)}", hint)
        return self._anchors.get(name, node)

    def _plain(self, text: str, start: int) -> str | float | None:
        if not (number := NUMBER.fullmatch(text)):
            return WORDS.get(text, text)
        self.check_number(start, text)
        if number["whole"] or number["prefixed"]:
            return int(text, 10 if number["whole"] else 0)
        return float(text.replace(".", "") if number["special"] else text)


def _span(event: Any) -> tuple[int, int]:
    return event.start_mark.index, event.end_mark.index
