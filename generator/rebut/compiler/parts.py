"""A piece of a spec that remembers where it was written, even after it is merged into another."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from rebut.sources.diagnostics import Diagnostic
from rebut.sources.documents import Document, KeyPath


@dataclass(frozen=True)
class Part:
    document: Document
    path: KeyPath
    content: Any
    """A dict or a list of parts, or a scalar."""

    @staticmethod
    def of(document: Document) -> Part:
        def wrap(value: Any, path: KeyPath) -> Part:
            if isinstance(value, dict):
                return Part(document, path, {key: wrap(inner, (*path, key)) for key, inner in value.items()})
            if isinstance(value, list):
                return Part(document, path, [wrap(inner, (*path, index)) for index, inner in enumerate(value)])
            return Part(document, path, value)

        return wrap(document.data, ())

    @property
    def value(self) -> Any:
        if isinstance(self.content, dict):
            return {key: inner.value for key, inner in self.content.items()}
        return [inner.value for inner in self.content] if isinstance(self.content, list) else self.content

    def __contains__(self, key: str) -> bool:
        return isinstance(self.content, dict) and key in self.content

    def __getitem__(self, key: str) -> Part:
        part: Part = self.content[key]
        return part

    def get(self, key: str, default: Any = None) -> Any:
        return self[key].value if key in self else default

    def each(self, key: str) -> list[Part]:
        return list(self[key].content) if key in self else []

    def named(self, key: str) -> dict[str, Part]:
        return dict(self[key].content) if key in self else {}

    def plain(self, *keys: str) -> dict[str, Any]:
        return {key: self[key].value for key in keys if key in self}

    def holding(self, content: Any) -> Part:
        return replace(self, content=content)

    def scalars(self) -> Iterator[Part]:
        if not isinstance(self.content, dict | list):
            yield self
            return
        for inner in self.content.values() if isinstance(self.content, dict) else self.content:
            yield from inner.scalars()


@dataclass
class Faults:
    found: list[Diagnostic] = field(default_factory=list)

    def add(self, part: Part, message: str, hint: str = "", *, word: str | None = None, key: bool = False) -> None:
        self.found.append(Diagnostic(part.document.place(part.path, key=key, word=word), message, hint))

    def require(self, part: Part, subject: str, *keys: str) -> bool:
        for key in keys:
            if key not in part:
                self.add(part, f'{subject} has no "{key}"', f'add "{key}"')
        return all(key in part for key in keys)

    def one_of(
        self, part: Part, subject: str, kinds: dict[str, tuple[str, ...]], common: tuple[str, ...]
    ) -> str | None:
        """Which of `kinds` the part is. Each kind lists the further keys that go with it."""
        given = [kind for kind in kinds if kind in part]
        if len(given) != 1:
            said = f"is both {' and '.join(given)}" if given else "does not say what it is"
            self.add(part, f"{subject} {said}", f"give exactly one of {', '.join(kinds)}")
            return None
        for key in part.content:
            if key not in (given[0], *kinds[given[0]], *common):
                self.add(part[key], f'"{key}" does not go with "{given[0]}"', "remove it", key=True)
        return given[0]
