"""Tell an uncommitted change that was thrown away from one that was built on, and put the first kind back."""

from __future__ import annotations

import difflib
from collections import Counter
from typing import NamedTuple

_SIMILAR = 0.6
_LINES_COMPARED = 50


class _Hunk(NamedTuple):
    """Lines `start` to `end` of the base, and what stands in their place."""

    start: int
    end: int
    lines: list[bytes]

    def overlaps(self, other: _Hunk) -> bool:
        return self.start < other.end and other.start < self.end

    def touches(self, other: _Hunk) -> bool:
        return self.start <= other.end and other.start <= self.end


def with_lost_changes(base: bytes, kept: bytes, now: bytes) -> bytes:
    """`now`, with each change from `base` to `kept` that it has gone back on. One that was rewritten is left so."""
    base_lines, kept_lines, now_lines = (data.splitlines(keepends=True) for data in (base, kept, now))
    later = _hunks(base_lines, now_lines)
    counts = _counts(base_lines), _counts(kept_lines), _counts(now_lines)
    lost = [hunk for hunk in _hunks(base_lines, kept_lines) if _is_undone(hunk, base_lines, *counts)]
    for hunk in reversed(lost):
        if any(hunk.overlaps(other) or (hunk.touches(other) and _rewrites(other, hunk)) for other in later):
            continue
        shift = sum(len(other.lines) - (other.end - other.start) for other in later if other.end <= hunk.start)
        now_lines[hunk.start + shift : hunk.end + shift] = hunk.lines
    ended = [line if line.endswith((b"\n", b"\r")) else line + b"\n" for line in now_lines[:-1]]
    return b"".join([*ended, *now_lines[-1:]])


def lost_lines(base: bytes, kept: bytes, now: bytes) -> int:
    """How many of the lines that only `kept` had are no longer there."""
    own = _counts(kept.splitlines()).keys() - _counts(base.splitlines()).keys()
    return len(own - _counts(now.splitlines()).keys())


def _hunks(base: list[bytes], changed: list[bytes]) -> list[_Hunk]:
    """Line ends are no change: git may keep other ones than the checkout has."""
    old, new = ([line.rstrip(b"\r\n") for line in lines] for lines in (base, changed))
    opcodes = difflib.SequenceMatcher(None, old, new).get_opcodes()
    return [_Hunk(start, end, changed[first:last]) for tag, start, end, first, last in opcodes if tag != "equal"]


def _counts(lines: list[bytes]) -> Counter[bytes]:
    return Counter(line.strip() for line in lines if line.strip())


def _is_undone(
    hunk: _Hunk, base: list[bytes], in_base: Counter[bytes], in_kept: Counter[bytes], in_now: Counter[bytes]
) -> bool:
    """By counting lines, since two diffs may place the same change differently."""
    added = [line for line in _counts(hunk.lines) if in_kept[line] > in_base[line]]
    removed = [line for line in _counts(base[hunk.start : hunk.end]) if in_kept[line] < in_base[line]]
    distinct = [line for line in added if not in_base[line]]
    if distinct:
        return not any(in_now[line] for line in distinct)
    are_gone = all(in_now[line] <= in_base[line] for line in added)
    return bool(added or removed) and are_gone and all(in_now[line] >= in_base[line] for line in removed)


def _rewrites(later: _Hunk, earlier: _Hunk) -> bool:
    theirs = [line.strip() for line in later.lines[:_LINES_COMPARED]]
    ours = list(_counts(earlier.lines))[:_LINES_COMPARED]
    alike = [line for line in ours if difflib.get_close_matches(line, theirs, 1, _SIMILAR)]
    return 2 * len(alike) > len(ours) or not ours
