"""Bring what a run log of version 1 holds into today's form."""

from __future__ import annotations

from typing import Any, cast

from rebut_referee.core.data import Json
from rebut_referee.core.events import Event, Host, Opening, shell_host
from rebut_referee.core.levels import level_of
from rebut_referee.core.protocol import bare_step
from rebut_referee.core.target import upgraded_target

_WITH_ENTRIES = ("warnings", "findings", "show", "journal", "afterwards")


def upgraded_opening(stored: Json) -> Opening:
    memory = stored["memory"]
    opening = {"fail_on": "major", "parent": None, "offers": [], "references": [], "original": None, **stored}
    opening["host"] = _host(stored["host"])
    opening["target"] = upgraded_target(stored["target"])
    opening["protocol"] = _protocol(stored["protocol"])
    opening["memory"] = {**memory, "dismissals": [upgraded_dismissal(each) for each in memory["dismissals"]]}
    return cast(Opening, opening)


def upgraded_event(stored: Json) -> Event:
    """A run that was taken up again has events of both versions, so a new one passes unchanged."""
    event = _with_context(stored)
    if event["event"] == "returned":
        event.setdefault("draft", {})
    elif event["event"] == "claimed" and "verdict" in event:
        event["verdict"].setdefault("task", event["task"])
    elif event["event"] == "resumed":
        event.update(host=_host(event["host"]), again=event.get("again", {}))
    elif event["event"] == "planned":
        event["changes"] = [{"created": False, "state": "planned", "why": "", **each} for each in event["changes"]]
    return cast(Event, event)


def upgraded_dismissal(stored: Json) -> Json:
    """It had no place. Then, every word for a severity but these counted as minor."""
    was_serious = stored["severity"] in ("blocker", "blocking", "critical", "major", "material", "high", "medium")
    level = level_of(stored["severity"], {}) if was_serious else "minor"
    return {"side": "new", **stored, "failure": None, "shared": False, "level": level, "lines": None, "around": []}


def _host(stored: Json) -> Host:
    return cast(Host, {**shell_host([], None), **stored})


def _protocol(stored: Json) -> Json:
    protocol = {**stored, "levels": {}, "steps": [_step(step) for step in stored["steps"]]}
    unset = {"model": None, "stance": None, "fresh": False, "teammate": None}
    protocol["seats"] = {name: {**unset, **seat} for name, seat in stored["seats"].items()}
    for key in _WITH_ENTRIES:
        protocol[key] = [_entry(entry) for entry in stored[key]]
    for edit in stored["edits"]:
        if "body" in edit:
            edit["body"] = [_entry(block) for block in edit["body"]]
    return protocol


def _step(stored: Json) -> Json:
    step = {**bare_step(stored["id"], stored["kind"]), **_entry(stored)}
    step["sees"] = [{"peers": False, **each} for each in stored.get("sees", [])]
    step["rules"] = [_entry(rule) for rule in stored.get("rules", [])]
    if "steps" in stored:
        step["steps"] = [_step(inner) for inner in stored["steps"]]
    return step


def _entry(stored: Json) -> Json:
    entry = dict(stored)
    if loop := entry.pop("for", None):
        entry["each"] = {"name": loop["name"], "source": loop["in"]}
    if "else" in entry:
        entry["otherwise"] = entry.pop("else")
    return entry


def _with_context(value: Any) -> Any:
    if isinstance(value, dict):
        return {"context" if name == "_context" else name: _with_context(inner) for name, inner in value.items()}
    return [_with_context(inner) for inner in value] if isinstance(value, list) else value
