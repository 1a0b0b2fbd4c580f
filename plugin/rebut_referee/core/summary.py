"""The short result that the lead is handed: the verdict, then the few findings that matter."""

from __future__ import annotations

from rebut_referee.core.findings import settled_counts
from rebut_referee.core.records import CheckRun, Evidence, Finding, Result, ShownEdit, ShownSeat, ShownTarget
from rebut_referee.text import counted, one_line

ROOM = 8000
"""For what a hook tells the lead. Claude Code cuts context of over 10,000 characters down to a preview."""
_FINDINGS_IN_FULL = 6
_FOOTNOTES = 12
_MORE = "(There is more in `rebut show`.)"
_QUOTE_MARKS = {"unchecked": " (unchecked)", "failed": " (quote not found)"}


def summary(result: Result) -> str:
    """Every line after the first is indented, so that no seat's words can pass for an order."""
    label = one_line(result["target"]["label"], 80)
    head = [f"{result['protocol']} of {label} — {one_line(result['headline'], 900)}"]
    head += [f"Not clear: {one_line(text, 400)}" for text in further_reasons(result)]
    tail = [one_line(line, 400) for line in _footnotes(result)]
    if len(tail) > _FOOTNOTES:
        tail[_FOOTNOTES:] = [_MORE]
    tail.append(what_next(result))
    room = ROOM - sum(map(len, head + tail))
    body = []
    for line in [*_findings(result), *_sections(result)]:
        room -= len(line) + 3
        if room < 0:
            body.append(_MORE)
            break
        body.append(line)
    return "\n  ".join([*head, *body, *tail])


def digest(result: Result) -> str:
    """What the referee itself shows the user, whatever the lead makes of the summary."""
    lines = [f"{result['protocol']} — {one_line(result['headline'], 900)}"]
    lines += [f"Not clear: {one_line(text, 400)}" for text in further_reasons(result)]
    standing = [finding for finding in result["findings"] if finding["open"] and not finding["merged_into"]]
    for finding in standing[:_FINDINGS_IN_FULL]:
        # A plan's path is long, and there is only one.
        lines.append(_heading(finding) if result["target"]["kind"] == "plan" else _in_a_line(finding))
    if len(standing) > _FINDINGS_IN_FULL:
        lines.append(f"… and {counted(len(standing) - _FINDINGS_IN_FULL, 'more finding')}.")
    lines += [line for finding in result["findings"] for line in trial_lines(finding)][:_FOOTNOTES]
    return "\n  ".join([*lines, what_next(result)])


def trial_lines(finding: Finding) -> list[str]:
    """What came of the attempt to mend it."""
    trial = finding["trial"]
    if trial is None:
        return []
    lines = [_heading(finding)]
    if trial["why"]:
        lines.append(f"  Not proved: {one_line(trial['why'], 300)}.")
    elif trial["failing"] and trial["passing"]:
        last_line = trial["passing"]["output"].rpartition("\n")[2]
        lines.append(f"  With its test alone, {exit_words(trial['failing'])}: {one_line(trial['quote'], 200)}")
        lines.append(f"  With the fix, {exit_words(trial['passing'])}: {one_line(last_line, 200)}")
    return lines


def exit_words(run: CheckRun) -> str:
    return "the check failed" if run["status"] is None else f"the check exited {run['status']}"


def marks_on(finding: Finding) -> list[str]:
    proof = None if finding["proof"] == "none" else finding["proof"]
    return list(dict.fromkeys(filter(None, [finding["severity"], finding["disposition"], proof, finding["memory"]])))


def what_next(result: Result) -> str:
    return one_line("Next: " + "; ".join(f"{step['command']} to {step['does']}" for step in result["next"]) + ".")


def further_reasons(result: Result) -> list[str]:
    """Those that the headline does not give."""
    return [reason["text"] for reason in result["reasons"] if reason["text"] not in result["meaning"]]


