"""Resolve `extends`, `use` and the defaults, so that the compiler sees one whole spec."""

from typing import NamedTuple

from rebut.compiler.parts import Faults, Part
from rebut.compiler.versions import is_of_version_one, lender_for
from rebut.sources.diagnostics import suggest

LONGEST_CHAIN = 10
_KINDS = (
    "use",
    "seat",
    "seats",
    "ask",
    "let",
    "check",
    "snapshot",
    "skills",
    "stop",
    "steps",
    "write",
    "weigh",
    "freeze",
)
_ENTRY_POINTS = ("command", "skill")
_ADDED_TO = ("findings", "show", "warnings", "journal", "afterwards", "edits", "rules")
_KEYED_BY = {"steps": "id", "outcomes": "name"}


def extended(base: Part, override: Part, faults: Faults) -> Part:
    """Under a new name it is a protocol of its own, which does not inherit the base's command or skill."""
    _check_changes(base, override, faults)
    if base.get("name") != override.get("name"):
        base = base.holding({key: part for key, part in base.content.items() if key not in _ENTRY_POINTS})
    return _merged(base, override, "")


def _check_changes(base: Part, override: Part, faults: Faults) -> None:
    steps = {step.get("id"): step for step in base.each("steps") if "id" in step}
    loops = {inner.get("id"): name for name, step in steps.items() for inner in step.each("steps")}
    for change in (change for change in override.each("steps") if "id" in change):
        name = change.get("id")
        if name in loops:
            faults.add(change["id"], f'step "{name}" is inside a loop', f'change it in the "steps" of "{loops[name]}"')
        elif name in steps and "use" not in change:
            _check_without(change, steps[name], f'step "{name}"', faults)
        elif not any(key in change for key in _KINDS):
            faults.add(change["id"], f'"{base.get("name")}" has no step "{name}" to change', suggest(name, steps))


def _check_without(entry: Part, source: Part, subject: str, faults: Faults) -> None:
    for key in (key for key in entry.each("without") if key.value not in source):
        faults.add(key, f'{subject} has no "{key.value}"', suggest(key.value, source.content))


def _merged(base: Part, override: Part, key: str) -> Part:
    if isinstance(base.content, dict) and isinstance(override.content, dict):
        changed = {
            name: _merged(base[name], part, name) if name in base else part for name, part in override.content.items()
        }
        return override.holding({**base.content, **changed})
    if not (isinstance(base.content, list) and isinstance(override.content, list)):
        return override
    if key in _KEYED_BY:
        return override.holding(_merged_by_name(base.content, override.content, key))
    return override.holding(base.content + override.content) if key in _ADDED_TO else override


def _merged_by_name(base: list[Part], override: list[Part], key: str) -> list[Part]:
    def name(part: Part) -> str:
        return str(part.get(_KEYED_BY[key]) or part.get("use", "").partition(".")[2])

    # A name that stands twice is merged once and then added, where the checker refuses it.
    changes = {name(part): part for part in reversed(override) if name(part) in map(name, base)}
    kept = [_changed(part, changes[name(part)]) if name(part) in changes else part for part in base]
    added = [part for part in override if changes.get(name(part)) is not part]
    # The first outcome that matches wins, and the base's last matches always.
    return added + kept if key == "outcomes" else kept + added


def _changed(base: Part, change: Part) -> Part:
    if "use" in change:
        return change
    kept = base.holding({key: part for key, part in base.content.items() if key not in change.get("without", [])})
    return _merged(kept, change.holding({key: part for key, part in change.content.items() if key != "without"}), "")


class _Loan(NamedTuple):
    lender: Part
    entry: Part
    lent: Part

    def shapes(self) -> dict[str, Part]:
        """Those of the lender's that the borrowed reports name, at any depth."""
        steps = [self.entry if "returns" in self.entry else self.lent, *self.lent.each("steps")]
        offered, found = self.lender.named("shapes"), {}
        unread = [step["returns"] for step in steps if "returns" in step]
        while unread:
            for part in unread.pop().scalars():
                if part.value in offered and part.value not in found and isinstance(part.path[-1], str):
                    found[part.value] = offered[part.value]
                    unread.append(offered[part.value])
        return found


