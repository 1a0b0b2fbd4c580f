"""The result for a terminal. Only rebut's own words start at the margin."""

import textwrap
from collections.abc import Iterable, Iterator

from rebut.reports import wording
from rebut.reports.logs import inert
from rebut_referee.core.data import Json
from rebut_referee.core.summary import place_of, ran_on
from rebut_referee.text import one_line, printable

_WIDTH = 100


def render(result: Json) -> str:
    still_open, settled = wording.open_and_settled(result)
    remarks, sections = wording.remarks_and_sections(result)
    parts = [
        _verdict(result),
        *map(_section, remarks),
        _findings("Open findings", still_open),
        *map(_section, sections),
        _findings("Settled findings", settled),
        _listed("Gone since the last run", [f"{each['title']} ({each['severity']})" for each in result["gone"]]),
        *map(_edit, result["edits"]),
        _listed("Notes", wording.notes(result)),
        _seats(result),
    ]
    return inert("\n\n".join("\n".join(part) for part in parts if part) + "\n")


def aligned(rows: list[list[str]]) -> list[str]:
    rows = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [inert("  ".join(map(str.ljust, row, widths)).rstrip()) for row in rows]


def _verdict(result: Json) -> list[str]:
    about = [f"{wording.standing(result)} · {wording.subject(result)}", *wording.circumstances(result)]
    return [one_line(result["headline"]), *(line for text in about for line in _wrapped(text, 2))]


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


def _findings(heading: str, findings: list[Json]) -> list[str]:
    return _headed(heading, [line for finding in findings for line in ("", *_finding(finding))][1:])


def _finding(finding: Json) -> Iterator[str]:
    yield from _wrapped(f"{finding['id']} ({', '.join(wording.marks(finding))}): {finding['title']}", 2, hang=2)
    yield from _quotes(finding["evidence"], 4)
    for label, text in wording.facts(finding):
        yield from _wrapped(f"{label}: {text}", 4, hang=2)
    for answer in finding["history"]:
        said = f": {answer['text']}" if answer["text"] else ""
        yield from _wrapped(f"{answer['seat']} ({wording.act(answer)}){said}", 4, "- ")
        yield from _quotes(answer["evidence"], 6)
    yield from _wrapped(wording.ending(finding), 4, hang=2)


def _quotes(quotes: list[Json], indent: int) -> Iterator[str]:
    for quote in quotes:
        yield " " * indent + one_line(place_of(quote))
        yield from _verbatim(quote["quote"], " " * indent + "> ")


def _section(section: Json) -> list[str]:
    if "items" in section:
        return _listed(section["heading"], section["items"])
    return _headed(section["heading"], _table(section) if "rows" in section else _wrapped(section["text"], 2))


def _table(section: Json) -> Iterator[str]:
    """A table too wide for the screen is given row by row."""
    lines = [f"  {line}" for line in aligned([section["columns"], *section["rows"]])]
    if max(map(len, lines)) <= _WIDTH:
        yield from lines
        return
    for row in section["rows"]:
        for index, (column, cell) in enumerate(zip(section["columns"], row, strict=True)):
            yield from _wrapped(f"{column}: {cell}", 2, "  " if index else "- ", hang=4)


def _edit(edit: Json) -> list[str]:
    diff = [] if edit["state"] == "applied" else _verbatim(edit["diff"], "  ")
    return [one_line(wording.edit_note(edit)), *diff]


def _seats(result: Json) -> list[str]:
    rows = [[seat["seat"], ran_on(seat), ", ".join(wording.spending([seat]))] for seat in result["seats"]]
    return [f"Run {result['run']}: {', '.join(wording.totals(result))}", *(f"  {line}" for line in aligned(rows))]
