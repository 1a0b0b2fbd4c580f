"""Make text from users and models safe to show."""

from __future__ import annotations

import re

_NAMED = 8
_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: str) -> str:
    """Without terminal escapes, direction overrides or stray line ends. Tabs and LF stay."""
    if text.replace("\n", "").replace("\t", "").isprintable():
        return text
    return re.sub(_UNPRINTABLE, "\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str, longest: int | None = None) -> str:
    """So that it can neither pass for a line of ours nor move the cursor."""
    line = printable(" ".join(text.split()))
    return line if longest is None or len(line) <= longest else line[: longest - 1] + "…"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(names: list[str]) -> str:
    more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    return one_line(", ".join(names[:_NAMED])) + more


def duration(seconds: float) -> str:
    return counted(round(seconds / 60), "minute") if seconds % 60 == 0 else f"{seconds:g} second{'s' * (seconds != 1)}"


def lines_with_ends(text: str) -> list[str]:
    """Lines as git counts them: only LF ends one."""
    *ended, rest = text.split("\n")
    return [f"{line}\n" for line in ended] + ([rest] if rest else [])
