"""Each format is the `render` of the module named after it, imported on use."""

import importlib

from rebut_referee.core.data import Json

FORMATS = ("text", "json", "markdown", "sarif", "html")


def render(result: Json, format: str) -> str:  # noqa: A002
    """The whole report, ending in a line break. Write it as UTF-8."""
    report: str = importlib.import_module(f"rebut.reports.as_{format}").render(result)
    return report
