"""Give any review a last step that rules on the findings which it took over."""

from __future__ import annotations

from collections.abc import Collection

from rebut_referee.core.data import TypedDict
from rebut_referee.core.protocol import Casting, Protocol, Step, every_step


class Graft(TypedDict):
    """The bundle names the step."""

    step: Step
    seat: Casting


def grafted(protocol: Protocol, graft: Graft) -> Protocol:
    step = graft["step"].copy()
    step["id"] = _free(step["id"], [each["id"] for each in every_step(protocol["steps"])])
    step["name"] = step["id"].replace("-", "_")
    step["seats"] = [_free(step["seats"][0], protocol["seats"])]
    step["needs"] = [each["id"] for each in protocol["steps"]]
    seats = {**protocol["seats"], step["seats"][0]: graft["seat"]}
    return {**protocol, "steps": [*protocol["steps"], step], "seats": seats}


def _free(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "-earlier"
    return name
