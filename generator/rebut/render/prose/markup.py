"""Markdown in which a spec's words stay text."""

import re
from collections.abc import Iterable, Sequence

from rebut_referee.markdown.escape import inline


def code(text: object) -> str:
    line = " ".join(str(text).split())
    ticks = "`" * (_longest_run(line) + 1)
    return f"{ticks} {line} {ticks}" if "`" in line else f"`{line}`"


def codes(texts: Iterable[object], last: str = "and") -> str:
    return listed([code(text) for text in texts], last)


def fenced(text: str, language: str = "text") -> str:
    fence = "`" * max(3, _longest_run(text) + 1)
    return f"{fence}{language}\n{text}\n{fence}"


def listed(words: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def bullets(lines: Iterable[str]) -> str:
    """Empty lines are left out. A line may carry a list of its own below it."""
    return "\n".join("- " + line.replace("\n", "\n  ") for line in lines if line)


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Cells are Markdown already."""
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join("| " + " | ".join(re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in line) + " |" for line in lines)


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def section(heading: str, *parts: str) -> str:
    """Nothing, if there is nothing to put under the heading."""
    return paragraphs(heading, *parts) if any(parts) else ""


def labelled(label: str, text: str | None) -> str:
    return f"{label}: {inline(text)}" if text else ""


def _longest_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
