"""What every format says in the same words."""

from datetime import datetime
from itertools import takewhile
from typing import NamedTuple

from rebut_referee.core.records import Finding, Gone, Result, Ruling, Section, ShownEdit, ShownSeat
from rebut_referee.core.summary import exit_words, fate_of, further_reasons, marks_on, place_of, run_notes
from rebut_referee.text import counted

_DETAIL_LABELS = {"falsifier": "Test"}
_FILES_NAMED = 20
_OUTPUT_LINES = 10


class Entry(NamedTuple):
    finding: Finding
    twins: list[Finding]
    """Those that were merged into it."""


class Proof(NamedTuple):
    sentence: str
    outputs: list[tuple[str, str]]
    """Each with its label."""


class Groups(NamedTuple):
    """Each in the result's order, which is the ranking."""

    serious: list[Entry]
    advisory: list[Entry]
    settled: list[Entry]


def standing(result: Result) -> str:
    if result["status"] != "complete":
        return "Not a pass"
    return "Clear" if result["clear"] else "Needs attention"


def reasons(result: Result) -> list[str]:
    """Why it is not clear, besides what the verdict's own meaning says."""
    return further_reasons(result)


def subject(result: Result) -> str:
    return f"{result['protocol']} of {result['target']['label']}"


def entries(result: Result) -> list[Entry]:
    by_id = {each["id"]: Entry(each, []) for each in result["findings"] if not each["merged_into"]}
    for finding in result["findings"]:
        if finding["merged_into"]:
            by_id[finding["merged_into"]].twins.append(finding)
    return list(by_id.values())


def groups(result: Result) -> Groups:
    grouped = Groups([], [], [])
    for entry in entries(result):
        if not entry.finding["open"]:
            grouped.settled.append(entry)
        elif entry.finding["level"] == "minor":
            grouped.advisory.append(entry)
        else:
            grouped.serious.append(entry)
    return grouped


def remarks_and_sections(result: Result) -> tuple[list[Section], list[Section]]:
    """What a protocol says before its first heading goes with the verdict."""
    remarks = list(takewhile(lambda section: not section["heading"], result["sections"]))
    return remarks, result["sections"][len(remarks) :]


def marks(finding: Finding) -> list[str]:
    return [mark.replace("still-open", "still open") for mark in marks_on(finding)]


def first_place(finding: Finding) -> str:
    return place_of(finding["evidence"][0]) if finding["evidence"] else ""


def facts(entry: Entry) -> list[tuple[str, str]]:
    """What a finding claims, label by label."""
    finding = entry.finding
    labelled = [("Failure", finding["failure"]), ("Fix", finding["fix"])]
    for name, text in finding["details"].items():
        labelled.append((_DETAIL_LABELS.get(name, name.replace("_", " ").capitalize()), text))
    for twin in entry.twins:
        source = ", ".join(filter(None, [twin["seat"], first_place(twin)]))
        labelled.append(("Also raised as", f"{twin['id']} ({source}): {twin['title']}"))
    return [(label, text) for label, text in labelled if text]


def act(ruling: Ruling) -> str:
    """What a seat did about a finding."""
    return ruling["verdict"] or ruling["step"]


def said(ruling: Ruling) -> str:
    """Its argument, and the claim that it corrected."""
    was = ruling["was"]
    if not was:
        return ruling["text"]
    claim = " — ".join(filter(None, [was["title"], was["failure"]]))
    return f"{ruling['text']} Corrected from {was['severity']}: “{claim}”".strip()


def ending(finding: Finding) -> str:
    if finding["dismissed"]:
        return f"Dismissed: {finding['dismissed']}"
    return f"Patched at {finding['patched_at']}." if finding["patched_at"] else ""


def aside(entry: Entry) -> str:
    """What goes with the title of a finding that gets one line: a corrected severity, twins, and what settled it."""
    finding, words = entry.finding, []
    severities = [ruling["was"]["severity"] for ruling in finding["history"] if ruling["was"]]
    if severities and severities[0] != finding["severity"]:
        words.append(f"Corrected from {severities[0]}.")
    if entry.twins:
        words.append(f"Also raised as {', '.join(twin['id'] for twin in entry.twins)}.")
    if ending(finding):
        words.append(ending(finding))
    elif not finding["open"] and finding["history"] and finding["history"][-1]["text"]:
        words.append(f"{finding['history'][-1]['seat']}: {finding['history'][-1]['text']}")
    return " ".join(words)