class Borrower:
    """A borrowed step brings along its protocol's seats and shapes, unless the borrower has its own of that name."""

    def __init__(self, specs: dict[str, Part], defaults: Part, faults: Faults) -> None:
        self._specs = specs
        self._defaults = defaults
        self._faults = faults
        self._resolved: dict[str, Part] = {}

    def lender(self, name: str, chain: tuple[str, ...] = ()) -> Part:
        if name not in self._resolved:
            self._resolved[name] = self.resolved(self._specs[name], (*chain, name))
        return self._resolved[name]

    def resolved(self, spec: Part, chain: tuple[str, ...] = ()) -> Part:
        loans: list[_Loan] = []
        content = dict(spec.content)
        for key in ("steps", "findings", "outcomes"):
            if key in spec:
                content[key] = self._entries(spec[key], key, chain, loans)
        lenders = [loan.lender for loan in loans]
        used = {part.value for step in every_step(spec.holding(content)) for part in seats_of(step)}
        seats = {name: seat for lender in lenders for name, seat in lender.named("seats").items() if name in used}
        lent = [named for lender in lenders for named in lender.named("shapes").items()]
        shapes = {name: shape for name, shape in lent if shape.document is not self._defaults.document}
        if not is_of_version_one(spec):
            shapes.update(self._shapes_asked_for(loans, spec))
        for name, seat in spec.named("seats").items():
            seats[name] = _merged(seats[name], seat, "") if name in seats else seat
        content["seats"] = spec.holding(seats)
        content["shapes"] = spec.holding({**self._defaults.named("shapes"), **shapes, **spec.named("shapes")})
        if "outcomes" not in spec and not is_of_version_one(spec):
            content["outcomes"] = self._defaults["outcomes"]
            own = content["findings"].content if "findings" in content else []
            content["findings"] = spec.holding([*self._defaults.each("findings"), *own])
        return spec.holding(content)

    def _shapes_asked_for(self, loans: list[_Loan], spec: Part) -> dict[str, Part]:
        """A borrowed step must not come to ask for another lender's shape of the same name."""
        shapes: dict[str, Part] = {}
        for loan in loans:
            for name, shape in loan.shapes().items():
                if name not in spec.named("shapes") and shapes.setdefault(name, shape).value != shape.value:
                    message = f'this and an earlier borrowed step mean different shapes by "{name}"'
                    self._faults.add(loan.entry["use"], message, 'rename one, or define it under "shapes" for both')
        return shapes

    def _entries(self, entries: Part, key: str, chain: tuple[str, ...], loans: list[_Loan]) -> Part:
        found = []
        for entry in entries.content:
            whole = self._borrowed(entry, key, chain, loans) if "use" in entry else entry
            if whole and "steps" in whole and entries.path != ("steps",):
                self._faults.add(entry, "a loop cannot hold a loop", "borrow its steps one by one")
                continue
            if whole and "steps" in whole:
                whole = whole.holding({**whole.content, "steps": self._entries(whole["steps"], key, chain, loans)})
            found += [whole] if whole else []
        return entries.holding(found)

    def _borrowed(self, entry: Part, key: str, chain: tuple[str, ...], loans: list[_Loan]) -> Part | None:
        protocol, _, name = entry.get("use").partition(".")
        meant = lender_for(protocol, entry, self._specs)
        if meant in chain:
            self._faults.add(
                entry["use"], f'"{protocol}" borrows from itself', f"the cycle is {' → '.join([*chain, protocol])}"
            )
            return None
        if len(chain) > LONGEST_CHAIN:
            hint = "borrow from the protocol that defines it"
            self._faults.add(entry["use"], f"this is borrowed through more than {LONGEST_CHAIN} protocols", hint)
            return None
        if protocol not in self._specs:
            hint = suggest(protocol, dict.fromkeys(spec.get("name") for spec in self._specs.values()))
            self._faults.add(entry["use"], f'there is no protocol "{protocol}"', hint, word=protocol)
            return None
        lender = self.lender(meant, chain)
        offered = _offered(lender, key)
        if name not in offered:
            self._faults.add(
                entry["use"], f'"{protocol}" has no "{name}" among its {key}', suggest(name, offered), word=name
            )
            return None
        loans.append(_Loan(lender, entry, offered[name]))
        _check_without(entry, offered[name], f'"{entry.get("use")}"', self._faults)
        dropped = ("use", "without", *entry.get("without", []))
        return entry.holding(
            {key: part for key, part in {**offered[name].content, **entry.content}.items() if key not in dropped}
        )


def every_step(spec: Part) -> list[Part]:
    return [each for step in spec.each("steps") for each in (step, *step.each("steps"))]


def seats_of(step: Part) -> list[Part]:
    return [step["seat"]] if "seat" in step else step.each("seats")


def _offered(lender: Part, key: str) -> dict[str, Part]:
    if key == "findings":
        # Known by the step whose list they are about.
        return {
            part.get("for", "").partition(" in ")[2].partition(".")[0].replace("_", "-"): part
            for part in lender.each(key)
        }
    return {part.get(_KEYED_BY[key], ""): part for part in (every_step(lender) if key == "steps" else lender.each(key))}
