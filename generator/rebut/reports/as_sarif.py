"""The result as SARIF 2.1.0, for code scanning and editors."""

import hashlib
import json
import re
from urllib.parse import quote as url_quote

from rebut.reports import wording
from rebut.reports.logs import inert_json
from rebut_referee import __version__
from rebut_referee.core.data import Json
from rebut_referee.core.evidence import UNNAMED, squeezed
from rebut_referee.core.memory import trace_of
from rebut_referee.core.summary import place_of
from rebut_referee.text import one_line

_RULES = {
    "incomplete": ("error", "The review did not finish, so it is not a pass."),
    "verdict": ("warning", "The review's outcome needs attention."),
    "blocker": ("error", "The target fails as written."),
    "major": ("warning", "The target works, at a cost or risk that matters."),
    "minor": ("note", "Worth a note."),
}


def render(result: Json) -> str:
    reported = [finding for finding in result["findings"] if finding["open"] or finding["dismissed"]]
    alerts = [*([] if result["clear"] else [_verdict(result)]), *(_finding(result, each) for each in reported)]
    run: Json = {
        "properties": {name: result[name] for name in ("headline", "status", "outcome", "clear", "run", "seats")},
        "tool": {"driver": {"name": "rebut", "version": __version__, "rules": _rules(result)}},
        "invocations": [_invocation(result)],
        "results": alerts,
    }
    if kept := [edit for edit in result["edits"] if edit["state"] != "applied"]:
        run["properties"]["edits"] = kept
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return inert_json(log)


def _rules(result: Json) -> list[Json]:
    return [
        {
            "id": f"{result['protocol']}/{name}",
            "shortDescription": {"text": about},
            "defaultConfiguration": {"level": level},
        }
        for name, (level, about) in _RULES.items()
    ]


def _invocation(result: Json) -> Json:
    complete = result["status"] == "complete"
    notices = [] if complete else [("error", result["headline"])]
    notices += [("note", note) for note in dict.fromkeys([*wording.circumstances(result), *wording.notes(result)])]
    return {
        "executionSuccessful": complete,
        "startTimeUtc": result["started"],
        **({"endTimeUtc": result["ended"]} if result["ended"] else {}),
        "toolExecutionNotifications": [{"level": level, "message": _message(text)} for level, text in notices],
    }


def _verdict(result: Json) -> Json:
    """Most readers look at the results alone, and take none for a pass."""
    rule = "verdict" if result["status"] == "complete" else "incomplete"
    return _alert(result, rule, _message(result["headline"]), [], seen_before=False)


def _finding(result: Json, finding: Json) -> Json:
    message = _message(
        f"{finding['id']} ({', '.join(wording.marks(finding))}): {finding['title']}",
        *(f"{label}: {text}" for label, text in wording.facts(finding)),
        *(f"{place_of(quote)}: “{quote['quote']}”" for quote in finding["evidence"]),
    )
    places = [_location(quote["path"], _region(quote)) for quote in finding["evidence"] if _is_in_a_file(quote)]
    dismissal = {"kind": "external", "status": "accepted", "justification": one_line(finding["dismissed"] or "")}
    return {
        **_alert(result, finding["level"], message, places, seen_before=finding["memory"] != "new"),
        "partialFingerprints": {"quote/v1": _fingerprint(trace_of(finding))},
        "suppressions": [dismissal] if finding["dismissed"] else [],
        "properties": {name: finding[name] for name in ("id", "severity", "disposition", "seat")},
    }


def _alert(result: Json, rule: str, message: Json, places: list[Json], *, seen_before: bool) -> Json:
    """Code scanning wants a place for every alert, so one with none stands at the top of the target."""
    first, *others = places or [_location(next(iter(result["target"]["paths"]), UNNAMED), {"startLine": 1})]
    return {
        "ruleId": f"{result['protocol']}/{rule}",
        "level": _RULES[rule][0],
        "message": message,
        "locations": [first],
        **({"relatedLocations": [{"id": n, **each} for n, each in enumerate(others, 1)]} if others else {}),
        **({"baselineState": "unchanged" if seen_before else "new"} if result["previous"] else {}),
    }


def _is_in_a_file(quote: Json) -> bool:
    return quote["check"] == "verified" and quote["path"] != UNNAMED and quote.get("side") != "old"


def _region(quote: Json) -> Json:
    return {"startLine": quote["line"], "endLine": quote["context"]["last_quoted"]}


def _location(path: str, region: Json) -> Json:
    uri = ("file://" if path.startswith("/") else "") + url_quote(path, errors="replace")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _fingerprint(trace: Json) -> str:
    return hashlib.sha256(json.dumps([trace["path"], squeezed(trace["quote"]) or trace["title"]]).encode()).hexdigest()


def _message(*lines: str) -> Json:
    """In SARIF's plain text, brackets make a link and braces a placeholder."""
    text = "\n".join(one_line(line, 2000) for line in lines)
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", text))}
