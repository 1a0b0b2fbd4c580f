"""Lay out what a step sees. No line of it starts at the margin as text, so none can pass for ours."""

from __future__ import annotations

import json
from typing import Any

from rebut_referee.core.pages import lines_of
from rebut_referee.core.templates import public
from rebut_referee.text import printable


def exhibit(label: str, value: Any) -> str:
    value = public(value)
    if isinstance(value, str):
        return f"## {label}\n" + "\n".join(f"> {line}" for line in lines_of(printable(value)))
    entries = value if isinstance(value, list) else [value]
    return f"## {label}\n" + "\n".join(f"> {printable(json.dumps(each, ensure_ascii=False))}" for each in entries)
