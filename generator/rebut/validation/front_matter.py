"""Front matter that another reader, Claude Code's for one, would take differently."""

import re
from collections.abc import Iterator

import yaml

from rebut.sources.diagnostics import Diagnostic, quoted
from rebut.sources.documents import Document

LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
CUT_DESCRIPTION = re.compile(r"""^description: +[^\s"'|>].*? (#.*)""", re.MULTILINE)


def ambiguities(document: Document) -> Iterator[Diagnostic]:
    yield from _early_ends(document)
    yield from _cut_description(document)
    yield from _second_reading(document)


def _early_ends(document: Document) -> Iterator[Diagnostic]:
    for dashes in list(re.finditer("-{3,}", document.source.text))[1:]:
        yield Diagnostic(
            document.source.place(*dashes.span()),
            'Claude Code ends the front matter at any "---", and drops the keys after it',
            "use fewer hyphens",
        )


def _cut_description(document: Document) -> Iterator[Diagnostic]:
    if cut := CUT_DESCRIPTION.search(document.source.text):
        yield Diagnostic(document.source.place(*cut.span(1)), 'a "#" cuts the description short', "put it in quotes")


def _second_reading(document: Document) -> Iterator[Diagnostic]:
    try:
        other = yaml.load(document.source.text, LOADER)
    except (yaml.YAMLError, ValueError):
        yield Diagnostic(document.place(), "a YAML 1.1 reader refuses this front matter", "put its text in quotes")
        return
    for key, value in document.data.items():
        if key in other and other[key] != value:
            message = f"YAML 1.1 and 1.2 read {quoted(key)} differently"
            yield Diagnostic(document.place((key,)), message, "put text in quotes, and write numbers plainly")
