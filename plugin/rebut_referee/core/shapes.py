"""Hold a report against its shape, and keep only what the shape asks for."""

from __future__ import annotations

import json
import posixpath
import re
from typing import Any

from rebut_referee import limits
from rebut_referee.core.data import Json
from rebut_referee.core.evidence import Sources
from rebut_referee.core.expressions import evaluate
from rebut_referee.core.flow import SEAT_NAME
from rebut_referee.core.operations import items
from rebut_referee.errors import RefusalError

LONGEST_PLACE = 1000
"""Of a path, or of an unchecked quote's source."""


def choices(shape: Json, scope: Json) -> list[Any]:
    """The values that a `one_of` allows, or the keys that a `one_per` wants."""
    values = items(evaluate(shape["choices"], scope))
    keys = (value.get(shape.get("key", "id")) if isinstance(value, dict) else value for value in values)
    return list(dict.fromkeys(key for key in keys if isinstance(key, (str, int))))


def is_optional(shape: Json) -> bool:
    return bool(shape.get("optional")) or "needed_if" in shape


class Inspection:
    """`faults` make a report unusable. `doubts` are quotes and patches that do not hold, which spoil one item."""

    def __init__(self, scope: Json, sources: Sources) -> None:
        self.scope = scope
        self.sources = sources
        self.faults: list[str] = []
        self.doubts: list[str] = []

    def check(self, shape: Json, value: Any, where: str) -> Any:
        try:
            return getattr(self, "_" + shape["type"])(shape, value, where)
        except RefusalError as fault:
            self.faults.append(f"{where or 'the report'} {fault.message}")
            return None

    def _text(self, _shape: Json, value: Any, _where: str) -> str:
        return _string(value, limits.TEXT_CHARACTERS)

    def _name(self, _shape: Json, value: Any, _where: str) -> str:
        _expect(isinstance(value, str) and re.fullmatch(SEAT_NAME, value), "a name of up to 40 letters, digits, - or _")
        return str(value)

    def _path(self, _shape: Json, value: Any, _where: str) -> str:
        path = posixpath.normpath(_string(value, LONGEST_PLACE))
        _expect(path.split("/")[0] not in ("", "..", "~"), "a path inside the project, relative to its root")
        return path

    def _flag(self, _shape: Json, value: Any, _where: str) -> bool:
        _expect(isinstance(value, bool), "true or false")
        return bool(value)

    def _range(self, shape: Json, value: Any, _where: str) -> int:
        _expect(
            _is_whole(value) and shape["min"] <= value <= shape["max"],
            "a whole number from {min} to {max}".format(**shape),
        )
        return int(value)

    def _one_of(self, shape: Json, value: Any, _where: str) -> Any:
        allowed = choices(shape, self.scope)
        _expect(value in allowed and not isinstance(value, bool), f"one of {json.dumps(allowed, ensure_ascii=False)}")
        return value

    def _list(self, shape: Json, value: Any, where: str) -> list[Any]:
        least, most = shape.get("min", 0), shape.get("max", limits.LIST_ITEMS)
        _expect(isinstance(value, list) and least <= len(value) <= most, f"a list of {least} to {most} entries")
        return [self.check(shape["of"], item, f"{where}[{index}]") for index, item in enumerate(value)]

    def _one_per(self, shape: Json, value: Any, where: str) -> list[Json]:
        key, wanted = shape["key"], choices(shape, self.scope)
        rows = [row for row in items(value) if isinstance(row, dict)]
        given = [row.get(key) for row in rows]
        complete = isinstance(value, list) and len(value) == len(wanted) and all(name in given for name in wanted)
        _expect(
            complete, f'a list with exactly one object for each "{key}" of {json.dumps(wanted, ensure_ascii=False)}'
        )
        return [
            {key: name, **self.check(shape["of"], rows[given.index(name)], f"{where}[{given.index(name)}]")}
            for name in wanted
        ]

    def _record(self, shape: Json, value: Any, where: str) -> Json:
        _expect(isinstance(value, dict), "an object")
        doubts = len(self.doubts)
        record = {}
        # Only declared fields, or a report could shadow a step by adding a field of its name.
        scope = {**self.scope, **{name: value.get(name) for name in shape["fields"]}}
        for name, inner in shape["fields"].items():
            place = f"{where}.{name}".lstrip(".")
            needed = "needed_if" in inner and evaluate(inner["needed_if"], scope)
            if is_optional(inner) and not needed and value.get(name) in (None, "", [], {}):
                continue
            if value.get(name) is None:
                self.faults.append(f"{place} is missing")
            else:
                record[name] = self.check(inner, value[name], place)
        return {**record, "verified": len(self.doubts) == doubts} if shape.get("cites") else record

    def _evidence(self, _shape: Json, value: Any, where: str) -> list[Json]:
        quotes = value if isinstance(value, list) else [value]
        _expect(1 <= len(quotes) <= limits.QUOTES_PER_FIELD, f"one quote, or a list of up to {limits.QUOTES_PER_FIELD}")
        return [self._quote(quote, where) for quote in quotes]

    def _quote(self, value: Any, where: str) -> Json:
        _expect(isinstance(value, dict), 'an object: {"path", "line", "quote"}')
        quote = _string(value.get("quote"), limits.LONGEST_QUOTE, '"quote"')
        if "path" not in value and "source" in value:
            source = _string(value["source"], LONGEST_PLACE, '"source"')
            _expect(
                self.sources.name(source) not in self.sources.files, 'given as "path" and "line", since it is a file'
            )
            return {"source": source, "quote": quote, "check": "unchecked"}
        path, line = _string(value.get("path"), LONGEST_PLACE, '"path"'), value.get("line")
        _expect(_is_whole(line) and line >= 1, 'an object whose "line" is a whole number, from 1')
        try:
            return {**self.sources.check(path, int(line), quote), "check": "verified"}
        except RefusalError as doubt:
            self.doubts.append(f"{where}: {doubt.message}")
            return {"path": path, "line": int(line), "quote": quote, "check": "failed"}

    def _patch(self, _shape: Json, value: Any, where: str) -> Json:
        from rebut_referee.markdown.patches import locate

        _expect(isinstance(value, dict) and isinstance(value.get("new"), str), 'an object: {"old", "new"}')
        old = _string(value.get("old"), limits.TEXT_CHARACTERS, '"old"')
        new = value["new"].strip() and _string(value["new"], limits.TEXT_CHARACTERS, '"new"')
        named = self.sources.name(value["path"]) if isinstance(value.get("path"), str) else None
        files = [file for file in self.sources.files.values() if file["text"] and not file.get("context")]
        places = [file["path"] for file in files if named in (None, file["path"]) for _ in locate(file["text"], old)]
        if len(places) != 1:
            found = "more than once; quote more of it" if places else "nowhere; copy it exactly, white space included"
            self.doubts.append(f'{where}: "old" must stand once in the target, and stands {found}')
        return {"path": places[0] if len(places) == 1 else named, "old": old, "new": new or value["new"]}


def _expect(condition: object, wanted: str) -> None:
    if not condition:
        raise RefusalError(f"must be {wanted}")


def _is_whole(value: Any) -> bool:
    return type(value) is int or (type(value) is float and value.is_integer())


def _string(value: Any, longest: int, part: str = "") -> str:
    wanted = f"text of 1 to {longest:,} characters"
    _expect(
        isinstance(value, str) and value.strip() and len(value) <= longest,
        f"an object whose {part} is {wanted}" if part else wanted,
    )
    # JSON can spell half a surrogate pair, which no file or terminal could then take.
    return str(value).encode("utf-8", "replace").decode("utf-8")
