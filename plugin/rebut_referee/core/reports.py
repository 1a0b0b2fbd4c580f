"""Decide what a reply is: a report that counts, one to send back, or the end of its seat."""

from __future__ import annotations

from rebut_referee import limits
from rebut_referee.core.data import Json
from rebut_referee.core.drafts import Reading
from rebut_referee.core.events import Weighed
from rebut_referee.core.evidence import Sources
from rebut_referee.core.expressions import evaluate, scopes
from rebut_referee.core.operations import items
from rebut_referee.core.protocol import lists_findings, report_fields
from rebut_referee.core.records import Level
from rebut_referee.core.replies import parse_report
from rebut_referee.core.tasks import Task
from rebut_referee.core.templates import fill, spoken
from rebut_referee.errors import RefusalError
from rebut_referee.text import one_line

_FAULTS_SHOWN = 12
_NOT_BLOCKED = ("", "no", "none", "false", "null", "n/a", "not blocked")
_WHOLE = "The report as a whole must change, so send all of it again."


def weigh_reply(task: Task, reply: str, sources: Sources, levels: dict[str, Level]) -> Weighed:
    fields = report_fields(task.step)
    unreadable = []
    try:
        given = parse_report(reply, [*fields, "blocked"])
    except RefusalError as fault:
        given, unreadable = {}, [fault.message]
    if task.progress.draft and not (unreadable or task.progress.has_answered or fields.keys() & given.keys()):
        unreadable = [f"the reply holds none of the report's fields: {', '.join(fields)}"]
    reading = Reading(task, given, sources, levels)
    report = {**_extras({**task.progress.draft, **given}), **reading.report}
    findings = {name: report[name] for name in reading.report if lists_findings(fields[name]) and report[name]}
    if why := _why_blocked(given):
        return {"event": "missed", "task": task.key, "why": f"it reported being blocked: {why}", "draft": findings}

    draft, faults = task.progress.draft if unreadable else report, reading.faults
    if not faults and (broken := _broken_rules(task, report)) and _broken_rules(task, report | reading.own_findings):
        draft, faults = findings, [*broken, _WHOLE]
    complaints = [one_line(each, 500) for each in dict.fromkeys(unreadable or faults + reading.doubts)]
    if complaints and task.progress.repairs < limits.REPAIRS:
        resend = [f'Send all of "{name}" again, with its sound parts too.' for name in reading.wanted_whole]
        told = complaints[:_FAULTS_SHOWN] + resend
        return {"event": "returned", "task": task.key, "faults": told, "draft": draft, "void": bool(unreadable)}
    if faults or (unreadable and not task.progress.has_answered):
        why = f"its report was unusable after {limits.REPAIRS} repairs: {complaints[0]}"
        return {"event": "missed", "task": task.key, "why": why, "draft": findings}
    return {"event": "finished", "task": task.key, "value": report}


def repair_request(faults: list[str]) -> str:
    listed = "\n".join(f"- {fault}" for fault in faults)
    if _WHOLE in faults:
        return f"[rebut] The report was not accepted:\n{listed}"
    return (
        f"[rebut] The report was not accepted:\n{listed}\n"
        "Send one JSON object again. Whatever the referee could read and has not named here is kept, so you may "
        "leave it out. Keep the title or id of each item that you mend."
    )


def _why_blocked(given: Json) -> str:
    why = given.get("blocked")
    if why is True:
        return "it gave no reason"
    if why and spoken(why).strip(" .").casefold() not in _NOT_BLOCKED:
        return one_line(spoken(why), 300)
    return ""


def _broken_rules(task: Task, report: Json) -> list[str]:
    broken = []
    for rule in task.step["rules"]:
        for scope in scopes(rule, {**task.scope, "report": report}):
            if not evaluate(rule["require"], scope):
                broken.append(fill(rule["otherwise"], scope))
    return broken


def _extras(given: Json) -> Json:
    """What any report may add, in whatever form it comes."""
    gaps = given.get("coverage_gaps")
    extras = {
        "confidence": one_line(spoken(given.get("confidence")), 200),
        "coverage_gaps": [one_line(spoken(gap), 500) for gap in (items(gaps) or [gaps])[:10] if gap],
    }
    return {name: value for name, value in extras.items() if value}
