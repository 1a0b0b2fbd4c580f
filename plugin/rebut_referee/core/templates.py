"""Fill a spec's text with values. The spec's own words are trusted; every value passes through `escape`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from rebut_referee.core.data import Scope, Template
from rebut_referee.core.expressions import evaluate

Escape = Callable[[str], str]


def public(value: Any) -> Any:
    """Without what is absent, and without the lines that the referee keeps around a quote."""
    if isinstance(value, list):
        return [public(inner) for inner in value]
    if not isinstance(value, dict):
        return value
    hidden = "context" if value.get("check") == "verified" else None
    return {name: public(inner) for name, inner in value.items() if inner is not None and name != hidden}


def spoken(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        value = [f"{name}: {spoken(inner)}" for name, inner in public(value).items() if inner]
    if isinstance(value, list):
        parts = [spoken(part) for part in value]
        return ("; " if any(" " in part for part in parts) else ", ").join(parts)
    return "" if value is None else str(value)


def fill(template: Template, scope: Scope, escape: Escape = str) -> str:
    parts = (part if isinstance(part, str) else escape(spoken(evaluate(part, scope))) for part in template)
    return "".join(parts).strip()
