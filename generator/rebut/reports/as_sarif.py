"""The result as SARIF 2.1.0, for code scanning and editors."""

import hashlib
import json
import posixpath
import re
from collections import Counter
from typing import NamedTuple
from urllib.parse import quote as url_quote

from rebut.reports import wording
from rebut.reports.logs import inert_json
from rebut.reports.wording import Entry
from rebut_referee import __version__
from rebut_referee.core.data import Json
from rebut_referee.core.memory import trace_of
from rebut_referee.core.pages import squeezed
from rebut_referee.core.records import Evidence, Finding, Result
from rebut_referee.core.summary import place_of
from rebut_referee.core.target import UNNAMED
from rebut_referee.text import one_line

_ON_A_FINDING = "Mend it and review again. If it is wrong or you accept it, run `rebut dismiss ID --why REASON`."


class Rule(NamedTuple):
    level: str
    short: str
    full: str
    advice: str


_RULES = {
    "incomplete": Rule(
        "error",
        "The review did not finish, so it is not a pass.",
        "A seat gave no report, or the run was stopped. Faults may stand that nobody has raised.",
        "The message names the cause. Remove it, and run `rebut run --resume` or review again.",
    ),
    "verdict": Rule(
        "warning",
        "The review's outcome needs attention.",
        "A review is clear only if all of its target, as it is now, was read, and nothing serious stands.",
        "The message gives each reason. `rebut show` has the whole result.",
    ),
    "blocker": Rule(
        "error",
        "The target fails as written.",
        "A model found a failure that defeats the target's aim, and the review did not settle it.",
        _ON_A_FINDING,
    ),
    "major": Rule(
        "warning",
        "The target works, at a cost or risk that matters.",
        "A model found a fault for which a careful maintainer would hold the work back.",
        _ON_A_FINDING,
    ),
    "minor": Rule("note", "Worth a note.", "A model found a fault that need not hold the work back.", _ON_A_FINDING),
}


def render(result: Result, folder: str = ".") -> str:
    # Code scanning ignores suppressions, so a dismissed finding that was a result would stay an open alert.
    alerts = [_finding(result, entry) for entry in wording.entries(result) if entry.finding["open"]]
    if not result["clear"]:
        alerts.insert(0, _verdict(result))
    _number_fingerprints(alerts)
    _start_at_the_repository(alerts, folder)
    run = {
        "properties": _properties(result),
        "tool": {"driver": {"name": "rebut", "version": __version__, "rules": _rules(result)}},
        "invocations": [_invocation(result)],
        "results": alerts,
    }
    return _log_of(run)


def without_a_run(lines: list[str], *, passed: bool) -> str:
    notice = {"level": "note" if passed else "error", "message": _message(*lines)}
    invocation = {"executionSuccessful": passed, "toolExecutionNotifications": [notice]}
    tool = {"driver": {"name": "rebut", "version": __version__}}
    return _log_of({"tool": tool, "invocations": [invocation], "results": []})


