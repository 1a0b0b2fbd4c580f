"""The result for a terminal. Only rebut's own words start at the margin."""

import textwrap
from collections.abc import Iterable, Iterator

from rebut.reports import wording
from rebut.reports.logs import inert
from rebut.reports.wording import Entry
from rebut_referee.core.records import Evidence, Finding, Result, Section, ShownEdit
from rebut_referee.core.summary import place_of, ran_on
from rebut_referee.text import one_line, printable

_WIDTH = 100


def render(result: Result) -> str:
    serious, advisory, settled = wording.groups(result)
    remarks, sections = wording.remarks_and_sections(result)
    gone = wording.unraised(result)
    parts = [
        _verdict(result),
        *map(_section, remarks),
        _headed("Open findings", [line for entry in serious for line in ("", *in_full(entry))][1:]),
        _headed("Advisory", map(_in_a_line, advisory)),
        *map(_section, sections),
        _headed("Settled findings", map(_in_a_line, settled)),
        _headed("Proofs", [line for proof in wording.proofs(result) for line in _proof(proof)]),
        _listed("Gone since the last run", [f"{each['title']} ({each['severity']})" for each in gone]),
        *map(_edit, result["edits"]),
        _listed("Coverage", wording.coverage(result)),
        _listed("Notes", wording.notes(result)),
        _seats(result),
        _headed("Next", [f"  {line}" for line in aligned([[each["shell"], each["does"]] for each in result["next"]])]),
    ]
    return inert("\n\n".join("\n".join(part) for part in parts if part) + "\n")


def aligned(rows: list[list[str]]) -> list[str]:
    rows = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [inert("  ".join(map(str.ljust, row, widths)).rstrip()) for row in rows]


def _verdict(result: Result) -> list[str]:
    lines = [one_line(result["headline"]), *_listed(None, wording.reasons(result))]
    for text in [f"{wording.standing(result)} · {wording.subject(result)}", *wording.circumstances(result)]:
        lines += _wrapped(text, 2)
    return lines


def _wrapped(text: str, indent: int, mark: str = "", hang: int = 0) -> list[str]:
    return textwrap.wrap(
        one_line(text),
        _WIDTH,
        initial_indent=" " * indent + mark,
        subsequent_indent=" " * (indent + (hang or len(mark))),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _verbatim(text: str, margin: str) -> list[str]:
    return [margin + line for line in printable(text).removesuffix("\n").split("\n")]


def _listed(heading: str | None, items: list[str]) -> list[str]:
    return _headed(heading, (line for item in items for line in _wrapped(item, 2, "- ")))


def _headed(heading: str | None, lines: Iterable[str]) -> list[str]:
    body = list(lines)
    return [one_line(heading), *body] if heading and body else body


def _heading(finding: Finding) -> str:
    return f"{finding['id']} ({', '.join(wording.marks(finding))}): {finding['title']}"


def _in_a_line(entry: Entry) -> str:
    parts = [_heading(entry.finding), wording.first_place(entry.finding), wording.aside(entry)]
    return "  " + " — ".join(one_line(part, 200) for part in parts if part)


def in_full(entry: Entry) -> Iterator[str]:
    finding = entry.finding
    yield from _wrapped(_heading(finding), 2, hang=2)
    yield from _quotes(finding["evidence"], 4)
    for label, text in wording.facts(entry):
        yield from _wrapped(f"{label}: {text}", 4, hang=2)
    for ruling in finding["history"]:
        who = f"{ruling['seat']} ({wording.act(ruling)})"
        yield from _wrapped(": ".join(filter(None, [who, wording.said(ruling)])), 4, "- ")
        yield from _quotes(ruling["evidence"], 6)
    yield from _wrapped(wording.ending(finding), 4, hang=2)


def _proof(proof: wording.Proof) -> Iterator[str]:
    yield from _wrapped(proof.sentence, 2, hang=2)
    for label, output in proof.outputs:
        yield f"    {label}:"
        yield from _verbatim(output, "    > ")


def _quotes(quotes: list[Evidence], indent: int) -> Iterator[str]:
    for quote in quotes:
        yield " " * indent + one_line(place_of(quote))
        yield from _verbatim(quote["quote"], " " * indent + "> ")


def _section(section: Section) -> list[str]:
    if "items" in section:
        return _listed(section["heading"], section["items"])
    return _headed(section["heading"], _table(section) if "rows" in section else _wrapped(section["text"], 2))


def _table(section: Section) -> Iterator[str]:
    """A table too wide for the screen is given row by row."""
    lines = [f"  {line}" for line in aligned([section["columns"], *section["rows"]])]
    if max(map(len, lines)) <= _WIDTH:
        yield from lines
        return
    for row in section["rows"]:
        for index, (column, cell) in enumerate(zip(section["columns"], row, strict=True)):
            yield from _wrapped(f"{column}: {cell}", 2, "  " if index else "- ", hang=4)


def _edit(edit: ShownEdit) -> list[str]:
    diff = [] if edit["state"] == "applied" else _verbatim(edit["diff"], "  ")
    return [one_line(wording.edit_note(edit)), *diff]


def _seats(result: Result) -> list[str]:
    rows = [[seat["seat"], ran_on(seat), ", ".join(wording.spending([seat]))] for seat in result["seats"]]
    return [f"Run {result['run']}: {', '.join(wording.totals(result))}", *(f"  {line}" for line in aligned(rows))]
