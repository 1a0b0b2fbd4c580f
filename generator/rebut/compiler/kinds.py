"""What the checker knows about a value: enough to resolve fields, and to catch a choice that cannot occur."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

USUAL_LENGTH = 10


@dataclass(slots=True)
class Kind:
    name: str
    fields: dict[str, Kind] = field(default_factory=dict)
    element: Kind | None = None
    choices: tuple[str, ...] = ()
    fewest: int = 0
    length: int = field(default=1, compare=False)
    """An estimate: the items of a list, the pieces of a text, or all that an unknown holds."""
    size: int = field(init=False, compare=False)
    depth: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        size = self.depth = 0
        for each in [self.element] if self.element else self.fields.values():
            size += each.size
            if each.depth >= self.depth:
                self.depth = each.depth + 1
        self.size = (self.length or 1) * (size or 1)

    @property
    def item(self) -> Kind:
        return self.element or (UNKNOWN if self.length == 1 else Kind("unknown", length=self.length))

    def perhaps_absent(self) -> Kind:
        """Nothing in it can be counted on to have items."""
        fields = {name: each.perhaps_absent() for name, each in self.fields.items()}
        return Kind(self.name, fields, self.element, self.choices, 0, self.length)

    def plus(self, /, **more: Kind) -> Kind:
        return record(**{**self.fields, **more}) if self.name == "record" else self


UNKNOWN = Kind("unknown")
"""Fits anywhere, so that one fault is reported once."""
NOTHING = Kind("nothing")
SCALAR = Kind("scalar")


def record(**fields: Kind) -> Kind:
    return Kind("record", fields)


def plain_record(names: str) -> Kind:
    return record(**dict.fromkeys(names.split(), SCALAR))


def list_of(element: Kind, fewest: int = 0, length: int = USUAL_LENGTH) -> Kind:
    return Kind("list", element=element, fewest=fewest, length=length)


def choice(*choices: str) -> Kind:
    return Kind("scalar", choices=choices)


def either(one: Kind, other: Kind) -> Kind:
    if NOTHING in (one, other):
        return (other if one == NOTHING else one).perhaps_absent()
    length = max(one.length, other.length)
    if one.name != other.name:
        return Kind("unknown", length=max(one.size, other.size))
    if one.name == "list":
        return list_of(either(one.item, other.item), length=length)
    if one.name == "record":
        names = {**one.fields, **other.fields}
        return record(
            **{name: either(one.fields.get(name, NOTHING), other.fields.get(name, NOTHING)) for name in names}
        )
    choices = tuple(dict.fromkeys(one.choices + other.choices)) if one.choices and other.choices else ()
    return Kind(one.name, choices=choices, length=length)


def added(one: Kind, other: Kind) -> Kind:
    return replace(either(one, other), choices=(), length=one.length + other.length)


TEXTS = list_of(SCALAR)
LENS = plain_record("name text")
TARGET = plain_record("kind label path text change base head").plus(
    paths=TEXTS, task_files=TEXTS, tasks=list_of(plain_record("id text done"))
)
EVIDENCE = list_of(plain_record("path line quote source check"))
PATCH = plain_record("path old new")
YIELDS = {
    "check": plain_record("passed status summary output"),
    "snapshot": record(changed=TEXTS, present=TEXTS, absent=TEXTS, diff=SCALAR, harm=TEXTS),
    "write": plain_record("written why diff").plus(paths=TEXTS),
    "weigh": plain_record("finding holds proof why"),
    "freeze": plain_record("label"),
    "skills": record(found=list_of(plain_record("name text")), missing=TEXTS),
    "stop": NOTHING,
}

SIGNATURES: dict[str, tuple[tuple[str, ...], Callable[[Kind], Kind]]] = {
    "all": (("list",), lambda _: SCALAR),
    "any": (("list",), lambda _: SCALAR),
    "citations": (("text", "original", "list"), lambda _: TEXTS),
    "distinct": (("list",), lambda _: SCALAR),
    "find": (("list", "id"), lambda records: records.item.perhaps_absent()),
    "first": (("list",), lambda values: values.item.perhaps_absent()),
    "flatten": (("list",), lambda lists: list_of(lists.item.item, length=lists.length * lists.item.length)),
    "group_of": (("list", "member"), lambda groups: groups.item.perhaps_absent()),
    "headings_for": (("text", "name"), lambda _: TEXTS),
    "labelled": (("list",), lambda records: list_of(records.item.plus(label=SCALAR), length=records.length)),
    "len": (("value",), lambda _: SCALAR),
    "lens_named": (("list", "name"), lambda _: LENS),
    "outside": (("list", "list"), lambda _: TEXTS),
    "pick": (("list", '"field"…'), lambda records: records),
    "unlisted": (("text", "list"), lambda _: TEXTS),
    "section": (("text", "title"), lambda _: SCALAR),
}
"""For each of the referee's operations: its parameters, and its result's kind from its first argument's."""
