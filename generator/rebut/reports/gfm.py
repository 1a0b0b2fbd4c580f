"""Untrusted text for GitHub, which finds links and mentions even in escaped Markdown. Only code is left alone."""

import re

from rebut_referee.text import one_line, printable

_WORD = re.compile(r"(?:`[^`]+`|\S)+")
_SPAN = re.compile(r"`([^` ][^`]*)`")
_LIVE = re.compile(r"[@`$]|://|www\.|(?:#|gh-)\d|:[a-z_+-][\w+-]*:", re.IGNORECASE)
_MARKUP = re.compile(r"[\\*_\[\]<>~&#]")
_OPENER = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[-+=]))")


def text(value: str, longest: int = 1000) -> str:
    """One line that shows as it is, and links, mentions and embeds nothing."""
    return _OPENER.sub(r"\g<0>\\", _WORD.sub(lambda word: _inert(word[0]), one_line(value, longest)))


def cell(value: str) -> str:
    """A table takes one backslash off each bar, in code too, before it reads the cell."""
    return text(value, 500).replace("|", "\\|")


def code(value: str) -> str:
    ticks, space = _fence(value, 1), " " if "`" in value else ""
    return f"{ticks}{space}{one_line(value, 1000)}{space}{ticks}"


def block(value: str, language: str = "text") -> str:
    body, fence = printable(value).removesuffix("\n"), _fence(value, 3)
    return f"{fence}{language}\n{body}\n{fence}"


def _inert(word: str) -> str:
    parts = _SPAN.split(word)
    plain = parts[::2]
    # Two code spans with nothing between them would run together.
    if all(plain[1:-1]) and not any(map(_LIVE.search, plain)):
        return "".join(code(part) if n % 2 else _MARKUP.sub(r"\\\g<0>", part) for n, part in enumerate(parts))
    opened = word.lstrip("(\"'“")
    core = opened.rstrip(")\"'”.,;?!")
    return word[: len(word) - len(opened)] + code(core) + opened[len(core) :]


def _fence(value: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", value))])