def proofs(result: Result) -> list[Proof]:
    """For each finding that a check was to prove."""
    found = []
    for finding in result["findings"]:
        trial = finding["trial"]
        if trial and (trial["check"] or trial["why"]):
            said = (
                f"Not proved: {trial['why']}." if trial["why"] else f"Proved by its test in {_listed(trial['tests'])}."
            )
            runs = {"With its test alone": trial["failing"], "With the fix": trial["passing"]}
            outputs = [
                (f"{when}, {exit_words(run)}", f"$ {trial['check']}\n{_excerpt(run['output'], trial['quote'])}")
                for when, run in runs.items()
                if run
            ]
            found.append(Proof(f"{finding['id']}: {said}", outputs))
    return found


def _excerpt(output: str, quote: str) -> str:
    """Its last lines, and those before the quoted one."""
    lines = [line[:200] for line in output.split("\n")]
    quoted = next((number for number, line in enumerate(lines) if quote and quote.strip()[:100] in line), -1)
    shown: list[str] = []
    for number, line in enumerate(lines):
        if number >= len(lines) - _OUTPUT_LINES or quoted - _OUTPUT_LINES < number <= quoted:
            shown.append(line)
        elif shown[-1:] != ["…"]:
            shown.append("…")
    return "\n".join(shown)


def edit_note(edit: ShownEdit) -> str:
    return fate_of(edit, "`rebut apply`")


def coverage(result: Result) -> list[str]:
    """What was read, what was skipped for a good reason, and what nobody read."""
    target, parts, unseen = result["target"], result["coverage"]["parts"], result["coverage"]["unseen"]
    extent = counted(len(target["paths"]), "file") if target["paths"] else "the text"
    if parts > 1:
        extent += f" in {parts} parts"
    if target["kind"] == "diff" and target["base"]:
        extent += f", from {target['base'][:10]} to {(target['head'] or 'none')[:10]}"
        extent += " and its uncommitted changes" if target["dirty"] else ""
    lines = [f"Given to the seats: {extent}." if unseen else f"Read: {extent}."]
    skipped, unreviewed = [], list(unseen)
    for each in target["left_out"]:
        if each["unreviewed"]:
            unreviewed.append(f"{each['path']} ({each['why']})")
        else:
            skipped.append(f"{each['path']} ({each['why']})")
    if unreviewed:
        lines.append(f"Unreviewed: {_listed(unreviewed)}.")
    if skipped:
        lines.append(f"Skipped: {_listed(skipped)}.")
    return lines


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _FILES_NAMED} more" if len(names) > _FILES_NAMED else ""
    return ", ".join(names[:_FILES_NAMED]) + more


def notes(result: Result) -> list[str]:
    return run_notes(result)


def circumstances(result: Result) -> list[str]:
    """What a reader should know along with the verdict."""
    earlier = ", then ".join(f"{each['protocol']} {each['run']} ({each['verdict']})" for each in result["follows"])
    return [f"It follows {earlier}."] * bool(earlier) + _comparison(result)


def unraised(result: Result) -> list[Gone]:
    """What an old run lists as gone. Today those are the fixed findings, which stand with the settled ones."""
    return [] if result["parent"] else result["gone"]


def _comparison(result: Result) -> list[str]:
    # Of a run that stopped before it found anything, "0 still open" would read as "all fixed".
    if not result["previous"] or not (result["findings"] or result["status"] == "complete"):
        return []
    memories = [entry.finding["memory"] for entry in entries(result)]
    counts = f"{memories.count('new')} new, {memories.count('still-open')} still open"
    fate = "gone" if unraised(result) else "fixed"
    gone = f", {len(result['gone'])} {fate}" if result["status"] == "complete" else ""
    return [f"Since run {result['previous']}: {counts}{gone}."]


def spending(seats: list[ShownSeat]) -> list[str]:
    """Calls, then tokens and dollars where the host told them."""
    spent = [counted(sum(seat["calls"] for seat in seats), "call")]
    if tokens := sum(seat["tokens"] or 0 for seat in seats):
        spent.append(f"{tokens:,} tokens")
    if cost := sum(seat["cost"] or 0 for seat in seats):
        spent.append(f"${cost:.2f}")
    return spent


def totals(result: Result) -> list[str]:
    if not result["ended"]:
        return spending(result["seats"])
    return [*spending(result["seats"]), duration((moment(result["ended"]) - moment(result["started"])).total_seconds())]


def moment(timestamp: str) -> datetime:
    return datetime.strptime(timestamp, "%Y-%m-%dT%H:%M:%S%z")


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(max(seconds, 0)), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"
