"""The formats, by the names that `--format` takes."""

from rebut.reports import as_html, as_json, as_markdown, as_sarif, as_text
from rebut_referee.core.records import Result

FORMATS = ("text", "json", "markdown", "sarif", "html")
_RENDERERS = {
    "text": as_text.render,
    "json": as_json.render,
    "markdown": as_markdown.render,
    "html": as_html.render,
}


def render(result: Result, format: str, folder: str = ".") -> str:  # noqa: A002
    """The whole report, ending in a line break. Write it as UTF-8. `folder` is the project's in its repository."""
    if format == "sarif":
        return as_sarif.render(result, folder)
    return _RENDERERS[format](result)
