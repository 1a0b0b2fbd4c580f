"""When each protocol may say "clear", written out by hand from its description and not from its spec.

Each judge gets the reports that counted, as their speakers really gave them, and the text now in the project.
A step that had to be heard and was not raises LookupError.
"""

from tests.properties.cast import INVENTED
from tests.support.scripts import SEATING


class Hearing:
    def __init__(self, speeches, project_text, last_check_passed, user_agreed):
        self._speeches = speeches
        self.project_text, self.last_check_passed, self.user_agreed = project_text, last_check_passed, user_agreed

    def all(self, step, seat=None):
        return [each.report for each in self._speeches if each.step == step and seat in (None, each.seat)]

    def last(self, step, seat=None):
        return self.all(step, seat)[-1]

    def rows(self, step, field):
        return {row["id"]: row for report in self.all(step) for row in report[field]}


def _true(row):
    return row["evidence"]["quote"] != INVENTED


def _graded(findings, prefix, severity):
    return {f"{prefix}{n}": each for n, each in enumerate(findings, start=1) if each["severity"] == severity}


def _battle_test(heard):
    answers = heard.rows("defend", "responses") | heard.rows("reply", "responses")
    rebuttals = heard.rows("rebut", "rebuttals")

    def settled(name):
        if answers[name]["verdict"] == "concede-patch":
            return answers[name]["patch"]["new"] in heard.project_text
        return answers[name]["verdict"] == "defend" and rebuttals[name]["stance"] == "withdraw"

    blockers = _graded(heard.last("attack")["critiques"], "C", "blocker")
    return all(_true(blocker) and settled(name) for name, blocker in blockers.items())


def _debate(heard):
    return _battle_test(heard) and not _graded(heard.last("lens-review")["critiques"], "L", "blocker")


def _nothing_blocks(heard, findings):
    refutations = heard.rows("refute", "refutations")
    rulings = heard.rows("arbitrate", "rulings")
    rulings |= {name: row for name, row in heard.rows("overrule", "overrules").items() if _true(row)}
    gone = {name for name, row in refutations.items() if row["verdict"] == "refuted" and _true(row)}
    gone |= {name for name, row in rulings.items() if row["ruling"] == "reject"}
    return all(_true(finding) and name in gone for name, finding in _graded(findings, "F", "blocking").items())


def _council(heard):
    findings = [finding for seat in SEATING for finding in heard.last("critique", seat["name"])["findings"]]
    return heard.last("arbitrate") and _nothing_blocks(heard, findings)


def _devils_advocate(heard):
    strong = [heard.last("critique", seat)["strength"] == "strong" for seat in ("pragmatist", "paranoid", "architect")]
    return heard.last("synthesis")["recommendation"] == "original" and sum(strong) < 2


def _cross_critique(heard):
    if heard.last("triage")["disagreement"] != "real":
        return len(heard.all("propose")) == 3
    decisive = [row["label"] for row in heard.last("synthesis")["objections"] if row["decisive"]]
    return len(heard.all("critique")) == 3 and heard.last("synthesis")["winner"] not in decisive


def _auto_review(heard):
    proposals = [each for seat in ("advocate", "simplifier") for each in heard.last("critique", seat)["proposals"]]
    return not heard.last("rewrite")["unsalvageable"] and not any("contradicts" in p and _true(p) for p in proposals)


def _dev_loop(heard):
    agreed = heard.last("implement")["status"] != "blocked" and heard.last("verify")["verdict"] != "fail"
    return heard.last("obligations") and agreed and heard.last_check_passed


def _spikes(heard):
    results = [
        row for spike in heard.last("frame")["spikes"] for row in heard.last("experiment", spike["name"])["criteria"]
    ]
    agreed = heard.user_agreed and heard.last("agree")["agreed"]
    return agreed and all(row["result"] == "PASS" and _true(row) for row in results)


JUDGES = {
    "debate": _debate,
    "battle-test": _battle_test,
    "council": _council,
    "second-opinion": lambda heard: _nothing_blocks(heard, heard.last("review")["findings"]),
    "devils-advocate": _devils_advocate,
    "cross-critique": _cross_critique,
    "auto-review": _auto_review,
    "dev-loop": _dev_loop,
    "spikes": _spikes,
}
