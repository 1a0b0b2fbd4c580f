"""The result as it is. schemas/result.schema.json describes it."""

from rebut.reports.logs import inert_json
from rebut_referee.core.data import Json


def render(result: Json) -> str:
    return inert_json(result)
