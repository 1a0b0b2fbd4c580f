"""Where a line that a change removes would be looked for, now that it is gone."""

from __future__ import annotations

from rebut_referee.core.pages import lines_of
from rebut_referee.core.patches import places_of
from rebut_referee.core.records import Evidence, Spot
from rebut_referee.core.target import Target


def with_present_spot(quote: Evidence, target: Target) -> Evidence:
    if quote.get("side") != "old" or quote["check"] != "verified":
        return quote
    spot = _present_spot(quote["path"], quote["line"], target)
    return {**quote, "now": spot} if spot else quote


def _present_spot(path: str, line: int, target: Target) -> Spot | None:
    """The line that follows the gap, or the file's last. None if the file is gone too."""
    patch = next((each for each in target["patches"] if path in (each["old_path"], each["path"])), None)
    if not patch:
        return None
    text = next((file["text"] for file in target["files"] if file["path"] == patch["path"]), None)
    if text is None:
        return None
    shift = 0
    for place in places_of(target["text"].split("\n")[patch["first"] - 1 : patch["last"]]):
        if place.old >= line or (not place.old and place.new >= line + shift):
            break
        shift += bool(place.new) - bool(place.old)
    return {"path": patch["path"], "line": min(line + shift, len(lines_of(text)))}
