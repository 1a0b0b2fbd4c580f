"""Adds and removes members of valid JSON text in its own style. Removing what was added gives the same text back."""

import json
import re
from typing import Any, NamedTuple

KeyPath = tuple[str | int, ...]
BETWEEN = re.compile(r"[\ufeff \t\r\n,:]*")
MARGIN = re.compile(r"[ \t]*")
DECODER = json.JSONDecoder()


class Span(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


class JsonText:
    def __init__(self, text: str) -> None:
        self.text = text

    def get(self, path: KeyPath = ()) -> Any:
        """None if there is no such value."""
        span = self._find(path)
        return DECODER.raw_decode(self.text, span.value_start)[0] if span else None

    def has(self, path: KeyPath) -> bool:
        return self._find(path) is not None

    def interior(self, path: KeyPath) -> str:
        """What stands between a container's brackets."""
        span = self._span(path)
        return self.text[span.value_start + 1 : span.end - 1]

    def set_interior(self, path: KeyPath, interior: str) -> None:
        span = self._span(path)
        self._splice(span.value_start + 1, span.end - 1, interior)

    def append(self, path: KeyPath, value: Any, key: str | None = None) -> None:
        container = self._span(path)
        if members := self._members(container):
            gap = self._space_before(members[-1].start)
            self._splice(members[-1].end, members[-1].end, "," + self._spell(key, value, gap))
        elif indent := self._indent():
            closing = ("\r\n" if "\r\n" in self.text else "\n") + self._margin(container.start)
            self.set_interior(path, self._spell(key, value, closing + indent) + closing)
        else:
            self.set_interior(path, self._spell(key, value, ""))

    def remove(self, path: KeyPath) -> None:
        members = self._members(self._span(path[:-1]))
        index = [member.key for member in members].index(path[-1])
        if index:
            self._splice(members[index - 1].end, members[index].end, "")
        elif members[1:]:
            self._splice(members[0].start, members[1].start, "")
        else:
            self.set_interior(path[:-1], "")

    def _spell(self, key: str | None, value: Any, gap: str) -> str:
        """A member that follows `gap`: over several lines if the gap breaks the line, else on one."""
        label = "" if key is None else f"{json.dumps(key)}: "
        if not (line_break := re.search(r"\r?\n[ \t]*\Z", gap)):
            return gap + label + json.dumps(value)
        return gap + label + json.dumps(value, indent=self._indent() or "  ").replace("\n", line_break[0])

    def _indent(self) -> str:
        """One level, as the first key has it; none if that key does not start a line."""
        if not (members := self._members(self._span(()))):
            return "  "
        return self._margin(members[0].start) if "\n" in self._space_before(members[0].start) else ""

    def _find(self, path: KeyPath) -> Span | None:
        start = self._skip(0)
        span = Span("", start, start, self._end_of(start))
        for key in path:
            if not (found := [member for member in self._members(span) if member.key == key]):
                return None
            span = found[0]
        return span

    def _span(self, path: KeyPath) -> Span:
        if not (span := self._find(path)):
            raise KeyError(path)
        return span

    def _members(self, container: Span) -> list[Span]:
        opener, at = self.text[container.value_start], container.value_start + 1
        members: list[Span] = []
        while opener in "[{" and self.text[start := self._skip(at)] not in "]}":
            key, key_end = DECODER.raw_decode(self.text, start) if opener == "{" else (len(members), start)
            value_start = self._skip(key_end)
            at = self._end_of(value_start)
            members.append(Span(key, start, value_start, at))
        return members

    def _skip(self, at: int) -> int:
        return at + len(self._match(BETWEEN, at))

    def _end_of(self, start: int) -> int:
        return DECODER.raw_decode(self.text, start)[1]

    def _space_before(self, at: int) -> str:
        return self.text[len(self.text[:at].rstrip()) : at]

    def _margin(self, at: int) -> str:
        return self._match(MARGIN, self.text.rfind("\n", 0, at) + 1)

    def _match(self, pattern: re.Pattern[str], at: int) -> str:
        return match[0] if (match := pattern.match(self.text, at)) else ""

    def _splice(self, start: int, end: int, new: str) -> None:
        self.text = self.text[:start] + new + self.text[end:]
