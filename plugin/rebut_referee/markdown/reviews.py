"""Reviews that earlier runs appended to a document. They are there to be read, not to be quoted or patched."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rebut_referee.markdown.lines import splice
from rebut_referee.markdown.outline import Section, headings, nested

_DATE = r"\W+\d{4}-\d\d-\d\d"


def earlier_reviews(text: str, titles: Sequence[str]) -> list[Section]:
    """The level-2 sections that are headed by one of these titles and a date."""
    if not any(title in text for title in titles):
        return []
    dated = f"(?:{'|'.join(map(re.escape, titles))}){_DATE}"
    return [each for each in nested(text, headings(text)) if each.level == 2 and re.match(dated, each.title)]


def without_reviews(text: str, titles: Sequence[str]) -> str:
    """The text with those reviews blotted out. Every offset and line number stays what it was."""
    spans = [(review.start, review.end) for review in earlier_reviews(text, titles)]
    return splice(text, [(start, end, re.sub(r"[^\r\n]", "\0", text[start:end])) for start, end in spans])
