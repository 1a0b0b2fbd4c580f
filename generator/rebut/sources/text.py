"""A file's text, and the place of any offset in it."""

import re
from bisect import bisect_right
from functools import cached_property
from pathlib import Path

from rebut.sources import limits
from rebut.sources.diagnostics import Diagnostic, Place, SourceError


class Source:
    """Text without its BOM, and with every line end as a line feed."""

    def __init__(self, text: str, label: str) -> None:
        _check_size(len(text), label)
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.label = label

    def place(self, start: int, end: int) -> Place:
        """A span of several lines is marked on its first."""
        number = bisect_right(self._line_starts, start)
        line, offset = self._lines[number - 1], start - self._line_starts[number - 1]
        marked = line[offset : offset + end - start].rstrip()
        return Place(self.label, number, offset + 1, max(1, len(marked)), line)

    def error(self, start: int, message: str, hint: str = "") -> SourceError:
        return SourceError([Diagnostic(self.place(start, start + 1), message, hint)])

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]


def read_bytes(path: Path) -> bytes:
    """Never more than it takes for `decode` to see that the file is too large."""
    with path.open("rb") as file:
        return file.read(limits.FILE_BYTES + 1)


def decode(content: bytes, label: str) -> str:
    _check_size(len(content), label)
    try:
        return content.decode("utf-8")
    except UnicodeDecodeError as error:
        start = len(Source(content[: error.start].decode("utf-8"), label).text)
        source = Source(content.decode("utf-8", "replace"), label)
        raise source.error(start, "the file is not UTF-8", "save it as UTF-8") from None


def _check_size(size: int, label: str) -> None:
    if size > limits.FILE_BYTES:
        raise SourceError([Diagnostic(Place(label), f"the file is over the limit of {limits.FILE_BYTES:,} bytes")])
