"""Decide what a reply is: a report that counts, one to send back, or the end of its seat."""

from __future__ import annotations

import json
import re
from typing import Any

from rebut_referee import limits
from rebut_referee.core.data import Json
from rebut_referee.core.evidence import Sources
from rebut_referee.core.expressions import evaluate, scopes
from rebut_referee.core.operations import items
from rebut_referee.core.shapes import Inspection
from rebut_referee.core.tasks import Task
from rebut_referee.core.templates import fill, spoken
from rebut_referee.errors import RefusalError
from rebut_referee.text import one_line

_OBJECT_START = re.compile(r"^[ \t]{0,8}(?:`{3,8}[A-Za-z]{0,8} ?)?\{", re.MULTILINE)
_FAULTS_SHOWN = 12


def parse_report(reply: str) -> Json:
    """The one JSON object in a reply, bare or fenced. A sentence around it is not worth a repair."""
    if len(reply) > limits.REPORT_CHARACTERS:
        raise RefusalError(f"the reply is longer than {limits.REPORT_CHARACTERS:,} characters")
    reply = reply.removeprefix("\ufeff")
    start = _OBJECT_START.search(reply)
    if not start or reply[: start.start()].rstrip().endswith("["):
        raise RefusalError("the reply holds no JSON object")
    try:
        report, end = json.JSONDecoder(object_pairs_hook=_object, strict=False).raw_decode(reply, start.end() - 1)
    except ValueError as error:
        raise RefusalError(f"the reply is not valid JSON: {error}") from None
    except RecursionError:
        report = None
    if report is None or _too_deep(report):
        raise RefusalError(f"the reply is nested more than {limits.REPORT_DEPTH} deep")
    if _OBJECT_START.search(reply, end):
        raise RefusalError("the reply holds more than one JSON object")
    return dict(report)


def weigh_reply(task: Task, reply: str, sources: Sources) -> Json:
    """The event that this reply amounts to."""
    last_chance = task.progress.repairs >= limits.REPAIRS
    try:
        given = parse_report(reply)
    except RefusalError as fault:
        return _send_back([fault.message], last_chance)
    if isinstance(given.get("blocked"), str) and given["blocked"].strip():
        return {"event": "missed", "why": f"it reported being blocked: {one_line(given['blocked'], 300)}"}
    inspection = Inspection(task.scope, sources)
    report = inspection.check(task.step["returns"], given, "")
    faults = inspection.faults or _broken_rules(task, report)
    if faults or (inspection.doubts and not last_chance):
        return _send_back(faults + inspection.doubts, last_chance)
    return {"event": "finished", "value": {**_extras(given), **report}}


def repair_request(faults: list[str]) -> str:
    listed = "\n".join(f"- {fault}" for fault in faults)
    return (
        f"[rebut] The report was not accepted:\n{listed}\nSend it again, whole. Drop a point that you cannot support."
    )


def _send_back(faults: list[str], last_chance: bool) -> Json:
    shown = [one_line(fault, 500) for fault in dict.fromkeys(faults)][:_FAULTS_SHOWN]
    if last_chance:
        return {"event": "missed", "why": f"its report was unusable after {limits.REPAIRS} repairs: {shown[0]}"}
    return {"event": "returned", "faults": shown}


def _broken_rules(task: Task, report: Json) -> list[str]:
    return [
        fill(rule["else"], scope)
        for rule in task.step.get("rules", [])
        for scope in scopes(rule, {**task.scope, "report": report})
        if not evaluate(rule["require"], scope)
    ]


def _extras(given: Json) -> Json:
    """What any report may add, in whatever form it comes."""
    gaps = given.get("coverage_gaps")
    extras = {
        "confidence": one_line(spoken(given.get("confidence")), 200),
        "coverage_gaps": [one_line(spoken(gap), 500) for gap in (items(gaps) or [gaps])[:10] if gap],
    }
    return {name: value for name, value in extras.items() if value}


def _object(pairs: list[tuple[str, Any]]) -> Json:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise ValueError("an object has the same key twice")
    return found


def _too_deep(report: Json) -> bool:
    level: list[Any] = [report]
    for _ in range(limits.REPORT_DEPTH):
        inside = (inner for value in level for inner in (value.values() if isinstance(value, dict) else value))
        level = [value for value in inside if isinstance(value, (dict, list))]
    return bool(level)
