"""Read a reply on top of the earlier ones, so that a repair need hold only what was faulty, and loses nothing."""

from __future__ import annotations

from typing import Any

from rebut_referee import limits
from rebut_referee.core.data import Json
from rebut_referee.core.evidence import Sources
from rebut_referee.core.expressions import choices
from rebut_referee.core.levels import is_graver, level_of
from rebut_referee.core.operations import field, items
from rebut_referee.core.pages import squeezed
from rebut_referee.core.protocol import Shape, is_optional, lists_findings
from rebut_referee.core.records import Level
from rebut_referee.core.rulings import is_proof
from rebut_referee.core.shapes import EMPTY, Inspection
from rebut_referee.core.tasks import Task
from rebut_referee.core.templates import spoken
from rebut_referee.text import one_line

_UNRATED = "unrated"
_CITING = ("evidence", "patch", "patches")
_ANY_REPORT = ("confidence", "coverage_gaps", "blocked")


class Reading(Inspection):
    """`report` is all that is sound so far, with every finding, however faulty."""

    def __init__(self, task: Task, given: Json, sources: Sources, levels: dict[str, Level]) -> None:
        super().__init__(task.scope, sources)
        self._task, self._given, self._levels = task, given, levels
        self._draft = task.progress.draft
        self.own_findings: Json = {}
        """The lists of findings, as this reply alone has them."""
        self.wanted_whole: list[str] = []
        """The faulty fields that a repair replaces, since their parts cannot be told apart."""
        self.report = self._whole(task.step["returns"]["fields"])

    def _whole(self, fields: dict[str, Shape]) -> Json:
        report: Json = {}
        plain: dict[str, Shape] = {}
        for name, shape in fields.items():
            given = self._given.get(name)
            if given is None and name not in self._draft and not self._may_be_absent(name, fields):
                self.faults.append(f"{name} is missing")
            elif lists_findings(shape) and isinstance(given, (int, float)) and given:
                self.faults.append(f"{name} must be a list of the findings themselves")
                if name in self._draft:
                    report[name] = self._draft[name]
            elif lists_findings(shape):
                report[name] = self._findings(name, shape)
            elif shape["type"] == "one_per" and not is_optional(shape):
                report[name] = self._rows(name, shape)
            elif given is None and name in self._draft:
                report[name] = self._draft[name]
            else:
                plain[name] = shape
        self._refuse_stray_findings(fields)
        faults, doubts = len(self.faults), len(self.doubts)
        read = self.record({"type": "record", "fields": plain}, self._given, "")
        faulty = set(map(_field_named, self.faults[faults:]))
        questioned = faulty | set(map(_field_named, self.doubts[doubts:]))
        self.wanted_whole = [name for name in plain if name in questioned and _has_parts(self._given.get(name))]
        report.update({name: value for name, value in read.items() if name not in faulty})
        return {name: report[name] for name in fields if name in report}

    def _strays(self, fields: dict[str, Shape]) -> Json:
        return {name: value for name, value in self._given.items() if value and name not in (*fields, *_ANY_REPORT)}

    def _may_be_absent(self, name: str, fields: dict[str, Shape]) -> bool:
        """Whether a field that is absent is plainly empty, and does not stand under another name."""
        strays = self._strays(fields).items()
        may_be_renamed = any(isinstance(value, (list, dict)) or name in stray for stray, value in strays)
        if is_optional(fields[name]):
            return not (may_be_renamed and lists_findings(fields[name]))
        return any(other in self._given for other in fields) and not may_be_renamed

    def _refuse_stray_findings(self, fields: dict[str, Shape]) -> None:
        lists = [name for name, shape in fields.items() if lists_findings(shape) and name in self._given]
        for stray, value in self._strays(fields).items() if lists else []:
            if any(field(item, "title") and field(item, "severity") for item in items(value)):
                self.faults.append(f'{lists[0]} must also hold the findings that you put in "{one_line(stray, 60)}"')

    def _rows(self, name: str, shape: Shape) -> list[Json]:
        faults = len(self.faults)
        rows = self.rows(shape, self._given.get(name), name, items(self._draft.get(name)))
        if rows and "examines" in self._task.step:
            # A finding that gets no ruling stays open, so the other rulings can stand without it.
            self.doubts += self.faults[faults:]
            del self.faults[faults:]
        return rows

    def _findings(self, name: str, shape: Shape) -> list[Json]:
        """`max` tells a seat what is wanted, and is no reason to lose what it found."""
        given = self._given.get(name)
        if not isinstance(given, list) and given not in EMPTY:
            given = [given]
        if len(items(given)) > limits.FINDINGS:
            self.faults.append(f"{name} must be a list of at most {limits.FINDINGS:,} entries")
            given = items(given)[: limits.FINDINGS]
        findings = list(items(self._draft.get(name)))
        given = _filled_out(items(given), findings, shape["of"])
        own = [self._finding(shape["of"], item, f"{name}[{index}]") for index, item in enumerate(given) if item]
        self.own_findings[name] = own
        unmatched = list(range(len(findings)))
        for finding in own:
            place = _earlier_self(finding, findings, unmatched)
            if place is None:
                findings.append(finding)
            else:
                unmatched.remove(place)
                findings[place] = self._mended(findings[place], finding, shape["of"])
        if len(findings) < shape.get("min", 0):
            self.faults.append(f"{name} must be a list of at least {shape['min']} entries")
        return findings

    def _finding(self, shape: Shape, item: Any, where: str) -> Json:
        faults, doubts = len(self.faults), len(self.doubts)
        finding: Json = self.check(shape, item, where) or {}
        if len(self.faults) > faults:
            self.doubts += self.faults[faults:]
            del self.faults[faults:]
            finding = {**_stand_ins(shape, item), **finding, "verified": False}
        if len(self.doubts) > doubts:
            self.doubts[doubts:] = [
                f'{doubt} (in "{one_line(finding["title"], 80)}")' for doubt in self.doubts[doubts:]
            ]
        return finding

    def _mended(self, old: Json, new: Json, shape: Shape) -> Json:
        """A repair is no place to lower a severity, unless it has a checked quote as any other lowering must."""
        if "severity" not in shape["fields"] or is_proof(new.get("evidence", [])):
            return new
        was_valid = old.get("severity") in choices(shape["fields"]["severity"], self.scope)
        now = level_of(new.get("severity", "minor"), self._levels)
        if was_valid and is_graver(level_of(old["severity"], self._levels), now):
            return {**new, "severity": old["severity"]}
        return new


