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
MISTYPED = 7
LEADS_ASIDE = ("an aside of the lead's", "lead")
_TRUE_WORDS = ("nobody is on call", "in under 5 ms", "def add(a, b)", "A read took 2 ms")
_FINDING_SHOWN = re.compile(r'"id": "(\w+)", "title": "([^"]*)"')
_PATCHABLE = ["Entries never expire", "one in-memory map", "signs every user out"]


class Speech(NamedTuple):
    step: str
    seat: str
    report: dict
    """What can be read of it. Its quotes may be invented."""
    blocked: bool
    ticket: str
    told: str
    """All that its speaker had been shown."""
    titles: dict
    """The title that its speaker was shown for each finding's id."""


def is_true(row):
    """Whether it rests on words that really stand in the project."""
    return row.get("evidence", {}).get("quote") in _TRUE_WORDS and "path" in row["evidence"]


class Cast:
    def __init__(self, protocol, dice, project):
        self.protocol, self.dice, self.project = protocol, dice, project
        self.origins = {}
        """The step and seat behind each canary."""
        self.speeches = {}
        """By the canary in their coverage gaps."""
        self._numbers = itertools.count()
        self._harshness = dice.choice([0.1, 0.3, 0.6])
        self._origin, self._lying = LEADS_ASIDE, False
        self._titles, self._raised = {}, {}
        self._mendable = []

    def canary(self, origin=None):
        word = f"canary{next(self._numbers)}z"
        self.origins[word] = origin or self._origin
        return word

    def speak(self, turn, fault=None, ticket=""):
        self._origin = (turn.step, turn.seat)
        self._lying = fault == "invented"
        self._titles = dict(_FINDING_SHOWN.findall(turn.text))
        self._mendable = list(self._raised.get(ticket, []))
        report = getattr(self, "_" + turn.step.replace("-", "_"))(turn)
        if fault == "hollow":
            del report[next(iter(report))]
        elif fault == "mistyped":
            report[next(iter(report))] = MISTYPED
        elif fault == "blocked":
            report["blocked"] = self.canary()
        mark = self.canary()
        readable = {} if fault == "cut short" else report
        self.speeches[mark] = Speech(
            turn.step, turn.seat, readable, fault == "blocked", ticket, turn.text, self._titles
        )
        if ticket:
            lists = [report.get("critiques"), report.get("findings")]
            self._raised[ticket] = [each["title"] for found in lists if isinstance(found, list) for each in found]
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

    def _ground(self):
        """For a ruling: a quote, or now and then what is no ground at all."""
        chance = self.dice.random()
        if chance < 0.1:
            return {"evidence": {"source": "https://example.invalid/docs", "quote": "nobody is on call"}}
        if chance < 0.15 and self._titles:
            return {"evidence": {"path": "target", "line": 1, "quote": self.dice.choice(list(self._titles.values()))}}
        return self._evidence()

    def _twin(self, turn):
        return {"into": self.dice.choice(turn.wanted())} if self.dice.random() < 0.15 else {}

    def _patch(self, number):
        path = f"{CHANGE}/proposal.md" if self.protocol == "battle-test" else PLAN_PATH
        old = _PATCHABLE[number % 3]
        if number % 2 and self.protocol != "debate":
            second = self.protocol == "council"
            path, old = ("docs/spikes.md", "under 5 ms") if second else (f"{CHANGE}/design.md", "One lock")
        return {"path": path, "old": INVENTED if self._lying else old, "new": self.canary()}

    def _finding(self, *severities):
        """In a repair it may be an earlier one again, at any severity."""
        again = {"title": self._mendable.pop()} if self._mendable and self.dice.random() < 0.5 else {}
        texts = self._texts("title", "failure", "falsifier")
        return {**texts, **again, "severity": self._either(*severities), **self._evidence()}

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
            extra = {"patch": self._patch(int(name[1:]))} if verdict == "concede-patch" else self._ground()
            return {"id": name, "verdict": verdict, **self._texts("argument"), **extra, **self._twin(turn)}

        return {"responses": [response(name) for name in turn.wanted()]}

    _reply = _defend

    def _rebut(self, turn):
        stances = ["withdraw", "uphold"]
        return {"rebuttals": self._rows(turn, lambda: {"stance": self.dice.choice(stances), "argument": self.canary()})}

    def _check_patches(self, turn):
        return {"checks": self._rows(turn, lambda: {"holds": not self._harsh(), "reason": self.canary()})}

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
        return {
            "disagreement": self.dice.choice(["real", "real", "real", "none", "checkable-fact"]),
            **self._texts("reason"),
        }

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

    def _sweep(self, turn):
        return {"findings": self._review(turn)["findings"][:1]}

    def _arbitrate(self, turn):
        def row():
            twin = self._twin(turn)
            ruling = "merge" if twin else self.dice.choice(["accept", "accept", "reject", "unresolved"])
            return {"ruling": ruling, "reason": self.canary(), **twin}

        rulings = self._rows(turn, row) if self._titles else []
        return {"rulings": rulings, **self._texts("recommendation", "tradeoffs", "keep", "next_check")}

    def _refute(self, turn):
        def row():
            ruling = {"verdict": self._either("refuted", "standing"), "argument": self.canary(), **self._ground()}
            if self.protocol == "council" or self.dice.random() < 0.6:
                return ruling
            severity = self.dice.choice(["blocking", "material", "advisory"])
            return {**ruling, "verdict": "standing", "severity": severity, **self._texts("title"), **self._twin(turn)}

        return {"refutations": self._rows(turn, row)}

    def _overrule(self, turn):
        names = [name for name in _offered(turn, "id") if name in self._titles and self._harsh()]
        rulings = {name: self.dice.choice(["reject", "reject", "accept"]) for name in names}
        rows = [{"id": name, "ruling": rulings[name], "reason": self.canary(), **self._ground()} for name in names]
        return {"overrules": rows}

    def _write(self, turn):
        return {
            "patches": [
                {"id": self.dice.choice(_offered(turn, "id")), "patch": self._patch(number)} for number in (0, 1)
            ]
        }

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
