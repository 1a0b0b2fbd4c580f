"""Running libyaml's parser, and putting its complaints into plain words."""

import re
from typing import Any

import yaml

from rebut.sources import limits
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
    # Only the events are PyYAML's: it would give the values YAML 1.1's meanings.
    reader = YamlReader(source, yaml.parse(source.text, yaml.CSafeLoader))
    try:
        root = reader.read()
    except yaml.MarkedYAMLError as error:
        raise _explained(error, source) from None
    return root, reader.finish(root)


def _explained(error: yaml.MarkedYAMLError, source: Source) -> SourceError:
    problem, context = error.problem or "", error.context or ""
    at = error.problem_mark.index if error.problem_mark else 0
    opened = error.context_mark.index if error.context_mark else at
    char = source.text[at : at + 1]
    if char == "\t" or "tab character" in problem:
        return source.error(at, "a tab cannot indent YAML", "indent with spaces")
    if "mapping values are not allowed" in problem or "unexpected ':'" in problem:
        return source.error(at, 'a ":" here would start a mapping', f"check the indent, or {NEEDS_QUOTES}")
    if "nesting depth" in problem:
        return source.error(at, f"nesting is over the limit of {limits.DEPTH} levels")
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
