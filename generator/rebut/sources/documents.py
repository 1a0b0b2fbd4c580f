"""Plain data that can still say where in its file each value stands."""

import re
from pathlib import Path
from typing import Any

from rebut.sources import limits
from rebut.sources.diagnostics import Place
from rebut.sources.json_reader import read_json
from rebut.sources.nodes import Node
from rebut.sources.text import Source, decode, read_bytes
from rebut.sources.yaml_syntax import read_yaml

KeyPath = tuple[str | int, ...]
FENCE = re.compile(r"^---[ \t]*(?:\n|\Z)", re.MULTILINE)


class Document:
    def __init__(self, source: Source, root: Node, data: Any) -> None:
        self.data = data
        self.label = source.label
        self.source = source
        self._root = root

    def place(self, path: KeyPath = (), *, key: bool = False, word: str | None = None) -> Place:
        """Of the value at `path`, or of its key, or of `word` inside it; of the nearest ancestor if it is absent."""
        node, its_key = self._root, None
        for step in path:
            if not (child := node.child(step)):
                break
            node, its_key = child, node.keys.get(str(step))
        if its_key and (key or node.start == node.end):
            node = its_key
        found = self._find(word, node) if word else None
        return self.source.place(*(found.span() if found else (node.start, node.end)))

    def _find(self, word: str, node: Node) -> re.Match[str] | None:
        folded = r"\s+".join(map(re.escape, word.split()))
        matches = (re.compile(p).search(self.source.text, node.start, node.end) for p in _whole_then_part(folded))
        return next(filter(None, matches), None)


def parse_yaml(text: str, label: str) -> Document:
    source = Source(text, label)
    return Document(source, *read_yaml(source))


def parse_json(text: str, label: str) -> Document:
    source = Source(text, label)
    return Document(source, *read_json(source))


def parse_front_matter(text: str, label: str) -> tuple[Document, str]:
    """The front matter, and all that follows its closing line, with line feeds for line ends."""
    source = Source(text, label)
    if not (opening := FENCE.match(source.text)):
        raise source.error(0, "the file does not start with front matter", 'its first line must be "---"')
    if not (closing := FENCE.search(source.text, opening.end())):
        raise source.error(0, "the front matter is never closed", 'end it with a line "---"')
    if closing.start() > limits.FRONT_MATTER_CHARACTERS:
        raise source.error(0, f"the front matter is over the limit of {limits.FRONT_MATTER_CHARACTERS:,} characters")
    return parse_yaml(source.text[: closing.start()], label), source.text[closing.end() :]


def load_yaml(path: Path, label: str) -> Document:
    return parse_yaml(decode(read_bytes(path), label), label)


def load_json(path: Path, label: str) -> Document:
    return parse_json(decode(read_bytes(path), label), label)


def load_front_matter(path: Path, label: str) -> tuple[Document, str]:
    return parse_front_matter(decode(read_bytes(path), label), label)


def _whole_then_part(pattern: str) -> tuple[str, str]:
    return rf"(?<!\w){pattern}(?!\w)", pattern
