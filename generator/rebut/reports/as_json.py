"""The result as it is. schemas/result.schema.json describes it."""

from rebut.reports.logs import inert_json
from rebut_referee.core.records import Result


def render(result: Result) -> str:
    return inert_json(result)
