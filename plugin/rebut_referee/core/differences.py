"""A unified diff of one change, which `git apply` accepts."""

from __future__ import annotations

import difflib
from collections.abc import Iterator

from rebut_referee.text import lines_with_ends

_NEARBY_LINES = 40
_TELLING_LINES = 8


class _Matcher(difflib.SequenceMatcher):  # type: ignore[type-arg]
    """Looks near the top first. To search all of a long document again for each of its hunks would be slow."""

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> difflib.Match:
        if ahi is not None and bhi is not None:
            nearby = super().find_longest_match(alo, min(ahi, alo + _NEARBY_LINES), blo, min(bhi, blo + _NEARBY_LINES))
            if nearby.size >= _TELLING_LINES:
                return nearby
        return super().find_longest_match(alo, ahi, blo, bhi)


def unified_diff(path: str, before: str | None, after: str) -> str:
    lines = list(_hunks(lines_with_ends(before or ""), lines_with_ends(after)))
    if not lines:
        return ""
    header = f"--- {'/dev/null' if before is None else f'a/{path}'}\n+++ b/{path}\n"
    return header + "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    for hunk in _Matcher(None, old, new).get_grouped_opcodes():
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = hunk[0], hunk[-1]
        yield f"@@ -{_range(old_start, old_end)} +{_range(new_start, new_end)} @@\n"
        for kind, old_start, old_end, new_start, new_end in hunk:
            sign = " " if kind == "equal" else "-"
            yield from (sign + line for line in old[old_start:old_end])
            if kind != "equal":
                yield from (f"+{line}" for line in new[new_start:new_end])


def _range(start: int, end: int) -> str:
    """An empty one is named by the line before it."""
    if end - start == 1:
        return str(end)
    return f"{start + 1},{end - start}" if end > start else f"{start},0"
