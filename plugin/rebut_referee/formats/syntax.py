"""Whether an edit has broken a file that a program must be able to read."""

from __future__ import annotations

import json
import pyexpat
import sys
import warnings
from collections.abc import Callable

from rebut_referee.formats import kinds, plain_yaml

if sys.version_info >= (3, 11):
    import tomllib


def breakage(path: str, before: str, after: str) -> str:
    """What is wrong with the new text, or "". A file that we could not read before is not judged."""
    name, parse = _PARSERS.get(kinds.suffix(path), ("", str))
    fault = _fault(parse, after)
    return f"it would no longer be valid {name} ({fault})" if fault and not _fault(parse, before) else ""


def _fault(parse: Callable[[str], object], text: str) -> str:
    try:
        parse(text.removeprefix("\ufeff"))
    except (ValueError, SyntaxError, RecursionError, MemoryError, pyexpat.ExpatError) as error:
        return str(error) or "it is nested too deep"
    return ""


def _python(text: str) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        compile(text, "the file", "exec", dont_inherit=True)


def _xml(text: str) -> None:
    pyexpat.ParserCreate().Parse(text, True)


def _json_lines(text: str) -> None:
    for line in filter(str.strip, text.split("\n")):
        json.loads(line)


_PARSERS: dict[str, tuple[str, Callable[[str], object]]] = {
    ".json": ("JSON", json.loads),
    ".ipynb": ("JSON", json.loads),
    ".jsonl": ("JSON", _json_lines),
    ".py": ("Python", _python),
    ".xml": ("XML", _xml),
    ".svg": ("XML", _xml),
    ".yaml": ("YAML", plain_yaml.documents),
    ".yml": ("YAML", plain_yaml.documents),
}
if sys.version_info >= (3, 11):

    def _toml(text: str) -> None:
        tomllib.loads(text)

    _PARSERS[".toml"] = ("TOML", _toml)
