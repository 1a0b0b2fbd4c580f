"""Keep text from being a command to the CI runner whose log it lands in.

GitHub's runner obeys `::name::` at the start of a line and `##[name]` anywhere in one. Azure's obeys `##vso[name]`.
"""

import json
import re

# The runner compares text in a way that can skip an invisible character, so one cannot part a command, or hide it.
_INVISIBLE = "\u00ad\u034f\u180e\u200b-\u200f\u2060-\u2064\ufe00-\ufe0f\ufeff"
_GAP = f"[{_INVISIBLE}]*"
_BRACKET = re.compile(rf"(#{_GAP}#{_GAP}(?:vso)?)\[")
_COLONS = re.compile(rf"^((?:[^\S\n]|[{_INVISIBLE}])*:{_GAP}):", re.MULTILINE)


def inert(text: str) -> str:
    """With a space put into whatever would be a command."""
    return _COLONS.sub(r"\1 :", _BRACKET.sub(r"\1 [", text))


def inert_html(page: str) -> str:
    """It reads the same in a browser."""
    return _COLONS.sub(r"\1&#58;", _BRACKET.sub(r"\1&#91;", page))


def inert_json(value: object) -> str:
    """It parses to the same value. It is ASCII, so no control character or direction override reaches a terminal."""
    return _BRACKET.sub(r"\1\\u005b", json.dumps(value, indent=2)) + "\n"
