"""What may have become of each finding, worked out from what was really said. A finding is known by its title.

Seats name findings by the titles in their briefs, so a ruling that the referee pins on the wrong id has no ground here.
"""

from tests.properties.cast import is_true

LEVELS = {"watch": 0, "advisory": 0, "major": 1, "material": 1, "blocker": 2, "blocking": 2}
_LISTS = ("critiques", "findings", "proposals")
_ROWS = ("responses", "rebuttals", "checks", "rulings", "refutations", "overrules", "patches")


class Fates:
    def __init__(self, heard, counted, project_text):
        """Any reply that was heard raises findings. Only one of a task that finished, and so counts, rules on them."""
        self.levels = {}
        """Of every finding that was raised: 0 is minor, 1 major and 2 a blocker."""
        self._authors, self._rulings, self._patches, self._text = {}, {}, {}, project_text
        self._patches_passed = False
        for speech in heard:
            for finding in _items(speech, _LISTS):
                self._raise(finding, speech)
        for speech in counted:
            if not speech.blocked:
                self._hear(speech)

    def _raise(self, finding, speech):
        title, level = finding["title"], LEVELS[finding.get("severity", "advisory")]
        self._authors[title] = speech.seat
        self.levels[title] = level if is_true(finding) else max(level, self.levels.get(title, 0))

    def _hear(self, speech):
        if isinstance(speech.report.get("overrules"), list):  # A repair replaces this list, and adds to the others.
            self._rulings = {(step, title): row for (step, title), row in self._rulings.items() if step != "overrule"}
        for row in _items(speech, _ROWS):
            title = speech.titles.get(row["id"])
            self._rulings[speech.step, title] = {**row, "into": speech.titles.get(row.get("into"))}
            if "patch" in row:
                self._patches.setdefault(title, []).append(row["patch"]["new"])
        if speech.step == "check" and "holds" in speech.report:
            self._patches_passed = speech.report["holds"] is True

    def _said(self, step, title):
        return self._rulings.get((step, title), {})

    def lowest_level(self, title):
        correction = self._said("refute", title)
        if "severity" not in correction:
            return self.levels[title]
        corrected = LEVELS[correction["severity"]]
        return corrected if is_true(correction) else max(corrected, self.levels[title])

    def may_be_settled(self, title, passed=()):
        grounds = self._is_refuted, self._is_rejected, self._is_withdrawn, self._is_patched
        if any(ground(title) for ground in grounds):
            return True
        twins = {self._said(step, title).get("into") for step in ("defend", "reply", "arbitrate", "refute")}
        return any(self.may_be_settled(twin, (*passed, title)) for twin in twins - {None, title, *passed})

    def _is_refuted(self, title):
        row = self._said("refute", title)
        return row.get("verdict") == "refuted" and is_true(row)

    def _is_rejected(self, title):
        overruling = self._said("overrule", title)
        return (overruling if is_true(overruling) else self._said("arbitrate", title)).get("ruling") == "reject"

    def _is_withdrawn(self, title):
        """The adversary may give up its own critique freely, and the lens seat's only to a true quote."""
        may = self._authors.get(title) == "adversary" or is_true(self._said("defend", title))
        return may and self._said("rebut", title).get("stance") == "withdraw"

    def _is_patched(self, title):
        checked = self._patches_passed or self._said("check-patches", title).get("holds")
        return checked and any(new in self._text for new in self._patches.get(title, []))


def _items(speech, fields):
    return [item for field in fields if isinstance(speech.report.get(field), list) for item in speech.report[field]]
