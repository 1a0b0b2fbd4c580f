"""Tell whether two claims about the same words make the same point. Models word a point differently each time."""

from __future__ import annotations

import re

_COMMON = (
    "all and any are because but can could does for from has have into its may never not one only that the their "
    "then there they this was when which while will with without would"
)
_STEM_LETTERS = 5
_SHARED_IN_A_POINT = 0.3
_SHARED_IN_A_WORDING = 0.6


def is_same_point(one: str, other: str, quote: str) -> bool:
    """The quote's own words are left aside, since any point about it may use them."""
    quoted = _stems(quote)
    first, second = _stems(one) - quoted, _stems(other) - quoted
    if not (first and second):
        return one.casefold() == other.casefold()
    return len(first & second) >= _SHARED_IN_A_POINT * min(len(first), len(second))


def is_same_wording(one: str, other: str) -> bool:
    first, second = _stems(one), _stems(other)
    if not (first and second):
        return one.casefold() == other.casefold()
    return len(first & second) > _SHARED_IN_A_WORDING * len(first | second)


def _stems(text: str) -> set[str]:
    words = set(re.findall(r"[^\W_]{3,}|\d+", text.casefold())) - set(_COMMON.split())
    return {word.removesuffix("s")[:_STEM_LETTERS] for word in words}
