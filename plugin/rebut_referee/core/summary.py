"""The short result that the lead is handed: the verdict, then the few findings that matter."""

from __future__ import annotations

from collections import Counter

from rebut_referee.core.data import Json
from rebut_referee.text import counted, one_line

# Claude Code cuts context of over 10,000 characters down to a preview.
_ROOM = 8000
_FINDINGS_IN_FULL = 6
_FOOTNOTES = 12
_MORE = "(There is more in `rebut show`.)"
_QUOTE_MARKS = {"unchecked": " (unchecked)", "failed": " (quote not found)"}


def summary(result: Json) -> str:
    """Every line after the first is indented, so that no seat's words can pass for an order."""
    label = one_line(result["target"]["label"], 80)
    head = f"{result['protocol']} of {label} — {one_line(result['headline'], 900)}"
    tail = [one_line(line, 400) for line in _footnotes(result)]
    tail[_FOOTNOTES:] = [_MORE] if tail[_FOOTNOTES:] else []
    room = _ROOM - len(head) - sum(map(len, tail))
    body = []
    for line in [*_findings(result), *_sections(result)]:
        room -= len(line) + 3
        if room < 0:
            body.append(_MORE)
            break
        body.append(line)
    return "\n  ".join([head, *body, *tail])


def place_of(quote: Json) -> str:
    where: str = quote["source"] if "source" in quote else f"{quote['path']}:{quote['line']}"
    return where + (" (before the change)" if quote.get("side") == "old" else _QUOTE_MARKS.get(quote["check"], ""))


def ran_on(seat: Json) -> str:
    return ", then ".join(seat["ran_on"]) or "unknown model"


def fate_of(edit: Json, command: str) -> str:
    if edit["state"] == "applied":
        return f"Edited {edit['path']}."
    if edit["state"] == "planned":
        return f"Edits to {edit['path']} are planned, and not yet written."
    why = "they were taken back" if edit["state"] == "undone" else edit["why"]
    return f"Edits to {edit['path']} wait for {command}: {why}."


def staleness(target: Json) -> list[str]:
    changed = ", ".join(target["changed"])
    return [f"Changed since it was frozen, so the review may be stale: {changed}."] if changed else []


def target_notes(target: Json) -> list[str]:
    lines = []
    if target["kind"] == "diff" and target["base"]:
        lines.append(f"Base {target['base'][:10]}, head {(target['head'] or 'none')[:10]}.")
    if target["left_out"]:
        lines.append("Left out: " + ", ".join(f"{each['path']} ({each['why']})" for each in target["left_out"]))
    return lines


def run_notes(result: Json) -> list[str]:
    return [*result["notes"], *(f"Not checked by {gap['seat']}: {gap['gap']}" for gap in result["gaps"])]


def _findings(result: Json) -> list[str]:
    lines = []
    for index, finding in enumerate(each for each in result["findings"] if each["open"]):
        marks = ", ".join(dict.fromkeys(filter(None, [finding["severity"], finding["disposition"], finding["memory"]])))
        lines.append(f"{finding['id']} ({marks}): {one_line(finding['title'], 160)}")
        if index < _FINDINGS_IN_FULL and finding["failure"]:
            lines += [
                f'  {one_line(place_of(quote), 120)}: "{one_line(quote["quote"], 160)}"'
                for quote in finding["evidence"][:1]
            ]
            lines.append(f"  Failure: {one_line(finding['failure'], 450)}")
    lines += [
        f"{each['id']} ({each['severity']}) does not block, as the user dismissed it: {one_line(each['title'], 160)}"
        for each in result["findings"]
        if each["dismissed"] and each["level"] == "blocker"
    ]
    settled = Counter(finding["disposition"] for finding in result["findings"] if not finding["open"])
    if settled:
        lines.append("Settled: " + ", ".join(f"{number} {name}" for name, number in settled.items()) + ".")
    if result["gone"]:
        lines.append(f"No longer raised since the last run: {counted(len(result['gone']), 'finding')}.")
    return lines


def _sections(result: Json) -> list[str]:
    lines = []
    for section in result["sections"]:
        lines += [f"{section['heading']}:"] if section["heading"] else []
        if "rows" in section:
            lines += [
                "| " + " | ".join(one_line(cell, 300) for cell in row) for row in [section["columns"], *section["rows"]]
            ]
        else:
            lines += [f"- {one_line(line, 900)}" for line in section.get("items") or [section["text"]]]
    return lines


def _footnotes(result: Json) -> list[str]:
    seats = ", ".join(f"{seat['seat']} ({ran_on(seat)})" for seat in result["seats"])
    return [
        *(fate_of(edit, "/rebut apply") for edit in result["edits"]),
        *staleness(result["target"]),
        *target_notes(result["target"]),
        f"Run {result['run']}, {counted(len(result['calls']), 'call')}: {seats or 'no seats'}.",
        *run_notes(result),
    ]
