"""Bring what a run left up to the target as it is now: what has changed, and where each finding stands."""

from __future__ import annotations

from collections.abc import Callable

from rebut_referee import limits
from rebut_referee.core.differences import unified_diff
from rebut_referee.core.events import Parent
from rebut_referee.core.findings import with_fates
from rebut_referee.core.memory import dismissal_of, has_a_place, is_raised_again, likeliest_place, lines_beside
from rebut_referee.core.pages import Page
from rebut_referee.core.records import Dismissal, Evidence, Finding, Since
from rebut_referee.core.target import UNNAMED, Target
from rebut_referee.core.texts import marks_of, texts_of

ReadBeside = Callable[[str], "str | None"]
"""The present text of a file that is not in the target: "" if there is no such file, None if it may not be read."""

_CHANGES_SHOWN = limits.BRIEF_CHARACTERS // 4
_MOST_RESTING = 200


def taken_over(left: Parent, earlier: Target | None, target: Target, read: ReadBeside) -> Parent:
    """`left` is as of the `earlier` target, and the result is as of this one."""
    present, parent = _Present(target, read), left.copy()
    parent["findings"] = [present.placed(each, left["stood"].get(each["id"], [])) for each in left["findings"]]
    parent["resting"] = [
        {**each, "finding": present.placed(each["finding"], each["stood"])} for each in left["resting"]
    ]
    parent["owed"] = _owed(left, earlier, target)
    parent["changes"], parent["unread"] = _changes(parent["owed"], earlier, target)
    return parent


def reopened(parent: Parent, dismissals: list[Dismissal], target: Target, read: ReadBeside) -> Parent:
    """A finding is open again if its fix or what refuted it was taken out, or its dismissal taken back."""
    present = _Present(target, read)
    parent = {**parent, "findings": [each.copy() for each in parent["findings"]], "stood": dict(parent["stood"])}
    resting, parent["resting"] = parent["resting"], []
    for each in resting:
        if not _is_back(each["finding"], [], dismissals, present):
            parent["resting"].append(each)
        elif not any(is_raised_again(each["finding"], other) for other in parent["findings"]):
            add_finding(parent, each["finding"], each["stood"])
    for finding in parent["findings"]:
        twins = [each for each in parent["findings"] if each["merged_into"] == finding["id"]]
        if not finding["merged_into"] and _is_back(finding, twins, dismissals, present):
            finding["disposition"], finding["dismissed"], finding["patched_at"] = "open", None, None
    with_fates(parent["findings"])
    return parent


def only_the_open(parent: Parent) -> Parent:
    """A new review starts with no more than is owed. What may yet come back rests out of sight."""
    resting = list(parent["resting"])
    for finding in parent["findings"]:
        if finding["disposition"] in ("fixed", "patched", "dismissed") and not finding["merged_into"]:
            resting = [each for each in resting if not is_raised_again(each["finding"], finding)]
            resting.append({"finding": finding, "stood": parent["stood"].get(finding["id"], [])})
    findings = [finding for finding in parent["findings"] if finding["open"]]
    stood = {finding["id"]: parent["stood"].get(finding["id"], []) for finding in findings}
    resting = resting[-_MOST_RESTING:]
    return {**parent, "findings": findings, "stood": stood, "resting": resting, "reasons": [], "trail": []}


def add_finding(parent: Parent, finding: Finding, stood: list[str]) -> None:
    """Under another id, if its own is in use."""
    taken = {each["id"] for each in parent["findings"]}
    name, number = finding["id"], 0
    while name in taken:
        number += 1
        name = f"{finding['id'].rstrip('0123456789')}{number}"
    parent["findings"].append({**finding, "id": name})
    parent["stood"][name] = stood


def _is_back(finding: Finding, twins: list[Finding], dismissals: list[Dismissal], present: _Present) -> bool:
    if finding["open"] or finding["since"] == "gone":
        return False
    if finding["disposition"] == "dismissed":
        return has_a_place(finding) and not dismissal_of(finding, twins, dismissals)
    if finding["disposition"] in ("fixed", "patched") and finding["since"] == "unchanged":
        return True
    return present.lacks_what_settled(finding)


