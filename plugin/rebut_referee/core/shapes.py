"""Hold a value against its shape, and keep only what the shape asks for."""

from __future__ import annotations

import json
from typing import Any

from rebut_referee import limits
from rebut_referee.core import values
from rebut_referee.core.data import Json, Scope
from rebut_referee.core.evidence import Sources
from rebut_referee.core.expressions import choices, evaluate
from rebut_referee.core.operations import field, items
from rebut_referee.core.protocol import Shape, is_optional
from rebut_referee.core.records import Evidence, Patch
from rebut_referee.core.target import UNNAMED
from rebut_referee.core.values import LONGEST_PLACE, expect
from rebut_referee.errors import RefusalError
from rebut_referee.markdown.patches import locate
from rebut_referee.markdown.reviews import without_reviews

EMPTY: tuple[Any, ...] = (None, "", [], {})
_MAY_SAY_NOTHING = ("text", "fix", "patch", "evidence")
_NOTHING = ("n/a", "none", "null", "nil", "false", "not applicable", "-")
_PLAIN = {"text": values.text, "name": values.name, "path": values.path, "flag": values.flag}


class Inspection:
    """`faults` make a value unusable. `doubts` spoil only the item that they are in, such as a quote that fails."""

    def __init__(self, scope: Scope, sources: Sources) -> None:
        self.scope = scope
        self.sources = sources
        self.faults: list[str] = []
        self.doubts: list[str] = []

    def check(self, shape: Shape, value: Any, where: str) -> Any:
        """None if the value is at fault."""
        try:
            return self._read(shape, value, where)
        except RefusalError as fault:
            self.faults.append(f"{where} {fault.message}")
            return None

    def _read(self, shape: Shape, value: Any, where: str) -> Any:
        kind = shape["type"]
        if kind == "record":
            return self.record(shape, value, where)
        if kind == "list":
            return self._list(shape, value, where)
        if kind == "one_per":
            return self.rows(shape, value, where, [])
        if kind == "one_of":
            return values.choice(value, choices(shape, self.scope), is_severity=where.endswith("severity"))
        if kind == "range":
            return values.whole(value, shape["min"], shape["max"])
        if kind == "evidence":
            return self._evidence(value, where)
        if kind == "patch":
            return self._patch(value, where)
        if kind == "patches":
            return self._patches(value, where)
        if kind == "fix":
            return self._fix(value, where)
        return _PLAIN[kind](value)

    def record(self, shape: Shape, value: Any, where: str) -> Json:
        expect(isinstance(value, dict), "an object")
        doubts = len(self.doubts)
        record: Json = {}
        fields = shape["fields"]
        # Conditions read the fields beside them as they were meant, so those are read first.
        for name in sorted(fields, key=lambda name: "needed_if" in fields[name]):
            inner = fields[name]
            needed = not is_optional(inner)
            if "needed_if" in inner:
                beside = {other: record.get(other, value.get(other)) for other in fields}
                needed = bool(evaluate(inner["needed_if"], {**self.scope, **beside}))
            found = self._field(inner, value.get(name), f"{where}.{name}".lstrip("."), needed)
            if found is not None:
                record[name] = found
        record = {name: record[name] for name in fields if name in record}
        return {**record, "verified": len(self.doubts) == doubts} if "cites" in shape else record

    def rows(self, shape: Shape, value: Any, where: str, kept: list[Json]) -> list[Json]:
        """The sound rows of a `one_per`. Those in `kept`, from an earlier reply, stand unless they are sent again."""
        key, wanted = shape["key"], choices(shape, self.scope)
        if isinstance(value, dict):
            keyed = [{key: name, **row} for name, row in value.items() if isinstance(row, dict)]
            value = [value] if key in value else keyed
        found = {row[key]: row for row in kept}
        given: set[Any] = set()
        for index, row in enumerate(items(value)):
            try:
                name = values.choice(row.get(key) if isinstance(row, dict) else None, wanted)
            except RefusalError:
                continue  # It is about nothing that was asked.
            faults = len(self.faults)
            found[name] = {key: name, **self.record(shape["of"], row, f"{where}[{index}]")}
            if name in given:
                self.faults.append(f'{where} has two objects whose "{key}" is {json.dumps(name)}')
            if len(self.faults) > faults:
                del found[name]
            given.add(name)
        if lacking := [name for name in wanted if name not in found and name not in given]:
            listed = json.dumps(lacking, ensure_ascii=False)
            self.faults.append(f'{where} must be a list with one object for each "{key}", and lacks {listed}')
        return [found[name] for name in wanted if name in found]

    def _field(self, shape: Shape, value: Any, where: str, needed: bool) -> Any:
        if not needed and (value in EMPTY or (shape["type"] in _MAY_SAY_NOTHING and _says_nothing(value))):
            return None
        if value is None and shape["type"] in ("list", "patches") and not shape.get("min"):
            return []
        if value is None and shape["type"] != "one_per":
            self.faults.append(f"{where} is missing")
            return None
        return self.check(shape, value, where)

    def _list(self, shape: Shape, value: Any, where: str) -> list[Any]:
        least, most = shape.get("min", 0), shape.get("max", limits.LIST_ITEMS)
        if isinstance(value, dict if shape["of"]["type"] == "record" else str):
            value = [value] if value else []
        expect(isinstance(value, list) and least <= len(value) <= most, f"a list of {least} to {most} entries")
        return [self.check(shape["of"], item, f"{where}[{index}]") for index, item in enumerate(value)]

    def _evidence(self, value: Any, where: str) -> list[Evidence]:
        quotes = value if isinstance(value, list) else [value]
        expect(quotes, f"one quote, or a list of up to {limits.QUOTES_PER_FIELD}")
        return [self._quote(quote, where) for quote in quotes[: limits.QUOTES_PER_FIELD]]

    def _quote(self, value: Any, where: str) -> Evidence:
        expect(isinstance(value, dict), 'an object: {"path", "line", "quote"}')
        quote = values.text(value.get("quote"), limits.LONGEST_QUOTE, '"quote"')
        path, line = value.get("path") or value.get("file"), values.line(value.get("line"))
        if not path and value.get("source"):
            source = values.text(value["source"], LONGEST_PLACE, '"source"')
            path, _, place = source.partition(":")
            if not self.sources.has_file(path):
                return {"source": source, "quote": quote, "check": "unchecked"}
            line = line or values.line(place)
        path = values.text(path or (UNNAMED if self.sources.target["path"] else None), LONGEST_PLACE, '"path"')
        try:
            return self.sources.check(path, line, quote)
        except RefusalError as doubt:
            self.doubts.append(f"{where}: {doubt.message}")
            return {"path": path, "line": line or 1, "quote": quote, "check": "failed"}

    def _patch(self, value: Any, where: str) -> Patch:
        expect(isinstance(value, dict) and isinstance(value.get("new"), str), 'an object: {"old", "new"}')
        old = values.text(value.get("old"), part='"old"')
        new = values.text(value["new"], part='"new"') if value["new"].strip() else value["new"]
        named = self.sources.name(value["path"]) if isinstance(value.get("path"), str) else None
        places = []
        for file in self.sources.target["files"]:
            if file["text"] and not file["context"] and named in (None, file["path"]):
                searched = without_reviews(file["text"], self.sources.review_titles)
                places += [file["path"] for _ in locate(searched, old)]
        if len(places) == 1:
            return {"path": places[0], "old": old, "new": new}
        found = "more than once; quote more of it" if places else "nowhere; copy it exactly, white space included"
        self.doubts.append(f'{where}: "old" must stand once in the target, and stands {found}')
        return {"path": named, "old": old, "new": new}

    def _patches(self, value: Any, where: str) -> list[Patch]:
        given = [value] if isinstance(value, dict) else value
        expect(isinstance(given, list) and len(given) <= limits.LIST_ITEMS, "a list of patches")
        patches: list[Patch] = []
        for patch in given:
            old, new = field(patch, "old") or "", field(patch, "new")
            expect(isinstance(old, str) and isinstance(new, str), 'a list of objects: {"path", "old", "new"}')
            path = self.sources.name(values.text(patch.get("path") or UNNAMED, LONGEST_PLACE, '"path"'))
            expect(path != UNNAMED, 'a list of patches that each have a "path"')
            patches.append({"path": path, "old": old, "new": values.text(new, part='"new"') if new.strip() else new})
        try:
            self.sources.fit(patches)
        except RefusalError as doubt:
            self.doubts.append(f"{where}: {doubt.message}. Send all of the patches again")
        return patches

    def _fix(self, value: Any, where: str) -> str | Patch:
        """A fix is only advice, so a patch that does not fit is kept as a sentence."""
        if not isinstance(value, dict):
            return values.text(value)
        trial = Inspection(self.scope, self.sources)
        patch = trial._patch(value, where)
        return f"Replace “{patch['old']}” with “{patch['new']}”" if trial.doubts else patch


def _says_nothing(value: Any) -> bool:
    """Models fill in a field that they could leave out. "No." is a sentence, and may be the answer."""
    return isinstance(value, str) and (value.strip(" .").casefold() in _NOTHING or value.strip().casefold() == "no")
