"""The result as a comment on a pull request."""

from collections.abc import Iterator

from rebut.reports import wording
from rebut.reports.gfm import block, cell, code, text
from rebut.reports.logs import inert
from rebut_referee.core.data import Json
from rebut_referee.core.summary import place_of, ran_on
from rebut_referee.text import counted, one_line

# A GitHub comment holds 65,536 characters. The rest is for the note on what was left out, and for the caller.
ROOM = 60_000
_LONGEST_QUOTE = 800


def render(result: Json) -> str:
    return inert(within(result, ROOM, set()))


def within(result: Json, room: int, elsewhere: set[str]) -> str:
    """What does not fit is left out whole, the least important first.

    A finding whose id is in `elsewhere` has a comment of its own, and gets one line here.
    """
    still_open, settled = wording.open_and_settled(result)
    remarks, sections = wording.remarks_and_sections(result)
    top, bottom = [_verdict(result), _notes(result)], _seats(result)
    body = [
        *map(_section, remarks),
        *(f"- {in_a_line(each)}" if each["id"] in elsewhere else _finding(each) for each in still_open),
        *map(_section, sections),
        *(part for edit in result["edits"] for part in _edit(edit)),
        _folded(counted(len(settled), "settled finding"), _bullets([in_a_line(each) for each in settled])),
        _folded(f"{len(result['gone'])} gone since the last run", _bullets([text(e["title"]) for e in result["gone"]])),
    ]
    kept = list(fitted(body, room - sum(map(_size, [*top, bottom]))))
    cut = "" if kept == body else _omissions(result, kept[len(remarks) :][: len(still_open)].count(""))
    return "\n\n".join(filter(None, [*top, *kept, cut, bottom])) + "\n"


def _size(part: str) -> int:
    return len(inert(part).encode()) + 2


def fitted(parts: list[str], room: int) -> Iterator[str]:
    for part in parts:
        fits = _size(part) <= room
        room -= _size(part) if fits else 0
        yield part if fits else ""


def _omissions(result: Json, lost: int) -> str:
    findings = f", and leaves out {counted(lost, 'open finding')}" if lost else ""
    return f"**This report was cut to fit a comment{findings}.** {code('rebut show ' + result['run'])} has all of it."


def _verdict(result: Json) -> str:
    word, meaning = wording.verdict(result)
    about = " ".join(text(line, 300) for line in [f"{wording.subject(result)}.", *wording.circumstances(result)])
    return f"## {wording.standing(result)}: {text(word)}\n\n{text(meaning)}\n\n{about}"


def _notes(result: Json) -> str:
    notes = [text(note, 300) for note in wording.notes(result)]
    return _bullets([*notes[:10], f"And {counted(len(notes) - 10, 'more note')}."] if notes[10:] else notes)


def _bullets(items: list[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>" if body else ""


def _finding(finding: Json) -> str:
    return "\n\n".join(paragraphs(finding))


def paragraphs(finding: Json, skipped_quotes: int = 0) -> list[str]:
    quotes = finding["evidence"][skipped_quotes:]
    parts = [
        f"### {text(finding['id'])}: {text(finding['title'], 200)}",
        f"{text(' · '.join(wording.marks(finding)))} · raised by {text(finding['seat'])}",
        *(f"{code(place_of(quote))}\n{block(_shortened(quote['quote']))}" for quote in quotes),
        *(f"**{text(label)}:** {text(claim)}" for label, claim in wording.facts(finding)),
        _bullets([_answer(answer) for answer in finding["history"]]),
    ]
    return list(filter(None, parts))


def patch_block(patch: Json) -> str:
    removed = [f"-{line}" for line in patch["old"].splitlines()]
    added = [f"+{line}" for line in patch["new"].splitlines()]
    return block("\n".join([*removed, *added]), "diff")


def _shortened(quote: str) -> str:
    return quote if len(quote) <= _LONGEST_QUOTE else quote[:_LONGEST_QUOTE] + "…"


def _answer(answer: Json) -> str:
    quotes = [f"{place_of(quote)}: “{one_line(quote['quote'], 160)}”" for quote in answer["evidence"]]
    said = " ".join(filter(None, [text(answer["text"], 600), *map(text, quotes)]))
    return f"{text(answer['seat'])} ({text(wording.act(answer))}){': ' if said else ''}{said}"


def in_a_line(finding: Json) -> str:
    places = "".join(f", {code(place_of(quote))}" for quote in finding["evidence"][:1])
    line = (
        f"**{text(finding['id'])}** ({text(', '.join(wording.marks(finding)))}{places}): {text(finding['title'], 200)}"
    )
    return f"{line} — {text(wording.ending(finding), 300)}" if wording.ending(finding) else line


def _section(section: Json) -> str:
    if "rows" in section:
        body = _table(section["columns"], section["rows"])
    else:
        body = (
            _bullets([text(item) for item in section["items"]]) if "items" in section else text(section["text"], 3000)
        )
    return f"### {text(section['heading'])}\n\n{body}" if section["heading"] else body


def _table(columns: list[str], rows: list[list[str]]) -> str:
    head, *body = (" | ".join(map(cell, row)) for row in [columns, *rows])
    return "\n".join(f"| {line} |" for line in [head, " | ".join(["---"] * len(columns)), *body])


def _edit(edit: Json) -> list[str]:
    return [text(wording.edit_note(edit)), _folded("Diff", block(edit["diff"], "diff"))]


def _seats(result: Json) -> str:
    seats = text(", ".join(f"{seat['seat']} ({ran_on(seat)})" for seat in result["seats"]) or "none", 2000)
    return f"---\n\nrebut run {code(result['run'])}: {text(', '.join(wording.totals(result)))}. Seats: {seats}."
