"""A quote among the lines around it."""

import re
import unicodedata
from typing import NamedTuple

from rebut_referee.core.pages import squeezed
from rebut_referee.core.records import Evidence


class Line(NamedTuple):
    number: int
    before: str
    quoted: str
    after: str


def excerpt(quote: Evidence) -> list[Line]:
    """No lines if the quote has no context, or runs past the little of it that the log keeps."""
    if "context" not in quote:
        return []
    first = quote["context"]["first_line"]
    texts = [unicodedata.normalize("NFC", text) for text in quote["context"]["lines"]]
    ink = [(row, found.start()) for row, text in enumerate(texts, first) for found in re.finditer(r"\S", text)]
    words, above = squeezed(quote["quote"]), sum(row < quote["line"] for row, _ in ink)
    at = "".join(texts[row - first][column] for row, column in ink).find(words, above)
    if at < 0:
        return []
    lines = [_split(row, text, ink[at], ink[at + len(words) - 1]) for row, text in enumerate(texts, first)]
    return [line for line in lines if ink[0][0] <= line.number <= ink[-1][0]]


def _split(row: int, text: str, first: tuple[int, int], last: tuple[int, int]) -> Line:
    if not first[0] <= row <= last[0]:
        return Line(row, text, "", "")
    start, end = first[1] if row == first[0] else 0, last[1] + 1 if row == last[0] else len(text)
    return Line(row, text[:start], text[start:end], text[end:])