def _log_of(run: Json) -> str:
    return inert_json({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _properties(result: Result) -> Json:
    properties: Json = {
        "headline": result["headline"],
        "reasons": result["reasons"],
        "status": result["status"],
        "outcome": result["outcome"],
        "clear": result["clear"],
        "run": result["run"],
        "seats": result["seats"],
    }
    if kept := [edit for edit in result["edits"] if edit["state"] != "applied"]:
        properties["edits"] = kept
    return properties


def _rules(result: Result) -> list[Json]:
    return [
        {
            "id": f"{result['protocol']}/{name}",
            "shortDescription": {"text": rule.short},
            "fullDescription": {"text": rule.full},
            "help": {"text": rule.advice},
            "defaultConfiguration": {"level": rule.level},
        }
        for name, rule in _RULES.items()
    ]


def _invocation(result: Result) -> Json:
    complete = result["status"] == "complete"
    notes = [*wording.circumstances(result), *wording.coverage(result), *wording.notes(result)]
    notes += [f"{_heading(each)}. {wording.ending(each)}" for each in result["findings"] if each["dismissed"]]
    notices = [{"level": "note", "message": _message(note)} for note in dict.fromkeys(notes)]
    if not complete:
        notices.insert(0, {"level": "error", "message": _message(result["headline"])})
    invocation = {"executionSuccessful": complete, "startTimeUtc": result["started"]}
    if result["ended"]:
        invocation["endTimeUtc"] = result["ended"]
    return {**invocation, "toolExecutionNotifications": notices}


def _verdict(result: Result) -> Json:
    """Most readers look at the results alone, and take none for a pass."""
    rule = "verdict" if result["status"] == "complete" else "incomplete"
    alert = _alert(result, rule, _message(result["headline"], *wording.reasons(result)), [], seen_before=False)
    return {**alert, "partialFingerprints": {"quote/v1": _digest(rule)}}


def _finding(result: Result, entry: Entry) -> Json:
    finding, trace = entry.finding, trace_of(entry.finding)
    message = _message(
        _heading(finding),
        *(f"{label}: {text}" for label, text in wording.facts(entry)),
        *(f"{place_of(quote)}: “{quote['quote']}”" for quote in finding["evidence"]),
    )
    places = [_place(quote) for quote in finding["evidence"] if quote["check"] == "verified" and _has_file(quote)]
    if not places and trace["path"] in result["target"]["paths"]:
        places = [_location(trace["path"], 1, 1)]
    return {
        **_alert(result, finding["level"], message, places, seen_before=finding["memory"] != "new"),
        "partialFingerprints": {"quote/v1": _digest(trace["path"], squeezed(trace["quote"]) or trace["title"])},
        "properties": {
            "id": finding["id"],
            "severity": finding["severity"],
            "disposition": finding["disposition"],
            "seat": finding["seat"],
        },
    }


def _heading(finding: Finding) -> str:
    return f"{finding['id']} ({', '.join(wording.marks(finding))}): {finding['title']}"


def _alert(result: Result, rule: str, message: Json, places: list[Json], *, seen_before: bool) -> Json:
    """Code scanning wants a place for every alert, so one with none stands at the top of the target."""
    first, *others = places or [_location(next(iter(result["target"]["paths"]), UNNAMED), 1, 1)]
    alert: Json = {
        "ruleId": f"{result['protocol']}/{rule}",
        "level": _RULES[rule].level,
        "message": message,
        "locations": [first],
    }
    if others:
        alert["relatedLocations"] = [{"id": number, **each} for number, each in enumerate(others, 1)]
    if result["previous"]:
        alert["baselineState"] = "unchanged" if seen_before else "new"
    return alert


def _number_fingerprints(alerts: list[Json]) -> None:
    """Code scanning follows an alert between runs by this one alone, and would take two with the same for one."""
    seen: Counter[tuple[str, str]] = Counter()
    for alert in alerts:
        fingerprints = alert["partialFingerprints"]
        digest = fingerprints["quote/v1"][:16]
        seen[alert["ruleId"], digest] += 1
        fingerprints["primaryLocationLineHash"] = f"{digest}:{seen[alert['ruleId'], digest]}"


def _start_at_the_repository(alerts: list[Json], folder: str) -> None:
    for alert in alerts:
        for place in (*alert["locations"], *alert.get("relatedLocations", [])):
            file = place["physicalLocation"]["artifactLocation"]
            if not file["uri"].startswith("file://"):
                file["uri"] = posixpath.normpath(f"{url_quote(folder, errors='replace')}/{file['uri']}")


def _has_file(quote: Evidence) -> bool:
    return quote["path"] != UNNAMED


def _place(quote: Evidence) -> Json:
    if "now" in quote:
        return _location(quote["now"]["path"], quote["now"]["line"], quote["now"]["line"])
    last = quote["context"]["last_quoted"] if "context" in quote else quote["line"]
    return _location(quote["path"], quote["line"], last)


def _location(path: str, first: int, last: int) -> Json:
    uri = ("file://" if path.startswith("/") else "") + url_quote(path, errors="replace")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": first, "endLine": last}}}


def _digest(*parts: str | None) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def _message(*lines: str) -> Json:
    """In SARIF's plain text, brackets make a link and braces a placeholder."""
    text = "\n".join(one_line(line, 2000) for line in lines)
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", text))}
