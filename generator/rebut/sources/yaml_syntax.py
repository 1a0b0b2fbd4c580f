"""Running ruamel's parser, and putting its complaints into plain words."""

import re
from collections.abc import Iterator
from typing import Any

from _ruamel_yaml import CParser  # type: ignore[import-not-found]
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError

from rebut.sources.diagnostics import SourceError
from rebut.sources.nodes import Node
from rebut.sources.text import Source
from rebut.sources.yaml_reader import YamlReader

# Control characters, and those that YAML 1.1 takes for line ends while 1.2 does not.
UNREADABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
NEEDS_QUOTES = "put the whole value in quotes, or under a line that ends in >-"


def read_yaml(source: Source) -> tuple[Node, Any]:
    if found := UNREADABLE.search(source.text):
        code = f"{ord(found[0]):04X}"
        hint = f"delete it, or write \\u{code} inside double quotes"
        raise source.error(found.start(), f"the invisible character U+{code} is not allowed", hint)
    try:
        return _read(source)
    except MarkedYAMLError as error:
        raise _explained(error, source) from None


def _read(source: Source) -> tuple[Node, Any]:
    try:
        return _build(source, iter(CParser(source.text).get_event, None))
    except MarkedYAMLError as error:
        if not _needs_version_1_2(error, source):
            raise
    try:
        return _build(source, YAML(typ="safe", pure=True).parse(source.text))
    except (ValueError, OverflowError):
        raise source.error(0, "an escape in this file is past the end of Unicode") from None


def _build(source: Source, events: Iterator[Any]) -> tuple[Node, Any]:
    reader = YamlReader(source, events)
    root = reader.read()
    return root, reader.finish(root)


def _needs_version_1_2(error: MarkedYAMLError, source: Source) -> bool:
    """The C parser is over ten times as fast, but refuses the ":" and "?" of `[https://x, why?]`."""
    return error.problem == "found unexpected ':'" or source.text.startswith("?", error.problem_mark.index)


def _explained(error: MarkedYAMLError, source: Source) -> SourceError:
    at, problem, context = error.problem_mark.index, error.problem, error.context or ""
    opened = error.context_mark.index if error.context_mark else at
    char = source.text[at : at + 1]
    if char == "\t" or "tab character" in problem:
        return source.error(at, "a tab cannot indent YAML", "indent with spaces")
    if "mapping values are not allowed" in problem:
        return source.error(at, 'a ":" here would start a mapping', f"check the indent, or {NEEDS_QUOTES}")
    if "cannot start any token" in problem:
        return source.error(at, f'a value cannot start with "{char}"', NEEDS_QUOTES)
    if "quoted scalar" in context and ("end of stream" in problem or "document" in problem):
        return source.error(opened, "this quote is never closed")
    if "simple key" in context:
        return source.error(opened, 'expected "key: value"', 'add the ":" and a space, or indent the line further')
    if "flow" in context and opened != at:
        return source.error(opened, "this bracket is not closed, or a comma is missing inside it")
    if "block mapping" in context or "block collection" in context:
        return source.error(at, "this does not fit what comes before it", f"check the indent, or {NEEDS_QUOTES}")
    return source.error(at, f"invalid YAML: {problem} {context}".rstrip())
