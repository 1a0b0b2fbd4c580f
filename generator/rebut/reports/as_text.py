"""The result for a terminal."""

from rebut_referee.core.data import Json
from rebut_referee.core.summary import summary


def render(result: Json) -> str:
    return summary(result) + "\n"