def _field_named(fault: str) -> str:
    return fault.replace("[", " ").replace(".", " ").split()[0]


def _has_parts(value: object) -> bool:
    return isinstance(value, (list, dict)) and len(value) > 1


def _stand_ins(shape: Shape, item: Any) -> Json:
    """What a faulty finding is shown with. One whose severity cannot be read counts as major."""
    words = spoken(field(item, "failure") or item).encode("utf-8", "replace").decode()
    stand_ins = {"title": one_line(words, 200) or "A finding that could not be read"}
    if "severity" in shape["fields"]:
        stand_ins["severity"] = _UNRATED
    return stand_ins


def _filled_out(given: list[Any], earlier: list[Json], shape: Shape) -> list[Any]:
    """A repair may hold only a finding's title and what was faulty. Leaving out an optional quote or patch drops it."""
    kept = [name for name, inner in shape["fields"].items() if not (is_optional(inner) and inner["type"] in _CITING)]
    filled, unmatched = list(given), list(range(len(earlier)))
    # Those that give their failure choose first, since they can tell namesakes apart.
    for index in sorted(range(len(given)), key=lambda index: not field(given[index], "failure")):
        item = given[index]
        words = {name: field(item, name) for name in ("title", "failure") if isinstance(field(item, name), str)}
        place = _earlier_self(words, earlier, unmatched) if "title" in words else None
        if place is not None:
            unmatched.remove(place)
            filled[index] = {**{name: earlier[place][name] for name in kept if name in earlier[place]}, **item}
    return filled


def _unlikeness(earlier: Json, repair: Json) -> tuple[bool, bool, bool]:
    return earlier != repair, earlier.get("failure") != repair.get("failure"), earlier.get("verified", True)


def _earlier_self(finding: Json, earlier: list[Json], unmatched: list[int]) -> int | None:
    """Which of the earlier findings this one is a repair of. It may have kept its title, or only its failure."""
    for name in ("title", "failure"):
        words = squeezed(finding.get(name, "")).casefold()
        alike = [place for place in unmatched if words and squeezed(earlier[place].get(name, "")).casefold() == words]
        if name == "failure":
            alike = [place for place in alike if earlier[place].get("severity") == finding.get("severity")]
        if alike:
            # Of several that are alike, the repair is of one that needed it.
            return min(alike, key=lambda place: _unlikeness(earlier[place], finding))
    return None
