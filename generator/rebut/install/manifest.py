"""The record of what an install put where. It is committed and cloned, so nothing in it is taken on trust."""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

from rebut.install.site import Site
from rebut.sources.diagnostics import Diagnostic, SourceError, quoted
from rebut.sources.documents import load_json
from rebut_referee.errors import RefusalError

MANIFEST = "rebut-manifest.json"
VERSION = 1
ROOT = "."
BACKUP = ".rebut-backup"

NAME = r"(?!\.\.?(?:/|\Z))[\w.+@ -]{1,200}"
OUR_FILE = rf"agents/rebut-{NAME}\.md|commands/{NAME}\.md|(?:skills/{NAME}|hooks/rebut)(?:/{NAME})+"
OUR_FOLDER = rf"\.|agents|commands|hooks|(?:skills|hooks/rebut)(?:/{NAME})*"


@dataclass
class SettingsRecord:
    """What it takes to give settings.json back as it was. Besides names of keys, it holds only white space."""

    created: bool = False
    blank: str | None = None
    """The whole file, if it was there with no JSON in it."""
    empty: dict[str, str] = field(default_factory=dict)
    """The space between the brackets of each object or list that was there, empty, before we added to it."""
    teams: bool = False
    added: list[str] = field(default_factory=list)
    """The agent-team keys that we added."""


@dataclass
class Manifest:
    files: dict[str, str] = field(default_factory=dict)
    outgoing: dict[str, str] = field(default_factory=dict)
    """Only while a run is under way: the files that it is replacing or removing."""
    backups: dict[str, str] = field(default_factory=dict)
    """Where `--force` moved each foreign file."""
    folders: list[str] = field(default_factory=list)
    """The folders that we created."""
    settings: SettingsRecord = field(default_factory=SettingsRecord)

    @property
    def paths(self) -> set[str]:
        return {*self.files, *self.outgoing, *self.backups}

    def hashes(self, path: str) -> list[str]:
        return [table[path] for table in (self.outgoing, self.files) if path in table]

    def to_bytes(self) -> bytes:
        return json.dumps({"version": VERSION, **asdict(self)}, indent=2, sort_keys=True).encode("utf-8") + b"\n"


def digest(content: bytes) -> str:
    """Line ends do not count: git changes them on checkout under core.autocrlf."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def load_manifest(site: Site) -> Manifest | None:
    if not (site.root / MANIFEST).exists():
        return None
    label = site.label(MANIFEST)
    hint = "restore it from version control, or delete it and run `rebut install --force`"
    try:
        document = load_json(site.root / MANIFEST, label)
    except SourceError as error:
        raise SourceError(Diagnostic(fault.place, fault.message, hint) for fault in error.diagnostics) from None
    version = document.data.get("version") if isinstance(document.data, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise RefusalError(f"{label} has version {version}, and this rebut reads up to {VERSION}", "upgrade rebut")
    if (path := _misfit(document.data, SHAPE)) is not None:
        what = f"what stands at {quoted(str(path[-1]))}" if path else "this"
        raise SourceError([Diagnostic(document.place(path, key=True), f"rebut did not write {what}", hint)])
    fields = {key: value for key, value in document.data.items() if key not in ("version", "settings")}
    return Manifest(**fields, settings=SettingsRecord(**document.data["settings"]))


def _text(pattern: str) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, str) and bool(re.fullmatch(pattern, value))


def _is_hash_of_ours(path: str, value: Any) -> bool:
    return _text(OUR_FILE)(path) and _text("[0-9a-f]{64}")(value)


def _is_backup_of_ours(path: str, value: Any) -> bool:
    return _text(OUR_FILE)(path) and _text(re.escape(path + BACKUP) + r"(?:-\d+)?")(value)


@dataclass
class Table:
    """An object with keys of any name, each checked with its value."""

    fits: Callable[[str, Any], bool]


SHAPE = {
    "version": lambda value: value == VERSION,
    "files": Table(_is_hash_of_ours),
    "outgoing": Table(_is_hash_of_ours),
    "backups": Table(_is_backup_of_ours),
    "folders": [_text(OUR_FOLDER)],
    "settings": {
        "created": lambda value: isinstance(value, bool),
        "blank": lambda value: value is None or _text(r"\ufeff?[ \t\r\n]*")(value),
        "empty": Table(lambda _, value: _text(r"[ \t\r\n]*")(value)),
        "teams": lambda value: isinstance(value, bool),
        "added": [_text(r"[\w.]+")],
    },
}


def _misfit(value: Any, shape: Any, path: tuple[str | int, ...] = ()) -> tuple[str | int, ...] | None:
    """The path of the first value that does not fit."""
    if callable(shape):
        return None if shape(value) else path
    if isinstance(shape, Table) and isinstance(value, dict):
        return next(((*path, key) for key in value if not shape.fits(key, value[key])), None)
    if isinstance(shape, list) and isinstance(value, list):
        return None if all(map(shape[0], value)) else path
    if isinstance(shape, dict) and isinstance(value, dict) and value.keys() == shape.keys():
        return next(filter(None, (_misfit(value[key], shape[key], (*path, key)) for key in shape)), None)
    return path
