"""Rebuilding both sides of each file from the hunks of a unified diff."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from rebut_referee import limits
from rebut_referee.core.patches import Hunk, hunk_of
from rebut_referee.core.target import TargetFile, new_file

_COLOUR = r"\x1b\[[0-9;]*m"


class _Side(NamedTuple):
    path: str | None
    lines: dict[int, str]


def sides_of(diff_text: str, padding: int = limits.SNAPSHOT_BYTES) -> list[TargetFile]:
    """Lines that no hunk shows are empty, so that line numbers are right. Text that is no diff gives []."""
    files: list[TargetFile] = []
    for old, new in _read_files(diff_text):
        texts = []
        for side in (old, new):
            text, padding = _rebuild(side, padding)
            texts.append(text)
        files += entries(old.path or new.path or "", texts[0], new.path or old.path or "", texts[1])
    return files


def without_colour(diff_text: str) -> str:
    return re.sub(_COLOUR, "", diff_text) if re.search(rf"(?m)^{_COLOUR}@@ ", diff_text) else diff_text


def entries(old_path: str, old: str | None, path: str, text: str | None) -> list[TargetFile]:
    """A renamed file can be found under both of its paths."""
    files = [new_file(path, text)]
    if old_path != path:
        files.append(new_file(old_path, None))
    for file in files:
        file["old"] = old
    return files


def _read_files(diff_text: str) -> list[tuple[_Side, _Side]]:
    files: list[tuple[_Side, _Side]] = []
    lines = iter(without_colour(diff_text).removeprefix("\ufeff").removesuffix("\n").split("\n"))
    previous = ""
    for line in lines:
        if line.startswith("+++ ") and previous.startswith("--- "):
            old_path, new_path = _without_prefixes(_path(previous), _path(line))
            files.append((_Side(old_path, {}), _Side(new_path, {})))
        elif files and (header := hunk_of(line)):
            _read_hunk(header, lines, *files[-1])
        previous = line
    return [(old, new) for old, new in files if (old.path and old.lines) or (new.path and new.lines)]


def _read_hunk(header: Hunk, lines: Iterator[str], old: _Side, new: _Side) -> None:
    """Goes by the counts, since a removed line may look like a file's header."""
    old_at, old_count, new_at, new_count = header
    old_end, new_end = old_at + old_count, new_at + new_count
    while old_at < old_end or new_at < new_end:
        line = next(lines, "end")
        mark = line.rstrip("\r")[:1] or " "  # editors strip the space of an empty line
        if mark not in " +-\\":
            return
        if mark in " -":
            old.lines[old_at] = line[1:]
            old_at += 1
        if mark in " +":
            new.lines[new_at] = line[1:]
            new_at += 1


def _rebuild(side: _Side, padding: int) -> tuple[str | None, int]:
    """The text, and the padding that is left. A gap too wide to pad is closed: its lines can still be quoted."""
    if side.path is None:
        return None, padding
    parts, last = [], 0
    for number, line in sorted(side.lines.items()):
        gap = number - last - 1
        if 0 < gap <= min(padding, limits.FILE_BYTES):
            parts.append("\n" * gap)
            padding -= gap
        parts.append(line + "\n")
        last = number
    return "".join(parts), padding


def _path(header: str) -> str | None:
    name = header[4:].rstrip("\r").partition("\t")[0]
    if len(name) > 1 and name[0] == name[-1] == '"':
        escaped = name[1:-1].encode("utf-8", "replace")
        name = re.sub(rb'\\([0-3][0-7]{2}|[abfnrtv"\\])', _unescape, escaped).decode("utf-8", "replace")
    return None if name == "/dev/null" else name


def _unescape(match: re.Match[bytes]) -> bytes:
    return match[0].decode("unicode_escape").encode("latin-1")


def _without_prefixes(old: str | None, new: str | None) -> tuple[str | None, str | None]:
    """Besides a/ and b/, git writes c/, i/, o/ and w/ under diff.mnemonicPrefix, and none under diff.noprefix."""
    if old != new and all(path is None or re.match("[abciow]/", path) for path in (old, new)):
        return old and old[2:], new and new[2:]
    return old, new
