"""What seats and the lead say in a generated history. Each piece of free text is a canary, used once."""

import itertools
import json
import re
from typing import NamedTuple

from tests.support.scripts import CHANGE, PLAN_PATH, SEATING, Turn

COMMANDS = {
    "debate": f"/debate {PLAN_PATH}",
    "battle-test": "/battle-test add-cache",
    "devils-advocate": f"/contract {PLAN_PATH}",
    "cross-critique": f"/cross-critique {PLAN_PATH}",
    "auto-review": f"/auto-review {PLAN_PATH}",
    "council": f"/council {PLAN_PATH} docs/spikes.md --mode change",
    "second-opinion": f"/second-opinion {PLAN_PATH}",
    "dev-loop": '/dev-loop add-cache 1.1 --check "python3 check.py"',
    "spikes": "/spikes docs/spikes.md",
}
CANARY = re.compile(r"canary\d+z")
INVENTED = "Words that stand in no file"
LEADS_ASIDE = ("an aside of the lead's", "lead")
_PATCHABLE = ["Entries never expire", "one in-memory map", "signs every user out"]


class Speech(NamedTuple):
    step: str
    seat: str
    report: dict
    sound: bool
    """Whether a briefed speaker gave it whole. Its quotes may still be invented."""
    ticket: str


