"""A fault in a file: its place, its source line, and the likely slip."""

import difflib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from rebut_referee.errors import RefusalError

LINE_WIDTH = 120
QUOTE_WIDTH = 60
MOST_CHOICES = 20
MOST_SHOWN = 50


@dataclass(frozen=True, order=True)
class Place:
    """Lines and columns count from 1, as in an editor. `Place(label)` is the file as a whole."""

    label: str
    line: int = 0
    column: int = 0
    length: int = 1
    source_line: str = ""

    def __str__(self) -> str:
        return printable(f"{self.label}:{self.line}:{self.column}" if self.line else self.label)


@dataclass(frozen=True, order=True)
class Diagnostic:
    place: Place
    message: str
    hint: str = ""

    def __str__(self) -> str:
        lines = [f"{self.place}: error: {printable(self.message)}"]
        if self.place.source_line.strip():
            lines += _excerpt(self.place)
        if self.hint:
            lines.append(f"   hint: {printable(self.hint)}")
        return "\n".join(lines)


class SourceError(RefusalError):
    """Every fault found, in reading order."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = sorted(set(diagnostics))
        shown = [str(diagnostic) for diagnostic in self.diagnostics[:MOST_SHOWN]]
        if len(self.diagnostics) > MOST_SHOWN:
            shown.append(f"... and {len(self.diagnostics) - MOST_SHOWN} more")
        super().__init__("\n".join(shown))


def suggest(word: str, choices: Iterable[str]) -> str:
    """A hint: the choice that was probably meant, or else all of them."""
    options = list(dict.fromkeys(choices))
    if meant := closest(word, options):
        return f"did you mean {quoted(meant)}?"
    return f"expected {either(map(quoted, options))}" if options else ""


def closest(word: str, choices: Iterable[str], likeness: float = 0.7) -> str | None:
    by_lower_case = {choice.lower(): choice for choice in choices}
    matches = difflib.get_close_matches(word.lower(), by_lower_case, n=1, cutoff=likeness)
    return by_lower_case[matches[0]] if matches else None


def either(words: Iterable[str]) -> str:
    *first, last = dict.fromkeys(words)
    if len(first) >= MOST_CHOICES:
        return f"{', '.join(first[:MOST_CHOICES])} or {len(first) + 1 - MOST_CHOICES} more"
    return f"{', '.join(first)} or {last}" if first else last


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= QUOTE_WIDTH else f'"{text[:QUOTE_WIDTH]}..."'


def printable(text: str) -> str:
    """The text with whatever a terminal would obey, or hide, spelt as an escape."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def _excerpt(place: Place) -> list[str]:
    line, start = place.source_line, place.column - 1
    left = max(0, min(start - LINE_WIDTH // 2, len(line) - LINE_WIDTH))
    right = left + LINE_WIDTH
    end = min(start + place.length, right)
    before = ("..." if left else "") + _shown(line[left:start])
    marked = _shown(line[start:end])
    after = _shown(line[end:right]) + ("..." if right < len(line) else "")
    number = f"{place.line:>5}"
    return [
        f"{number} | {before}{marked}{after}".rstrip(),
        f"{' ' * len(number)} | {' ' * _cells(before)}{'^' * max(1, _cells(marked))}",
    ]


def _shown(text: str) -> str:
    return printable(text.replace("\t", "    "))


def _cells(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text if not unicodedata.combining(c))
