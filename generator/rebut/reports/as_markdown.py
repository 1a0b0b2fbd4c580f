"""The result as a comment on a pull request."""

from collections.abc import Collection, Iterator

from rebut.reports import wording
from rebut.reports.gfm import block, cell, code, text
from rebut.reports.logs import inert
from rebut.reports.wording import Entry
from rebut_referee.core.records import Patch, Result, Ruling, Section, ShownEdit
from rebut_referee.core.summary import place_of, ran_on
from rebut_referee.text import counted, one_line

# A GitHub comment holds 65,536 characters. The rest is for the note on what was left out, and for the caller.
ROOM = 60_000
_LONGEST_QUOTE = 800
_MOST_NOTES = 10


def render(result: Result) -> str:
    """What to type next works only where the run's log is, so a comment that is posted goes without it."""
    steps = "Next:\n\n" + _bullets([f"{code(each['shell'])}: {text(each['does'])}" for each in result["next"]])
    return inert(f"{within(result, ROOM - _size(steps))}\n{steps}\n")


def within(result: Result, room: int, elsewhere: Collection[str] = ()) -> str:
    """What does not fit is left out whole, the least important first.

    A finding whose id is in `elsewhere` has a comment of its own, and gets one line here.
    """
    serious, advisory, settled = wording.groups(result)
    remarks, sections = wording.remarks_and_sections(result)
    top, bottom = _verdict(result), [_coverage_and_notes(result), _seats(result)]
    opening = [_section(remark) for remark in remarks]
    # The short lines come first, or they would read as part of the finding above them.
    findings = [f"- {in_a_line(entry)}" for entry in serious if entry.finding["id"] in elsewhere]
    findings += ["\n\n".join(paragraphs(entry)) for entry in serious if entry.finding["id"] not in elsewhere]
    findings += _lines_under("### Advisory", advisory)
    gone = wording.unraised(result)
    rest = [
        *map(_section, sections),
        *map(_proof, wording.proofs(result)),
        *(part for edit in result["edits"] for part in _edit(edit)),
        _folded(counted(len(settled), "settled finding"), _bullets([in_a_line(entry) for entry in settled])),
        _folded(f"{len(gone)} gone since the last run", _bullets([text(each["title"]) for each in gone])),
    ]
    body = [*opening, *findings, *rest]
    kept = list(fitted(body, room - sum(map(_size, [*top, *bottom]))))
    lost = kept[len(opening) : len(opening) + len(findings)].count("")
    cut = "" if kept == body else _omissions(result, lost)
    return _joined([*top, *kept, cut, *bottom]) + "\n"


def fitted(parts: list[str], room: int) -> Iterator[str]:
    """Each part, or nothing in its place if there is no room left for it."""
    for part in parts:
        if _size(part) <= room:
            room -= _size(part)
            yield part
        else:
            yield ""


def paragraphs(entry: Entry, skipped_quotes: int = 0) -> list[str]:
    finding = entry.finding
    parts = [
        f"### {text(finding['id'])}: {text(finding['title'], 200)}",
        f"{text(' · '.join(wording.marks(finding)))} · raised by {text(finding['seat'])}",
    ]
    for quote in finding["evidence"][skipped_quotes:]:
        parts.append(f"{code(place_of(quote))}\n{block(_shortened(quote['quote']))}")
    parts += [f"**{text(label)}:** {text(claim)}" for label, claim in wording.facts(entry)]
    if finding["history"]:
        parts.append(_bullets([_ruling(ruling) for ruling in finding["history"]]))
    return parts


def in_a_line(entry: Entry) -> str:
    finding = entry.finding
    about = text(", ".join(wording.marks(finding)))
    if place := wording.first_place(finding):
        about += f", {code(place)}"
    line = f"**{text(finding['id'])}** ({about}): {text(finding['title'], 200)}"
    aside = wording.aside(entry)
    return f"{line} — {text(aside, 300)}" if aside else line


def patch_block(patch: Patch) -> str:
    removed = [f"-{line}" for line in patch["old"].splitlines()]
    added = [f"+{line}" for line in patch["new"].splitlines()]
    return block("\n".join([*removed, *added]), "diff")


def _size(part: str) -> int:
    return len(inert(part).encode()) + 2


def _joined(parts: list[str]) -> str:
    """A blank line between two bullets would spread their whole list out."""
    page = ""
    for part in filter(None, parts):
        continues_list = part.startswith("- **") and page.rpartition("\n")[2].startswith("- **")
        page += ("\n" if continues_list else "\n\n") + part
    return page.lstrip("\n")


def _lines_under(heading: str, entries: list[Entry]) -> list[str]:
    lines = [f"- {in_a_line(entry)}" for entry in entries]
    if lines:
        lines[0] = f"{heading}\n\n{lines[0]}"
    return lines


def _omissions(result: Result, lost: int) -> str:
    findings = f", and leaves out {counted(lost, 'open finding')}" if lost else ""
    return f"**This report was cut to fit a comment{findings}.** {code('rebut show ' + result['run'])} has all of it."


def _verdict(result: Result) -> list[str]:
    return [
        f"## {wording.standing(result)}: {text(result['verdict'])}",
        text(result["meaning"]),
        _bullets([text(reason, 500) for reason in wording.reasons(result)]),
        " ".join(text(line, 300) for line in [f"{wording.subject(result)}.", *wording.circumstances(result)]),
    ]


def _coverage_and_notes(result: Result) -> str:
    notes = [text(note, 300) for note in wording.notes(result)]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"And {counted(len(notes) - _MOST_NOTES, 'more note')}."]
    return "---\n\n" + _bullets([*map(text, wording.coverage(result)), *notes])


def _bullets(items: list[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>" if body else ""


def _proof(proof: wording.Proof) -> str:
    outputs = [f"{label}:\n{block(output)}" for label, output in proof.outputs]
    return "\n\n".join([f"**{text(proof.sentence)}**", *outputs])


def _shortened(quote: str) -> str:
    return quote if len(quote) <= _LONGEST_QUOTE else quote[:_LONGEST_QUOTE] + "…"


def _ruling(ruling: Ruling) -> str:
    quotes = [f"{place_of(quote)}: “{one_line(quote['quote'], 160)}”" for quote in ruling["evidence"]]
    said = " ".join(filter(None, [text(wording.said(ruling)), *map(text, quotes)]))
    who = f"{text(ruling['seat'])} ({text(wording.act(ruling))})"
    return f"{who}: {said}" if said else who


def _section(section: Section) -> str:
    if "rows" in section:
        body = _table(section["columns"], section["rows"])
    elif "items" in section:
        body = _bullets([text(item) for item in section["items"]])
    else:
        body = text(section["text"], 3000)
    return f"### {text(section['heading'])}\n\n{body}" if section["heading"] else body


def _table(columns: list[str], rows: list[list[str]]) -> str:
    head, *body = (" | ".join(map(cell, row)) for row in [columns, *rows])
    return "\n".join(f"| {line} |" for line in [head, " | ".join(["---"] * len(columns)), *body])


def _edit(edit: ShownEdit) -> list[str]:
    return [text(wording.edit_note(edit)), _folded("Diff", block(edit["diff"], "diff"))]


def _seats(result: Result) -> str:
    seats = text(", ".join(f"{seat['seat']} ({ran_on(seat)})" for seat in result["seats"]) or "none", 2000)
    return f"rebut run {code(result['run'])}: {text(', '.join(wording.totals(result)))}. Seats: {seats}."
