"""A journal's text on its way to a file, a terminal or a prompt."""

from __future__ import annotations

import json

# Controls, line separators, and the marks that reorder text on a screen.
_UNPRINTABLE = (*range(0x20), *range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
_ESCAPES = {code: f"\\u{code:04x}" for code in _UNPRINTABLE}


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def printable(text: str) -> str:
    """One harmless line. The escapes are JSON's, so compact JSON keeps its meaning."""
    return text.translate(_ESCAPES).encode("utf-8", "backslashreplace").decode("utf-8")


def one_line(text: str) -> str:
    return " ".join(text.splitlines()).strip()


def clip(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def as_text(value: object) -> str:
    """Other writers leave numbers and arrays where we write text."""
    if value is None:
        return ""
    return value if isinstance(value, str) else compact(value)


def quoted(value: object) -> str:
    return printable(clip(compact(value), 60))
