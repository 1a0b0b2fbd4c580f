"""One finding, chosen by the id that the user typed, and all that is known of it."""

from __future__ import annotations

import re

from rebut_referee.core.records import Evidence, Finding
from rebut_referee.core.summary import place_of, trial_lines
from rebut_referee.errors import RefusalError
from rebut_referee.text import one_line, printable


def looks_like_an_id(word: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z]{1,3}[0-9]{1,6}", word))


def finding_named(findings: list[Finding], typed: str, run: str) -> Finding:
    """One that was merged stands for its twin."""
    by_id = {finding["id"].casefold(): finding for finding in findings}
    if typed.casefold() not in by_id:
        known = ", ".join(finding["id"] for finding in findings) or "none"
        raise RefusalError(f"run {run} has no finding {one_line(typed, 60)!r}", f"its findings: {known}")
    finding = by_id[typed.casefold()]
    return by_id[(finding["merged_into"] or typed).casefold()]


def dossier(finding: Finding, findings: list[Finding]) -> str:
    """Only its first line starts at the margin."""
    lines = [f"{finding['id']} ({finding['severity']}, {finding['disposition']}): {one_line(finding['title'])}"]
    lines += _quotes(finding["evidence"], "")
    facts = {"failure": finding["failure"], "fix": finding["fix"], **finding["details"]}
    lines += [f"{name.replace('_', ' ').capitalize()}: {one_line(text)}" for name, text in facts.items() if text]
    for twin in findings:
        if twin["merged_into"] == finding["id"]:
            lines.append(f"Also raised as {twin['id']}: {one_line(twin['title'])}")
    for ruling in finding["history"]:
        lines.append(one_line(f"- {ruling['seat']} ({ruling['verdict'] or ruling['step']}): {ruling['text']}"))
        if was := ruling["was"]:
            lines.append(f"  Corrected from {was['severity']}: {one_line(was['title'])}")
        lines += _quotes(ruling["evidence"], "  ")
    lines += [line.strip() for line in trial_lines(finding)[1:]]
    if finding["dismissed"]:
        lines.append(f"Dismissed: {one_line(finding['dismissed'])}")
    return "\n  ".join(lines)


def _quotes(quotes: list[Evidence], margin: str) -> list[str]:
    lines = []
    for quote in quotes:
        lines.append(margin + one_line(place_of(quote)))
        lines += [f"{margin}> {line}" for line in printable(quote["quote"]).splitlines()]
    return lines
