"""What the scripted seats and lead say: a small project, and one full run of each protocol on it."""

import json
import re
from collections import Counter
from typing import NamedTuple

from tests.support.repos import make_repo

PLAN_PATH = "docs/research/x.md"
PLAN = """\
# Cache plan

We keep sessions in one in-memory map.
Entries never expire, since memory is cheap.
A restart signs every user out, which we accept.

## Decisions

- No new services, because nobody is on call.

## Tasks

- [x] 1.1 Write the map #core
- [ ] 1.2 Add metrics
"""
SPIKE_SPEC = "# Spikes\n\nEach store must answer a read in under 5 ms.\n"
CHANGE = "openspec/changes/add-cache"
FILES = {
    PLAN_PATH: PLAN,
    "docs/spikes.md": SPIKE_SPEC,
    f"{CHANGE}/proposal.md": PLAN,
    f"{CHANGE}/design.md": "# Design\n\nOne lock guards the whole map.\n",
    f"{CHANGE}/tasks.md": "- [ ] 1.1 Make add() add\n- [ ] 1.2 Document it\n",
    "calc.py": "def add(a, b):\n    return a - b\n",
    "check.py": "from calc import add\n\nassert add(2, 3) == 5\n",
    ".gitignore": "__pycache__/\n.env\n",
}


def make_project(folder, *init_options):
    return make_repo(folder, FILES, *init_options)


def quote(words="Entries never expire", line=4, path=PLAN_PATH):
    return {"path": path, "line": line, "quote": words}


def critique(title="The map grows without bound", severity="blocker", evidence=None):
    failure = "A month of sign-ins exhausts memory."
    return {
        "title": title,
        "severity": severity,
        "failure": failure,
        "falsifier": "Soak it.",
        "evidence": evidence or quote(),
    }


def opinion(*findings):
    rest = {"counter_case": "Traffic may stay small.", "doubts": [], "do": [], "leave_alone": []}
    return {"answer": "Not as written.", "findings": list(findings), **rest}


class Turn(NamedTuple):
    step: str
    seat: str
    text: str
    """All that the speaker has been told so far, or for the lead the latest orders."""

    def wanted(self, key="id"):
        """The keys that the latest brief wants one object for."""
        listed = re.findall(rf'one object for each "{key}" of (.*?), holding', self.text)[-1]
        return json.loads(f"[{listed.replace(' | ', ', ')}]")


def for_each(field, key="id", **row):
    """A report that says the same of every item that it is asked about."""
    return lambda turn: {field: [{key: name, **row} for name in turn.wanted(key)]}


STILL_OPEN = for_each("rulings", ruling="open", reason="It can still happen.")
"""Any review of a target that was reviewed before may ask for this."""


class Script:
    """Replies by "step/seat" or "step". A callable gets the Turn; a tuple is used up in order, its last repeating."""

    def __init__(self, replies):
        self.replies = replies
        self.turns = []
        self._used = Counter()

    def but(self, **changes):
        """In a keyword, "__" stands for "/" and "_" for "-"."""
        spelt = {name.replace("__", "/").replace("_", "-"): reply for name, reply in changes.items()}
        return Script({**self.replies, **spelt})

    def reply(self, step, seat, text):
        turn = Turn(step, seat, text)
        self.turns.append(turn)
        replies = {"recheck": STILL_OPEN, **self.replies}
        reply = replies[f"{step}/{seat}" if f"{step}/{seat}" in replies else step]
        if isinstance(reply, tuple):
            self._used[step, seat] += 1
            reply = reply[min(self._used[step, seat], len(reply)) - 1]
        return reply(turn) if callable(reply) else reply


PATCH = {"old": "Entries never expire, since memory is cheap.", "new": "Entries expire after a day."}
ACCEPTED = quote("A restart signs every user out", 5)


def debate(path=PLAN_PATH):
    """C1 is defended, upheld and then patched; C2 is defended and withdrawn; L1, a small point, is upheld."""
    accepted, grows = {**ACCEPTED, "path": path}, quote(path=path)
    stances = {"C1": "uphold", "C2": "withdraw"}
    return {
        "lens": {"lens": "operability", "why": "It runs in production."},
        "attack": {"critiques": [critique(evidence=grows), critique("Restarts sign users out", "major", accepted)]},
        "lens-review": {"critiques": [critique("Nobody sees it fill", "watch", quote("one in-memory map", 3, path))]},
        "defend": for_each("responses", verdict="defend", argument="It is accepted.", evidence=accepted),
        "rebut": lambda turn: {
            "rebuttals": [
                {"id": name, "stance": stances.get(name, "uphold"), "argument": "Checked."} for name in turn.wanted()
            ]
        },
        "reply": for_each("responses", verdict="concede-patch", argument="True.", patch=PATCH),
        "check-patches": for_each("checks", holds=True, reason="It mends it."),
    }


