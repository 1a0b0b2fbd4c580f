"""settings.json, edited so that every addition can be taken back to the byte."""

from pathlib import Path
from typing import Any

from rebut.install.json_text import JsonText, KeyPath
from rebut.install.manifest import SettingsRecord
from rebut.sources.diagnostics import Diagnostic, SourceError, quoted
from rebut.sources.documents import parse_json
from rebut.sources.text import decode, read_bytes

SETTINGS = "settings.json"
BOM = "\ufeff"


class SettingsFile:
    """Notes in `record` what was absent, blank or empty before it was added to."""

    def __init__(self, path: Path, label: str, record: SettingsRecord) -> None:
        self.record = record
        self.original = read_bytes(path) if path.exists() else None
        text = decode(self.original or b"", label)
        self._has_json = bool(text.removeprefix(BOM).strip(" \t\r\n"))
        self._text = text
        self.json = JsonText(text if self._has_json else BOM * text.startswith(BOM) + "{}\n")
        self._document = parse_json(self.json.text, label)
        self._touched = False
        self._expect((), dict)

    def content(self) -> bytes | None:
        """None for no file."""
        if not self._touched:
            return self.original
        if self.json.get() or not (self.record.created or self.record.blank is not None):
            return self.json.text.encode("utf-8")
        return None if self.record.blank is None else self.record.blank.encode("utf-8")

    def add(self, container: KeyPath, value: Any, key: str | None = None) -> None:
        """To an object if there is a key, else to a list. A container that is missing is made."""
        if not self.json.has(container):
            self.record.empty.pop(dotted(container), None)
            self.add(container[:-1], [value] if key is None else {key: value}, str(container[-1]))
            return
        self._expect(container, list if key is None else dict)
        if not self.json.get(container):
            self._note_empty(container)
        self.json.append(container, value, key)
        self._touched = True

    def remove(self, path: KeyPath) -> None:
        """A container that this leaves empty goes too, unless it was there before us."""
        self.json.remove(path)
        self._touched = True
        container = path[:-1]
        if self.json.get(container):
            return
        if dotted(container) in self.record.empty:
            self.json.set_interior(container, self.record.empty[dotted(container)])
        elif container:
            self.remove(container)

    def _note_empty(self, container: KeyPath) -> None:
        if not container and not self._touched:
            self.record.created = self.original is None
            self.record.blank = None if self._has_json or self.original is None else self._text
        if container or self._has_json:
            self.record.empty[dotted(container)] = self.json.interior(container)

    def _expect(self, path: KeyPath, kind: type) -> None:
        if not isinstance(self.json.get(path), kind):
            what = quoted(dotted(path)) if path else "the settings"
            message = f"{what} must be {'an object' if kind is dict else 'a list'}"
            raise SourceError([Diagnostic(self._document.place(path), message)])


def dotted(path: KeyPath) -> str:
    return ".".join(map(str, path))
