"""The result as one page that holds no script and loads nothing."""

import re
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from rebut.reports import wording
from rebut.reports.excerpts import excerpt
from rebut.reports.logs import inert_html
from rebut_referee import __version__
from rebut_referee.core.records import Result, ShownCall
from rebut_referee.core.summary import ran_on
from rebut_referee.text import printable

_DIFF_KINDS = {"+": "added", "-": "removed", "@": "hunk"}
_SCORES = {str(score) for score in range(1, 11)}


class Bar(NamedTuple):
    call: ShownCall
    left: float
    width: float
    """Both in per cent of the run."""


def render(result: Result) -> str:
    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    pages.filters.update(prose=_prose, excerpt=excerpt, diff_lines=_diff_lines, ran_on=ran_on, scored=_scored)
    pages.globals.update(wording=wording, version=__version__)
    span = max([0.001, *(call["end"] or call["start"] * 1.1 for call in result["calls"])])
    bars = [_bar(call, span) for call in result["calls"]]
    return inert_html(printable(pages.get_template("page.html.j2").render(result=result, bars=bars, span=span)))


def _prose(text: str) -> Markup:
    """Models put names from code between backticks. No other Markdown is read."""
    parts = re.split(r"`([^`\n]+)`", text)
    return Markup().join(Markup("<code>{}</code>").format(part) if n % 2 else part for n, part in enumerate(parts))


def _diff_lines(diff: str) -> list[tuple[str, str]]:
    """Each line's kind and text, without the two that name the file."""
    return [(_DIFF_KINDS.get(line[:1], "same"), line.removesuffix("\r")) for line in diff.split("\n")[2:-1]]


def _scored(rows: list[list[str]]) -> list[bool]:
    """For each column, whether it holds only small whole numbers."""
    return [_SCORES.issuperset(column) for column in zip(*rows, strict=True)]


def _bar(call: ShownCall, span: float) -> Bar:
    end = span if call["end"] is None else call["end"]
    return Bar(call, round(100 * call["start"] / span, 2), round(100 * (end - call["start"]) / span, 2))
