"""Protocols, events and results are plain JSON, so that a log can hold them as they are."""

from __future__ import annotations

from typing import Any

from rebut_referee.typed import NotRequired, TypedDict

__all__ = ["LEAD", "SEAT_NAME", "Expression", "Json", "NotRequired", "Scope", "Template", "TypedDict"]

Json = dict[str, Any]
"""Data whose keys are not ours to declare: a report, a hook's payload, a user's settings."""
Scope = dict[str, Any]
"""The names that an expression may read, with their values."""
Expression = list[Any]
"""An operator's name followed by its operands, as the generator compiled it."""
Template = list[Any]
"""A spec's own words, with expressions between them."""

LEAD = "lead"
"""Stands where a seat's name would, for steps that the main conversation carries out."""
SEAT_NAME = r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}"