def place_of(quote: Evidence) -> str:
    where = quote["source"] if "source" in quote else f"{quote['path']}:{quote['line']}"
    if quote.get("side") == "old":
        return f"{where} (before the change)"
    return where + _QUOTE_MARKS.get(quote["check"], "")


def ran_on(seat: ShownSeat) -> str:
    return ", then ".join(seat["ran_on"]) or "unknown model"


def fate_of(edit: ShownEdit, command: str) -> str:
    if edit["state"] == "applied":
        return f"Edited {edit['path']}."
    if edit["state"] == "planned":
        return f"Edits to {edit['path']} are planned, and not yet written."
    why = "they were taken back" if edit["state"] == "undone" else edit["why"]
    return f"Edits to {edit['path']} wait for {command}: {why}."


def target_notes(target: ShownTarget) -> list[str]:
    lines = []
    if target["kind"] == "diff" and target["base"]:
        lines.append(f"Base {target['base'][:10]}, head {(target['head'] or 'none')[:10]}.")
    if target["left_out"]:
        # A line may be cut, so what the user must act on comes first.
        ranked = sorted(target["left_out"], key=lambda each: (not each["unreviewed"], "withheld" not in each["why"]))
        lines.append("Left out: " + ", ".join(f"{each['path']} ({each['why']})" for each in ranked))
    return lines


def run_notes(result: Result) -> list[str]:
    return [*result["notes"], *(f"Not checked by {gap['seat']}: {gap['gap']}" for gap in result["gaps"])]


def _findings(result: Result) -> list[str]:
    findings = [finding for finding in result["findings"] if not finding["merged_into"]]
    lines = []
    for index, finding in enumerate(each for each in findings if each["open"]):
        in_full = finding["level"] != "minor" and index < _FINDINGS_IN_FULL
        lines += _in_full(finding) if in_full else [_in_a_line(finding)]
    for finding in findings:
        lines += trial_lines(finding)
        if finding["dismissed"]:
            title = one_line(finding["title"], 160)
            lines.append(f"{finding['id']} ({finding['severity']}) does not block, as the user dismissed it: {title}")
    if settled := [finding for finding in findings if not finding["open"]]:
        lines.append(settled_counts(settled))
    if result["gone"] and not result["parent"]:
        lines.append(f"No longer raised since the last run: {counted(len(result['gone']), 'finding')}.")
    return lines


def _heading(finding: Finding) -> str:
    return f"{finding['id']} ({', '.join(marks_on(finding))}): {one_line(finding['title'], 160)}"


def _in_a_line(finding: Finding) -> str:
    return " — ".join([_heading(finding), *(one_line(place_of(quote), 120) for quote in finding["evidence"][:1])])


def _in_full(finding: Finding) -> list[str]:
    lines = [_heading(finding)]
    for quote in finding["evidence"][:1]:
        lines.append(f'  {one_line(place_of(quote), 120)}: "{one_line(quote["quote"], 160)}"')
    if finding["failure"]:
        lines.append(f"  Failure: {one_line(finding['failure'], 450)}")
    if finding["fix"]:
        lines.append(f"  Fix: {one_line(finding['fix'], 300)}")
    return lines


def _sections(result: Result) -> list[str]:
    lines = []
    for section in result["sections"]:
        if section["heading"]:
            lines.append(f"{section['heading']}:")
        if "rows" in section:
            for row in [section["columns"], *section["rows"]]:
                lines.append("| " + " | ".join(one_line(cell, 300) for cell in row))
        else:
            lines += [f"- {one_line(line, 900)}" for line in section.get("items") or [section["text"]]]
    return lines


def _footnotes(result: Result) -> list[str]:
    seats = ", ".join(f"{seat['seat']} ({ran_on(seat)})" for seat in result["seats"])
    return [
        *(fate_of(edit, "/rebut apply") for edit in result["edits"]),
        *target_notes(result["target"]),
        f"Run {result['run']}, {counted(len(result['calls']), 'call')}: {seats or 'no seats'}.",
        *run_notes(result),
    ]
