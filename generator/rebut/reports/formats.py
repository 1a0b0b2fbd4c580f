"""The formats, by the names that `--format` takes."""

from rebut.reports import as_html, as_json, as_markdown, as_sarif, as_text
from rebut_referee.core.records import Result

_RENDERERS = {
    "text": as_text.render,
    "json": as_json.render,
    "markdown": as_markdown.render,
    "sarif": as_sarif.render,
    "html": as_html.render,
}
FORMATS = tuple(_RENDERERS)


def render(result: Result, format: str) -> str:  # noqa: A002
    """The whole report, ending in a line break. Write it as UTF-8."""
    return _RENDERERS[format](result)
