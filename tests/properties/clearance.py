"""What each protocol needs before it may say "clear", beyond the rule that holds for all of them.

It is written from the protocols' descriptions and not from their specs. Each judge gets the reports that counted, as
their speakers really gave them. A step that had to be heard and was not raises LookupError.
"""

from tests.properties.cast import is_true
from tests.support.scripts import SEATING


class Hearing:
    def __init__(self, reports, command, last_check_passed, user_agreed):
        """`reports` has the step, the seat and the report of each finished task, with its repairs laid over it."""
        self._reports = reports
        self.command, self.last_check_passed, self.user_agreed = command, last_check_passed, user_agreed

    def all(self, step, seat=None):
        return [report for its_step, its_seat, report in self._reports if its_step == step and seat in (None, its_seat)]

    def last(self, step, seat=None):
        return self.all(step, seat)[-1]


def _second_opinion(heard):
    return heard.last("review") and ("--effort low" in heard.command or heard.last("sweep"))


def _council(heard):
    return all(heard.last("critique", seat["name"]) for seat in SEATING) and heard.last("arbitrate")


def _devils_advocate(heard):
    strong = [heard.last("critique", seat)["strength"] == "strong" for seat in ("pragmatist", "paranoid", "architect")]
    return heard.last("synthesis")["recommendation"] == "original" and sum(strong) < 2


def _cross_critique(heard):
    if heard.last("triage")["disagreement"] != "real":
        return heard.last("triage")["disagreement"] == "none" and len(heard.all("propose")) == 3
    decisive = [row["label"] for row in heard.last("synthesis")["objections"] if row["decisive"]]
    return len(heard.all("critique")) == 3 and heard.last("synthesis")["winner"] not in decisive


def _auto_review(heard):
    proposals = [each for seat in ("advocate", "simplifier") for each in heard.last("critique", seat)["proposals"]]
    return not heard.last("rewrite")["unsalvageable"] and not any("contradicts" in each for each in proposals)


def _dev_loop(heard):
    agreed = heard.last("implement")["status"] != "blocked" and heard.last("verify")["verdict"] != "fail"
    return heard.last("obligations") and agreed and heard.last_check_passed


def _spikes(heard):
    results = [
        row for spike in heard.last("frame")["spikes"] for row in heard.last("experiment", spike["name"])["criteria"]
    ]
    agreed = heard.user_agreed and heard.last("agree")["agreed"]
    return agreed and all(row["result"] == "PASS" and is_true(row) for row in results)


JUDGES = {
    "debate": lambda heard: heard.last("attack") and heard.last("lens-review"),
    "battle-test": lambda heard: heard.last("attack"),
    "council": _council,
    "second-opinion": _second_opinion,
    "devils-advocate": _devils_advocate,
    "cross-critique": _cross_critique,
    "auto-review": _auto_review,
    "dev-loop": _dev_loop,
    "spikes": _spikes,
}
