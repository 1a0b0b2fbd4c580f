"""A finding's life: raised once, then merged, corrected or settled, and never lost."""

from __future__ import annotations

from collections import Counter
from typing import Final

from rebut_referee.core.data import Json
from rebut_referee.core.levels import LEVELS, is_graver, level_of
from rebut_referee.core.memory import is_raised_again, is_retitled
from rebut_referee.core.operations import items
from rebut_referee.core.records import Claim, Finding, Level, Patch, Ruling
from rebut_referee.core.rulings import CORRECTABLE, SETTLED, Row, is_proof, rows_of, ruling_of
from rebut_referee.core.tasks import Task

MERGED = "merged"
_VERDICT: Final = ("disposition", "open", "blocking", "merged_into", "history", "patched_at", "dismissed")
_NOT_DETAILS = ("id", "evidence", "verified", *CORRECTABLE)


class Docket:
    """A run's findings, brought up to date as its reports are read in the order of its steps."""

    def __init__(self, levels: dict[str, Level], inherited: list[Finding]) -> None:
        self._levels = levels
        self._findings = {finding["id"]: _copy(finding) for finding in inherited}
        self._has_inherited = bool(inherited)
        self._ranking: list[str] = []
        self._written_over: set[str] = set()
        """The findings that were raised before a seat wrote."""
        self.notes: list[str] = []

    def __contains__(self, finding_id: str) -> bool:
        return finding_id in self._findings

    def raised_again(self, item: Json, task: Task, prefix: str, taken: list[str]) -> str | None:
        """The id of the earlier run's finding that a new review repeats. The new one takes its place."""
        later = _raised({**item, "id": ""}, task, self._levels)
        for name, earlier in self._findings.items():
            is_free = earlier["raised_in"] and name not in taken and name.rstrip("0123456789") == prefix
            if is_free and is_raised_again(earlier, later):
                return name
        return None

    def enter(self, item: Json, task: Task) -> None:
        finding = _raised(item, task, self._levels)
        replaced = self._findings.get(finding["id"])
        if replaced and is_graver(replaced["level"], finding["level"]):
            finding["severity"], finding["level"] = replaced["severity"], replaced["level"]
        for earlier in self._findings.values() if self._has_inherited or finding["round"] > 1 else []:
            if earlier is not replaced and not earlier["merged_into"] and _is_repeated_by(earlier, finding):
                earlier["merged_into"] = finding["id"]
        self._findings[finding["id"]] = finding

    def hear(self, task: Task) -> None:
        """Every step adds to a finding's history. Only one that examines it can change it."""
        if "writes" in task.step:
            self._written_over.update(self._findings)
        examined = {finding["id"] for finding in task.scope["examined"]} if "examines" in task.step else set()
        rows = [row for row in rows_of(task) if row.finding in self._findings]
        for row in rows:
            finding = self._findings[row.finding]
            ruling = ruling_of(row, task, finding)
            finding["history"].append(ruling)
            if row.finding in examined and (task.kind == "seat" or ruling["ground"] == "quote"):
                self._correct(finding, row, ruling)
                self._decide(finding, row, ruling)
                _take_patch(finding, row, ruling)
        for row in (row for row in rows if row.finding in examined):
            self._part_if_ruled_apart(row)
        if examined and (ranking := items(task.progress.value.get("ranking"))):
            self._ranking = ranking

    def hear_trial(self, weighed: Json) -> None:
        if finding := self._findings.get(weighed["finding"]):
            finding["proof"], finding["trial"] = weighed["proof"], weighed["trial"]

    def standing(self) -> list[Finding]:
        """Copies, in the order in which they were raised, with twins joined."""
        findings = {name: _copy(finding) for name, finding in self._findings.items()}
        for finding in findings.values():
            if finding["merged_into"]:
                twin = findings[self._last_twin(finding["id"])]
                finding["merged_into"] = twin["id"]
                if is_graver(finding["level"], twin["level"]):
                    twin["level"], twin["severity"] = finding["level"], finding["severity"]
        return with_fates(list(findings.values()))

    def ranked(self, findings: list[Finding]) -> list[Finding]:
        """What matters most first: the open ones, by level, and within a level as a seat ranked them."""
        rank = {name: place for place, name in reversed(list(enumerate(self._ranking)))}

        def weight(finding: Finding) -> tuple[bool, bool, int, int]:
            merged = finding["merged_into"] is not None
            return not finding["open"], merged, LEVELS.index(finding["level"]), rank.get(finding["id"], len(rank))

        return sorted(findings, key=weight)

    def _correct(self, finding: Finding, row: Row, ruling: Ruling) -> None:
        was: Claim = {"title": finding["title"], "severity": finding["severity"], "failure": finding["failure"]}
        severity = row.values.get("severity") or finding["severity"]
        level = finding["level"] if severity == finding["severity"] else level_of(severity, self._levels)
        if is_graver(finding["level"], level) and ruling["ground"] != "quote":
            self.notes.append(f"{finding['id']} stays {finding['severity']}: lowering it needs a checked quote.")
        else:
            finding["severity"], finding["level"] = severity, level
        finding["title"] = row.values.get("title") or finding["title"]
        finding["failure"] = row.values.get("failure") or finding["failure"]
        if row.values.get("fix"):
            finding["fix"], finding["suggestion"] = _fix(row.values["fix"])
        if (finding["title"], finding["severity"], finding["failure"]) != tuple(was.values()):
            ruling["was"] = was

    def _decide(self, finding: Finding, row: Row, ruling: Ruling) -> None:
        wanted = row.disposition
        has_changed = finding["since"] in ("changed", "gone") or finding["id"] in self._written_over
        is_as_it_was = wanted == "fixed" and not has_changed
        if wanted in SETTLED and not is_as_it_was and _may_settle(finding, wanted, ruling):
            finding["disposition"], ruling["decided"] = wanted, True
            return
        if wanted in SETTLED:
            lack = "quoted only lines that were removed" if is_proof(ruling["evidence"]) else "gave no checked quote"
            why = "nothing has changed" if is_as_it_was else f"{ruling['seat']} {lack}"
            self.notes.append(f"{finding['id']} is not {wanted}: {why}.")
            wanted = next((name for name in row.verdicts.values() if name not in (*SETTLED, MERGED)), None)
        twin = row.values.get("into")
        may_merge = wanted == MERGED or MERGED not in row.verdicts.values()
        if may_merge and twin in self._findings and self._last_twin(twin) != finding["id"]:
            finding["merged_into"], ruling["decided"] = twin, True
        elif wanted and wanted != MERGED:
            finding["disposition"], ruling["decided"] = wanted, True

    def _part_if_ruled_apart(self, row: Row) -> None:
        """A seat that keeps a finding open has not settled it by naming a settled one as its twin."""
        finding = self._findings[row.finding]
        is_kept_open = row.verdicts and row.disposition not in (*SETTLED, MERGED)
        if (
            is_kept_open
            and finding["merged_into"]
            and self._findings[self._last_twin(row.finding)]["disposition"] in SETTLED
        ):
            finding["merged_into"], finding["disposition"] = None, row.disposition or finding["disposition"]

    def _last_twin(self, name: str) -> str:
        while twin := self._findings[name]["merged_into"]:
            name = twin
        return name


