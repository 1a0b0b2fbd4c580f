"""Values with their spans, and the checks that hold for YAML and JSON alike."""

import math
import re
from dataclasses import dataclass, field
from typing import Any

from rebut.sources import limits
from rebut.sources.diagnostics import Diagnostic, SourceError, quoted
from rebut.sources.text import Source

SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(slots=True)
class Node:
    start: int
    end: int
    value: "str | float | list[Node] | dict[str, Node] | None"
    keys: "dict[str, Node]" = field(default_factory=dict)

    def child(self, step: str | int) -> "Node | None":
        if isinstance(self.value, dict):
            return self.value.get(str(step))
        if isinstance(self.value, list) and isinstance(step, int) and 0 <= step < len(self.value):
            return self.value[step]
        return None


class Reader:
    """Gathers the faults that reading can go on past, and stops at a limit."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.faults: list[Diagnostic] = []
        self._read = self._values = self._characters = 0

    def fault(self, node: Node, message: str, hint: str = "") -> None:
        self.faults.append(Diagnostic(self.source.place(node.start, node.end), message, hint))

    def enter(self, start: int, depth: int) -> None:
        self._read += 1
        if self._read > limits.VALUES:
            raise self.source.error(start, f"the file is over the limit of {limits.VALUES:,} keys and values")
        self._check_depth(start, depth)

    def put(self, entries: dict[str, Node], keys: dict[str, Node], key: Node, value: Node) -> None:
        if not isinstance(key.value, str):
            self.fault(key, "a key must be text", "if this is a value that starts with a bracket, put it in quotes")
        elif key.value in keys:
            first = self.source.place(keys[key.value].start, keys[key.value].end)
            self.fault(key, f"duplicate key {quoted(key.value)}", f"it is also on line {first.line}: keep one")
        else:
            self._check_scalar(key)
            keys[key.value], entries[key.value] = key, value

    def check_number(self, start: int, spelling: str) -> None:
        if len(spelling) > limits.NUMBER_CHARACTERS:
            raise self.source.error(start, f"the number is over the limit of {limits.NUMBER_CHARACTERS} characters")

    def finish(self, root: Node) -> Any:
        """Plain data, in which no two places share a list or a mapping."""
        data = self._expand(root, 0)
        if self.faults:
            raise SourceError(self.faults)
        return data

    def _expand(self, node: Node, depth: int) -> Any:
        self._check_depth(node.start, depth)
        self._values += 1
        self._characters += len(node.value) if isinstance(node.value, str) else sum(map(len, node.keys))
        if self._values > limits.VALUES or self._characters > limits.TEXT_CHARACTERS:
            limit = f"{limits.VALUES:,} values or {limits.TEXT_CHARACTERS:,} characters"
            raise self.source.error(node.start, f"aliases repeat this past the limit of {limit}")
        if isinstance(node.value, dict):
            return {key: self._expand(child, depth + 1) for key, child in node.value.items()}
        if isinstance(node.value, list):
            return [self._expand(child, depth + 1) for child in node.value]
        self._check_scalar(node)
        return node.value

    def _check_depth(self, start: int, depth: int) -> None:
        if depth > limits.DEPTH:
            raise self.source.error(start, f"nesting is over the limit of {limits.DEPTH} levels")

    def _check_scalar(self, node: Node) -> None:
        if isinstance(node.value, float) and not math.isfinite(node.value):
            self.fault(node, "the number is not finite")
        elif isinstance(node.value, str) and SURROGATE.search(node.value):
            self.fault(node, "an escape here is half of a character", "write the character itself")
