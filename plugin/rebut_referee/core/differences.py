"""A unified diff of one change, which `git apply` accepts."""

from __future__ import annotations

import difflib
import re


def unified_diff(path: str, before: str | None, after: str) -> str:
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (before or "", after))
    lines = difflib.unified_diff(old, new, "/dev/null" if before is None else f"a/{path}", f"b/{path}")
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
