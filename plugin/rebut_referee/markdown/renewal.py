"""A report that has a file to itself, which the user may have written in since."""

from __future__ import annotations

import re
import zlib

from rebut_referee.markdown.lines import line_ending, lines, with_ending

_SEAL = "<!-- rebut wrote the {} lines above ({}), and its next run replaces them. Notes of your own stay. -->"
_ANY_SEAL = r"(?m)^<!-- rebut wrote the (\d{1,9}) lines above \((\w+)\)[^\r\n]*-->[ \t]*(?:\r?\n|\Z)"
_KEPT = "# Earlier report, kept for what you wrote in it"


def renewed(old: str | None, report: str) -> str:
    """The file with the new report in place of the last one. One that is not as we left it stays, below."""
    report = report.rstrip("\n") + "\n\n"
    sealed = report + _SEAL.format(report.count("\n"), _checksum(report)) + "\n"
    if not old or not old.strip():
        return sealed
    ending = line_ending(old)
    if seal := re.search(_ANY_SEAL, old):
        above = list(lines(old, end=seal.start()))[-int(seal[1]) :]
        if above and _checksum(old[above[0].start : seal.start()]) == seal[2]:
            return old[: above[0].start] + with_ending(sealed, ending) + old[seal.end() :]
        old = old[: seal.start()] + old[seal.end() :]
    text = old.removeprefix("\ufeff")
    return old.removesuffix(text) + with_ending(f"{sealed}\n{_KEPT}\n\n", ending) + text


def _checksum(text: str) -> str:
    """Of the words alone, since git and editors change line ends."""
    return f"{zlib.crc32(' '.join(text.split()).encode('utf-8', 'replace')):08x}"