def with_fates(findings: list[Finding]) -> list[Finding]:
    """Works out what follows from their dispositions. A merged finding shares its twin's fate."""
    dispositions = {finding["id"]: finding["disposition"] for finding in findings}
    for finding in findings:
        if twin := finding["merged_into"]:
            finding["disposition"] = dispositions[twin] if dispositions[twin] in SETTLED else MERGED
        finding["open"] = finding["disposition"] not in SETTLED
        finding["blocking"] = finding["open"] and finding["level"] == "blocker"
    return findings


def is_serious(finding: Finding) -> bool:
    return finding["open"] and finding["level"] != "minor"


def settled_counts(findings: list[Finding]) -> str:
    numbers = Counter(finding["disposition"] for finding in findings)
    return "Settled: " + ", ".join(f"{number} {name}" for name, number in numbers.items()) + "."


def as_value(finding: Finding) -> Json:
    """As a spec's expressions read it."""
    derived = {"quote": _first_quote(finding), "serious": is_serious(finding), "reason": None, "decided_by": None}
    derived["carried"] = finding["raised_in"] is not None
    for ruling in (each for each in finding["history"] if each["decided"]):
        derived.update(reason=ruling["text"], decided_by=ruling["seat"])
    # A protocol's own field of the same name, such as `reason`, comes first, but never before the verdict.
    return {**finding, **derived, **finding["details"], **{name: finding[name] for name in _VERDICT}}