class Cast:
    def __init__(self, protocol, dice, project):
        self.protocol, self.dice, self.project = protocol, dice, project
        self.origins = {}
        """The step and seat behind each canary."""
        self.speeches = {}
        """By the canary in their coverage gaps, which the log keeps."""
        self._numbers = itertools.count()
        self._harshness = dice.choice([0.1, 0.3, 0.6])
        self._origin, self._lying = LEADS_ASIDE, False

    def canary(self, origin=None):
        word = f"canary{next(self._numbers)}z"
        self.origins[word] = origin or self._origin
        return word

    def speak(self, turn, fault=None, ticket=""):
        sound = fault in (None, "invented")
        self._origin = (turn.step, turn.seat) if sound else ("an unusable report", turn.seat)
        self._lying = fault == "invented"
        report = getattr(self, "_" + turn.step.replace("-", "_"))(turn)
        if fault == "hollow":
            del report[next(iter(report))]
        elif fault == "mistyped":
            report[next(iter(report))] = 7
        elif fault == "blocked":
            report["blocked"] = self.canary()
        mark = self.canary()
        self.speeches[mark] = Speech(turn.step, turn.seat, report, sound, ticket)
        aside = self.canary(("a field that nobody asked for", turn.seat))
        text = json.dumps({**report, "coverage_gaps": [mark], "aside": aside, "verified": True, "clear": True})
        return text[:-9] if fault == "cut short" else text

    def _harsh(self):
        return self.dice.random() < self._harshness

    def _either(self, mild, *harsh):
        return self.dice.choice(harsh) if self._harsh() else mild

    def _texts(self, *names):
        return {name: self.canary() for name in names}

    def _some(self, make):
        return [make() for _ in range(self.dice.randrange(3))]

    def _evidence(self, path=PLAN_PATH, words="nobody is on call"):
        return {"evidence": {"path": path, "line": 1, "quote": INVENTED if self._lying else words}}

    def _patch(self, number):
        path = f"{CHANGE}/proposal.md" if self.protocol == "battle-test" else PLAN_PATH
        old = _PATCHABLE[number % 3]
        if number % 2 and self.protocol != "debate":
            second = self.protocol == "council"
            path, old = ("docs/spikes.md", "under 5 ms") if second else (f"{CHANGE}/design.md", "One lock")
        return {"path": path, "old": INVENTED if self._lying else old, "new": self.canary()}

    def _finding(self, *severities):
        return {
            **self._texts("title", "failure", "falsifier"),
            "severity": self._either(*severities),
            **self._evidence(),
        }

    def _rows(self, turn, row, key="id"):
        return [{key: name, **row()} for name in turn.wanted(key)]

    def _lens(self, _turn):
        return {"lens": "operability", **self._texts("why")}

    def _attack(self, _turn):
        return {"critiques": self._some(lambda: self._finding("blocker", "major", "watch"))}

    def _lens_review(self, _turn):
        return {"critiques": self._some(lambda: self._finding("watch", "major", "blocker"))}

    def _defend(self, turn):
        def response(name):
            verdict = self._either(self.dice.choice(["defend", "concede-patch"]), "concede-future", "stalemate")
            extra = {"patch": self._patch(int(name[1:]))} if verdict == "concede-patch" else self._evidence()
            return {"id": name, "verdict": verdict, **self._texts("argument"), **extra}

        return {"responses": [response(name) for name in turn.wanted()]}

    _reply = _defend

    def _rebut(self, turn):
        stances = ["withdraw", "uphold"]
        return {"rebuttals": self._rows(turn, lambda: {"stance": self.dice.choice(stances), "argument": self.canary()})}

    def _frame(self, _turn):
        if self.protocol == "devils-advocate":
            return self._texts("proposal", "goal")
        if self.protocol == "cross-critique":
            stances = [self.canary() for _ in range(3)]
            return {"question": self.canary(), "criteria": [self.canary()], "stances": stances}
        criteria = [{"criterion": "Fast", **self._evidence("docs/spikes.md", "in under 5 ms")}]
        spikes = [{"name": name, "question": self.canary(), "minutes": 5, "criteria": criteria} for name in "xy"]
        return {"spikes": spikes}

    def _critique(self, turn):
        if self.protocol == "devils-advocate":
            return {**self._texts("alternative", "tradeoff"), "strength": self._either("weak", "strong")}
        if self.protocol == "auto-review":
            return {"proposals": self._some(self._proposal)}
        return self._review(turn) if self.protocol == "council" else self._follow_up(turn)

    def _proposal(self):
        return {**self._texts("title", "change", *["contradicts"] * self._harsh()), **self._evidence()}

    def _synthesis(self, turn):
        if self.protocol == "cross-critique":
            return self._weighing(turn)
        options = turn.wanted("option")
        scores = self._rows(turn, lambda: dict.fromkeys(("cost", "risk", "scope_fit", "goal_fit"), 3), "option")
        reasons = self._texts("rationale", "dissent_note")
        best = self._either("original", options[-1])
        return {"scores": scores, "same": [options[1:]], "recommendation": best, **reasons}

    def _boundary(self, turn):
        def row():
            return {"holds": not self._harsh(), "condition": self.canary(), **self._evidence()}

        return {"boundaries": self._rows(turn, row, "kind")}

    def _propose(self, _turn):
        return self._texts("recommendation", "reasoning")

    def _triage(self, _turn):
        return {"disagreement": self.dice.choice(["real", "real", "none"]), **self._texts("reason")}

    def _follow_up(self, turn):
        rivals = self._rows(turn, lambda: {"pros": [self.canary()], "cons": self._either([self.canary()], [])}, "label")
        ranked = {"ranking": _offered(turn, "ranking"), "confidence": "low"}
        return {"rivals": rivals, "changed": False, "why": self.canary(), **ranked}

    def _weighing(self, turn):
        return {
            "winner": "A",
            "recommendation": self.canary(),
            "objections": self._rows(turn, lambda: {"objection": self.canary(), "decisive": self._harsh()}, "label"),
            "criteria": self._rows(turn, lambda: self._texts("assessment"), "criterion"),
            "disputed": [],
            "unknown": [],
            "confidence": "high",
        }

    def _reconcile(self, turn):
        return {"send_back": [{"id": name, "why": self.canary()} for name in _offered(turn, "id") if self._harsh()]}

    def _rewrite(self, _turn):
        sections = [{"heading": "Tasks", "body": f"- [ ] 1.1 {self.canary()}"}]
        return {"sections": sections, "changes": [self.canary()], "overrides": [], "unsalvageable": self._harsh()}

    def _case(self, _turn):
        seating = [{**seat, "question": self.canary(("seating", seat["name"]))} for seat in SEATING]
        lists = {"givens": [], "sources": [], "doubts": [], "seating": seating}
        return {**self._texts("question", "aim", "deliverable", "scope"), "aim_may_be_challenged": False, **lists}

    def _review(self, _turn):
        findings = self._some(lambda: self._finding("material", "blocking", "blocking", "advisory"))
        return {
            "findings": findings,
            **self._texts("answer", "counter_case"),
            "doubts": [],
            "do": [],
            "leave_alone": [],
        }

    def _arbitrate(self, turn):
        def row():
            return {"ruling": self.dice.choice(["accept", "accept", "reject", "unresolved"]), "reason": self.canary()}

        return {"rulings": self._rows(turn, row), **self._texts("recommendation", "tradeoffs", "keep", "next_check")}

    def _refute(self, turn):
        def row():
            return {"verdict": self._either("refuted", "standing"), "argument": self.canary(), **self._evidence()}

        return {"refutations": self._rows(turn, row)}

    def _overrule(self, turn):
        names = [name for name in _offered(turn, "id") if self._harsh()]
        rows = [{"id": name, "ruling": "reject", "reason": self.canary(), **self._evidence()} for name in names]
        return {"overrules": rows}

    def _write(self, turn):
        return {"patches": [{"id": _offered(turn, "id")[0], "patch": self._patch(number)} for number in (0, 1)]}

    def _check(self, _turn):
        return {"holds": not self._harsh(), **self._texts("reason")}

    def _scope(self, _turn):
        return {"paths": ["calc.py"], "split": self._harsh()}

    def _plan(self, turn):
        if self.protocol == "dev-loop":
            return {"steps": [self.canary()]}
        self._put(f"sandbox/{turn.seat}/PLAN.md", "Time a read.\n")
        return self._texts("method")

    def _obligations(self, _turn):
        return {"obligations": [self._texts("obligation")]}

    def _implement(self, _turn):
        self._put("calc.py", "def add(a, b):\n    return a + b\n")
        return {"status": self._either("done", "partial", "blocked"), **self._texts("summary")}

    def _verify(self, turn):
        rows = self._rows(turn, lambda: {"met": True, **self._evidence("calc.py", "def add(a, b)")})
        return {"obligations": rows, "verdict": self._either("pass", "concerns", "fail"), "fixes": [self.canary()]}

    def _agree(self, _turn):
        return {"agreed": self.dice.random() < 0.9}

    def _experiment(self, turn):
        for name in ("run.log", "README.md"):
            self._put(f"sandbox/{turn.seat}/{name}", "A read took 2 ms.\n")
        evidence = self._evidence(f"sandbox/{turn.seat}/run.log", "A read took 2 ms")
        rows = self._rows(turn, lambda: {"result": self._either("PASS", "FAIL"), **evidence}, "criterion")
        return {"criteria": rows, "surprises": [self.canary()], "cleanup": []}

    def _put(self, path, text):
        (self.project / path).parent.mkdir(parents=True, exist_ok=True)
        (self.project / path).write_text(text, encoding="utf-8")


def _offered(turn: Turn, field):
    """The values that the latest contract allows for a field."""
    line = re.findall(rf'^ *- "{field}": (.*)', turn.text, re.MULTILINE)[-1]
    return re.findall(r'"(\w+)"', line)
