"""The result as it is. schemas/result.schema.json describes it."""

import json

from rebut_referee.core.data import Json


def render(result: Json) -> str:
    # ASCII only, so that no control character or direction override reaches a terminal.
    return json.dumps(result, indent=2) + "\n"
