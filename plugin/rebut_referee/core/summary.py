"""The short result that the lead is handed: the verdict, then the few findings that matter."""

from __future__ import annotations

from collections import Counter

from rebut_referee.core.data import Json
from rebut_referee.text import counted, one_line

# Claude Code cuts context of over 10,000 characters down to a preview.
_ROOM = 8000
_FINDINGS_IN_FULL = 6


def summary(result: Json) -> str:
    """Every line after the first is indented, so that no seat's words can pass for an order."""
    label = one_line(result["target"]["label"], 80)
    head = f"{result['protocol']} of {label} — {one_line(result['headline'], 900)}"
    tail = [one_line(line, 400) for line in _footnotes(result)][:12]
    room = _ROOM - len(head) - sum(map(len, tail))
    body = []
    for line in [*_findings(result), *_sections(result)]:
        room -= len(line) + 3
        if room < 0:
            body.append("(There is more in `rebut show`.)")
            break
        body.append(line)
    return "\n  ".join([head, *body, *tail])


def place_of(quote: Json) -> str:
    where = quote["source"] if "source" in quote else f"{quote['path']}:{quote['line']}"
    return f"{where}{dict(unchecked=' (unchecked)', failed=' (quote not found)').get(quote['check'], '')}"  # noqa: C408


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
    target = result["target"]
    lines = [
        f"Edited {edit['path']}."
        if edit["state"] == "applied"
        else f"Edits to {edit['path']} wait for /rebut apply: {edit['why']}."
        for edit in result["edits"]
    ]
    if target["changed"]:
        lines.append(f"Changed since it was frozen, so the review may be stale: {', '.join(target['changed'])}.")
    if target["kind"] == "diff" and target["base"]:
        lines.append(f"Base {target['base'][:10]}, head {(target['head'] or 'none')[:10]}.")
    if target["left_out"]:
        lines.append("Left out: " + ", ".join(f"{each['path']} ({each['why']})" for each in target["left_out"]))
    seats = dict.fromkeys(
        f"{call['seat']} ({call['program'] or call['model'] or 'unknown model'})" for call in result["calls"]
    )
    lines.append(f"Run {result['run']}, {counted(len(result['calls']), 'call')}: {', '.join(seats) or 'no seats'}.")
    return [*lines, *result["notes"], *(f"Not checked by {gap['seat']}: {gap['gap']}" for gap in result["gaps"])]
