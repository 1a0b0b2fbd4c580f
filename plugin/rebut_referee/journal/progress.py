"""Where a change stands, folded from its whole journal in bounded memory."""

from __future__ import annotations

from collections.abc import Iterable

from rebut_referee.journal.reading import parse_line
from rebut_referee.journal.text import as_text, clip, one_line
from rebut_referee.journal.vocabulary import Entry

Item = dict[str, str]

KEPT_ITEMS = 1_000
# The fields that each section keeps, and the most characters of each.
_SECTIONS = {
    "handoff": {"ts": 30, "input": 200, "output": 200},
    "blocked": {"ref": 60, "input": 80, "output": 200},
    "open": {"ref": 60},
    "verdicts": {"ref": 60, "note": 20, "output": 200},
    "decisions": {"input": 80, "output": 200},
}


class Progress:
    def __init__(self, lines: Iterable[bytes]) -> None:
        self.entries = 0
        self.faulty_lines = 0
        self.overflowed: set[str] = set()
        self._sections: dict[str, dict[object, Item]] = {name: {} for name in _SECTIONS}
        for entry, fault in map(parse_line, filter(bytes.strip, lines)):
            self.faulty_lines += fault is not None
            if entry is not None:
                self.entries += 1
                self._take(entry)

    def sections(self) -> dict[str, list[Item]]:
        """What matters most comes first: the newest, and verdicts that did not pass before those that did."""
        sections = {name: list(reversed(items.values())) for name, items in self._sections.items()}
        sections["verdicts"].sort(key=lambda item: item["note"] == "pass")
        return sections

    def _take(self, entry: Entry) -> None:
        event = entry.get("event")
        task = hash(as_text(entry.get("ref")).strip())  # A ref can be as long as a line.
        if event in ("task.start", "task.blocked", "task.complete"):
            self._sections["open"].pop(task, None)
            self._sections["blocked"].pop(task, None)
        if event == "task.start":
            self._keep("open", task, entry)
        elif event == "task.blocked":
            self._keep("blocked", task, entry)
        elif event == "verifier.result":
            self._keep("verdicts", task, {**entry, "output": ""} if entry.get("note") == "pass" else entry)
        elif event == "decision":
            self._keep("decisions", self.entries, entry)
        elif event == "handoff":
            self._keep("handoff", "last", entry)

    def _keep(self, section: str, key: object, entry: Entry) -> None:
        items = self._sections[section]
        items.pop(key, None)
        items[key] = {name: clip(one_line(as_text(entry.get(name))), n) for name, n in _SECTIONS[section].items()}
        if len(items) > KEPT_ITEMS:
            del items[next(iter(items))]
            self.overflowed.add(section)
