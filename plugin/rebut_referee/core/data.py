"""Protocols, events and reports are plain JSON, so that a log can hold them as they are."""

from __future__ import annotations

from typing import Any

Json = dict[str, Any]
Expression = list[Any]
"""An operator's name followed by its operands, as the generator compiled it."""

LEAD = "lead"
"""Stands where a seat's name would, for steps that the main conversation carries out."""