def synthesis(recommendation="paranoid", same=(("paranoid", "architect"),), **more):
    scores = dict.fromkeys(("cost", "risk", "scope_fit", "goal_fit"), 3)
    rows = [{"option": name, **scores} for name in ("original", "pragmatist", "paranoid", "architect")]
    ranked = {"recommendation": recommendation, "rationale": "It is safest.", "dissent_note": "Cheap has a case."}
    return {"scores": rows, "same": [list(group) for group in same], **ranked, **more}


def _rivalry(turn):
    rivals = for_each("rivals", "label", pros=["Simple."], cons=["Slow."])(turn)
    ranking = sorted({*turn.wanted("label"), *re.findall(r"## Your label\n> (\w)", turn.text)[:1]})
    return {**rivals, "changed": False, "why": "Nothing new.", "ranking": ranking, "confidence": "medium"}


def _weighing(turn):
    objections = for_each("objections", "label", objection="Slow.", decisive=False)(turn)
    criteria = for_each("criteria", "criterion", assessment="Met.")(turn)
    verdict = {"winner": "A", "recommendation": "Take A.", "disputed": [], "unknown": [], "confidence": "high"}
    return {**verdict, **objections, **criteria}


SEATING = [
    {"name": "intent", "owns": ["fidelity", "domain"], "question": "Does it meet the aim?"},
    {"name": "breakage", "owns": ["failure", "proof"], "question": "How does it fail?"},
    {"name": "options", "owns": ["alternatives"], "question": "Is there a simpler way?"},
]
CASE = {
    **dict.fromkeys(("question", "aim", "deliverable", "scope"), "Keep sessions."),
    **{name: [] for name in ("givens", "sources", "doubts")},
    "aim_may_be_challenged": False,
    "seating": SEATING,
}
ADVICE = dict.fromkeys(("recommendation", "tradeoffs", "keep", "next_check"), "Expire entries.")
STANDING = for_each("refutations", verdict="standing", argument="Nothing stops it.")
PROPOSAL = {"title": "Expire entries", "change": "Add an expiry task.", "evidence": quote()}

_RUNS = {
    "debate": (f"/debate {PLAN_PATH}", debate()),
    "battle-test": ("/battle-test add-cache", debate(f"{CHANGE}/proposal.md")),
    "devils-advocate": (
        f"/contract {PLAN_PATH}",
        {
            "frame": {"proposal": "Keep sessions in a map.", "goal": "Users stay signed in."},
            "critique": lambda turn: {
                "alternative": f"The {turn.seat} way.",
                "tradeoff": "Work.",
                "strength": "medium",
            },
            "synthesis": synthesis(),
            "boundary": for_each("boundaries", "kind", holds=True, condition="Order is kept.", evidence=quote()),
        },
    ),
    "cross-critique": (
        "/cross-critique Where should sessions live?",
        {
            "frame": {
                "question": "Where should sessions live?",
                "criteria": ["Cost"],
                "stances": ["map", "disk", "cookie"],
            },
            "propose": lambda turn: {"recommendation": f"Idea of {turn.seat}.", "reasoning": "It is cheap."},
            "triage": {"disagreement": "real", "reason": "They differ."},
            "critique": _rivalry,
            "follow-up": _rivalry,
            "synthesis": _weighing,
        },
    ),
    "auto-review": (
        f"/auto-review {PLAN_PATH}",
        {
            "critique/advocate": {"proposals": [PROPOSAL]},
            "critique": {"proposals": []},
            "reconcile": {"send_back": []},
            "rewrite": {
                "sections": [{"heading": "Tasks", "body": "- [ ] 1.1 Write the map\n- [ ] 1.2 Expire entries"}],
                "changes": ["Added expiry."],
                "overrides": [],
                "unsalvageable": False,
            },
        },
    ),
    "council": (
        f"/council {PLAN_PATH}",
        {
            "case": CASE,
            "critique/breakage": opinion(critique(severity="blocking")),
            "critique": opinion(),
            "arbitrate": lambda turn: {**for_each("rulings", ruling="accept", reason="It holds.")(turn), **ADVICE},
            "refute": STANDING,
            "overrule": {"overrules": []},
            "write": {"patches": [{"id": "F1", "patch": PATCH}]},
            "check": {"holds": True, "reason": "It mends F1."},
        },
    ),
    "second-opinion": (
        f"/second-opinion {PLAN_PATH}",
        {"review": opinion(critique(severity="material")), "sweep": {"findings": []}, "refute": STANDING},
    ),
}
REVIEWS = list(_RUNS)
OUTCOMES = {
    "debate": "proceed",
    "battle-test": "rework",
    "devils-advocate": "alternative",
    "cross-critique": "converged",
    "auto-review": "human-review",
    "council": "blocked",
    "second-opinion": "concerns",
}


def command_for(protocol):
    return _RUNS[protocol][0]


def script_for(protocol, **changes):
    return Script(_RUNS[protocol][1]).but(**changes)