def _raised(item: Json, task: Task, levels: dict[str, Level]) -> Finding:
    level = level_of(item.get("severity") or "advisory", levels)
    return new_finding(item, level, seat=task.seat, step=task.step["id"], turn=task.round)


def new_finding(item: Json, level: Level, *, seat: str, step: str, turn: int = 0) -> Finding:
    fix, suggestion = _fix(item.get("fix"))
    return {
        "id": item["id"],
        "title": item.get("title", ""),
        "severity": item.get("severity") or "advisory",
        "level": level,
        "failure": item.get("failure", ""),
        "fix": fix,
        "suggestion": suggestion,
        "evidence": item.get("evidence", []),
        "verified": item.get("verified", True),
        "details": {name: value for name, value in item.items() if name not in _NOT_DETAILS},
        "seat": seat,
        "step": step,
        "round": turn,
        "disposition": "open",
        "open": True,
        "blocking": False,
        "merged_into": None,
        "patch": None,
        "patch_holds": None,
        "patched_at": None,
        "dismissed": None,
        "history": [],
        "proof": "none",
        "trial": None,
        "memory": None,
        "raised_in": None,
        "since": None,
    }


def _fix(given: object) -> tuple[str, Patch | None]:
    if isinstance(given, dict) and "old" in given and "new" in given:
        patch: Patch = {"path": given.get("path"), "old": given["old"], "new": given["new"]}
        return f"Replace “{patch['old']}” with “{patch['new']}”", patch
    return given if isinstance(given, str) else "", None


def _is_repeated_by(earlier: Finding, later: Finding) -> bool:
    if earlier["raised_in"]:
        return earlier["disposition"] not in SETTLED and is_retitled(earlier, later)
    same = all((earlier["step"] == later["step"], earlier["seat"] == later["seat"], earlier["title"] == later["title"]))
    is_the_same_point = earlier["failure"] == later["failure"] or _first_quote(earlier) == _first_quote(later)
    return same and is_the_same_point and earlier["round"] < later["round"]


def _first_quote(finding: Finding) -> str:
    return finding["evidence"][0]["quote"] if finding["evidence"] else ""


def _may_settle(finding: Finding, disposition: str, ruling: Ruling) -> bool:
    if disposition in ("patched", "dismissed"):
        return False  # The first is for the referee to say, and the second for the user.
    if disposition == "fixed":
        return ruling["ground"] in ("quote", "deletion")
    if disposition == "refuted":
        return ruling["ground"] == "quote"
    # A seat that yields to a defence has that defence's ground.
    yields = disposition == "defended" and any(earlier["ground"] == "quote" for earlier in finding["history"])
    return ruling["ground"] is not None or yields


def _take_patch(finding: Finding, row: Row, ruling: Ruling) -> None:
    if ruling["patch"]:
        finding["patch"] = ruling["patch"]
        finding["patch_holds"] = None if row.values.get("verified", True) else False
    elif finding["patch"] and finding["patch_holds"] is not False and "holds" in row.fields:
        finding["patch_holds"] = row.values.get("holds") is True


def _copy(finding: Finding) -> Finding:
    copy = finding.copy()
    copy["history"] = list(finding["history"])
    return copy
