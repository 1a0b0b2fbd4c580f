"""The `status` in a document's front matter, which a protocol may move only among its own words."""

from __future__ import annotations

from rebut_referee.core.data import Expression
from rebut_referee.core.protocol import Protocol
from rebut_referee.core.target import Target
from rebut_referee.formats.kinds import is_prose
from rebut_referee.markdown.front_matter import get_field, set_field


def is_kept_by(protocol: Protocol, target: Target) -> bool:
    """False if the document's status is a word of the user's own."""
    if "status" not in protocol or not is_prose(target["path"] or "", target["text"]):
        return False
    statuses = protocol["status"]
    words = [statuses["running"], statuses["failed"], *_words_of(statuses["done"], protocol)]
    return (get_field(target["text"], "status") or statuses["running"]) in words


def restored(protocol: Protocol, text: str, original: str, frozen: str) -> str:
    """The text without the running status. The user may have edited it since it was frozen."""
    statuses = protocol["status"]
    if text == frozen:
        return original
    if get_field(text, "status") != statuses["running"]:
        return text
    return set_field(text, "status", get_field(original, "status") or statuses["failed"])


def _words_of(expression: Expression, protocol: Protocol) -> list[str]:
    if expression[0] == "value":
        return [str(expression[1])]
    if expression == ["name", "outcome"]:
        return [outcome["name"] for outcome in protocol["outcomes"]]
    operands = [each for each in expression[1:] if isinstance(each, list) and each]
    return [word for operand in operands for word in _words_of(operand, protocol)]
