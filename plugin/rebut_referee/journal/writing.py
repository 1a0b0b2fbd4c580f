"""Writing strictly: an entry is checked whole before the file is touched."""

from __future__ import annotations

import difflib
import time
from collections.abc import Mapping

from rebut_referee.errors import RefusalError
from rebut_referee.journal.storage import LINE_BYTES, append_line
from rebut_referee.journal.text import as_text, clip, compact, one_line, quoted
from rebut_referee.journal.vocabulary import (
    Entry,
    FieldRule,
    Vocabulary,
    bad_value,
    field_rules,
    is_empty,
    missing_fields,
    too_long,
)

_SEE_SCHEMA = "--schema lists the events and their fields"


class BadEntryError(RefusalError):
    """The entry breaks the vocabulary."""


def make_entry(vocabulary: Vocabulary, event: str, fields: Mapping[str, object], *, truncate: bool) -> Entry:
    """Everything but the time, in the file's order. An empty value counts as not given."""
    if event not in vocabulary["events"]:
        raise BadEntryError(f"unknown event {quoted(event)}", _likely_event(vocabulary, event))
    if "ts" in fields or "event" in fields:
        raise BadEntryError("ts and event cannot be given as fields", "the journal writes them itself")
    known, rules = vocabulary["events"][event], field_rules(vocabulary)
    given = {name: value for name, value in fields.items() if not is_empty(value)}
    if fault := missing_fields(event, known["requires"], given):
        raise BadEntryError(fault, _SEE_SCHEMA)
    entry: Entry = {"phase": known["phase"], "event": event}
    entry.update({name: _checked(rule, given[name], truncate) for name, rule in rules.items() if name in given})
    entry.update({name: value for name, value in given.items() if name not in rules})
    _check_line(entry)
    return entry


def append_entry(change_folder: str, entry: Entry) -> str:
    """Returns the line as written, without its line end."""
    return append_line(change_folder, lambda: _stamped_line(entry)).decode("utf-8").removesuffix("\n")


def _checked(rule: FieldRule, value: object, truncate: bool) -> object:
    if fault := bad_value(rule, value):
        raise BadEntryError(fault)
    text = as_text(value)
    if rule.get("integer"):
        return int(text.strip())
    if "longest" not in rule:
        return text
    text = one_line(text)
    if not truncate and (fault := too_long(rule, text)):
        raise BadEntryError(fault, "shorten it, point to a file that holds the rest, or pass --allow-truncate")
    return clip(text, rule["longest"])


def _check_line(entry: Entry) -> None:
    try:
        size = len(_stamped_line(entry))
    except UnicodeEncodeError as error:
        raise BadEntryError("a field is not valid UTF-8") from error
    if size > LINE_BYTES:
        raise BadEntryError(f"the line would take {size:,} bytes, over the limit of {LINE_BYTES:,}")


def _stamped_line(entry: Entry) -> bytes:
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    return (compact({"ts": now, **entry}) + "\n").encode("utf-8")


def _likely_event(vocabulary: Vocabulary, event: str) -> str:
    close = difflib.get_close_matches(event[:60], vocabulary["events"], n=1)
    return f'did you mean "{close[0]}"?' if close else _SEE_SCHEMA