class _Present:
    def __init__(self, target: Target, read: ReadBeside) -> None:
        self._target, self._read = target, read
        self._marks = set(marks_of(target))
        self._files = {file["path"]: file for file in target["files"]}
        self._renamed = {patch["old_path"]: patch["path"] for patch in target["patches"]}
        self._pages: dict[tuple[str, bool], Page] = {}

    def placed(self, finding: Finding, stood: list[str]) -> Finding:
        placed = finding.copy()
        found = [self._found(quote) for quote in finding["evidence"]]
        placed["evidence"] = [now or then for now, then in zip(found, finding["evidence"])]
        placed["since"] = self._since(finding["evidence"], found, stood)
        return placed

    def lacks_what_settled(self, finding: Finding) -> bool:
        """For one whose own words stand."""
        if finding["disposition"] == "patched" and (patch := finding["patch"]):
            page = self._page(self._text(patch["path"] or UNNAMED) or "", False)
            return bool(page.places(patch["old"])) and not page.places(patch["new"])
        deciding = [ruling for ruling in finding["history"] if ruling["decided"]]
        if not deciding or deciding[-1]["ground"] not in ("quote", "deletion"):
            return False
        if deciding[-1]["ground"] == "deletion":
            return True
        return any(not self._found(quote) and not self._has_moved(quote) for quote in deciding[-1]["evidence"])

    def _since(self, quotes: list[Evidence], found: list[Evidence | None], stood: list[str]) -> Since:
        if self._marks.intersection(stood) and not any(map(self._has_changed_beside, quotes)):
            return "unchanged"
        return "gone" if found and found[0] is None and not self._has_moved(quotes[0]) else "changed"

    def _found(self, quote: Evidence) -> Evidence | None:
        """At its present line, or None if its words have gone."""
        if quote["check"] != "verified" or quote.get("hearsay") or quote.get("side") == "old":
            return quote
        path = quote["path"] if quote["path"] in self._files else self._renamed.get(quote["path"], quote["path"])
        text = self._text(path)
        if text is None:
            return quote
        for as_read in (False, True):
            page = self._page(text, as_read)
            if place := likeliest_place(page, quote["quote"], lines_beside(quote), quote["line"]):
                if path not in self._files:
                    return quote  # Its excerpt is all that we know of that file as it was.
                return {**quote, "path": path, "line": place[0], "context": page.excerpt(*place)}
        return None

    def _has_changed_beside(self, quote: Evidence) -> bool:
        if "context" not in quote or quote.get("hearsay") or quote["path"] in (*self._files, *self._renamed):
            return False
        text, then = self._text(quote["path"]), quote["context"]
        return text is not None and self._page(text, False).excerpt(quote["line"], then["last_quoted"]) != then

    def _has_moved(self, quote: Evidence) -> bool:
        return any(self._page(file["text"] or "", False).places(quote["quote"]) for file in self._files.values())

    def _text(self, path: str) -> str | None:
        if path in self._files:
            return self._files[path]["text"] or ""
        return self._target["text"] if path == UNNAMED else self._read(path)

    def _page(self, text: str, as_read: bool) -> Page:
        if (text, as_read) not in self._pages:
            self._pages[text, as_read] = Page(text, as_read=as_read)
        return self._pages[text, as_read]


def _owed(left: Parent, earlier: Target | None, target: Target) -> dict[str, str | None]:
    then = texts_of(earlier) if earlier else {}
    owed: dict[str, str | None] = {}
    for path, text in texts_of(target).items():
        last_read = None
        if path in then and then[path].old == text.old:
            last_read = left["owed"].get(path, then[path].now)
        if last_read != text.now:
            owed[path] = last_read
    return owed


def _changes(owed: dict[str, str | None], earlier: Target | None, target: Target) -> tuple[str, list[str]]:
    """A diff from what was last read, and the files that are to be read whole instead."""
    texts = texts_of(target)
    diffs = [f"{path} is no longer in the target.\n" for path in (earlier or target)["paths"] if path not in texts]
    unread, room = [], _CHANGES_SHOWN
    for path, last_read in owed.items():
        diff = "" if last_read is None else unified_diff(path, last_read, texts[path].now)
        if diff and len(diff) <= room:
            diffs.append(diff)
            room -= len(diff)
        else:
            unread.append(path)
    return "".join(diffs), unread
