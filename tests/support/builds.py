"""One full run of each protocol that changes the project, with seats that really write."""

import shlex
import sys

from tests.support.conversation import Conversation
from tests.support.scripts import Script, for_each, quote

CHECK = f"{shlex.quote(sys.executable)} -B check.py"
MENDED = "def add(a, b):\n    return a + b\n"
DONE = {"status": "done", "summary": "It adds."}
FAST = "A read takes under 5 ms"


def implementing(repo, files, report=DONE):
    """Writes as a shell would, which no guard sees."""

    def implement(_turn):
        repo.write(files)
        return report

    return implement


def verifying(verdict="pass", *fixes, evidence=None):
    met = for_each("obligations", met=verdict != "fail", evidence=evidence or quote("return a + b", 2, "calc.py"))
    return lambda turn: {**met(turn), "verdict": verdict, "fixes": list(fixes)}


def loop_script(repo, **replies):
    usual = {
        "scope": {"paths": ["calc.py", "tests"]},
        "plan": {"steps": ["Mend the sign."]},
        "obligations": {"obligations": [{"obligation": "add() adds."}]},
        "implement": implementing(repo, {"calc.py": MENDED}),
        "verify": verifying(),
    }
    return Script(usual).but(**replies)


def dev_loop(repo, task="add-cache 1.1", check=CHECK, **replies):
    """The conversation, with the command typed and nothing played yet."""
    talk = Conversation(repo.root, loop_script(repo, **replies))
    reply = talk.type(f'/dev-loop {task} --check "{check}"')
    assert reply.decision != "block", reply.reason
    return talk


def spike(name, criteria=(FAST,), evidence=None):
    evidence = evidence or quote("answer a read in under 5 ms", 3, "docs/spikes.md")
    stated = [{"criterion": criterion, "evidence": evidence} for criterion in criteria]
    return {"name": name, "question": f"Is {name} fast?", "minutes": 10, "criteria": stated}


def planning(repo, also=None):
    def plan(turn):
        repo.write({f"sandbox/{turn.seat}/PLAN.md": "Time a read.\n", **(also or {})})
        return {"method": "Time a read."}

    return plan


def experimenting(repo, *results, also=None, evidence=None):
    def experiment(turn):
        folder = f"sandbox/{turn.seat}"
        repo.write({f"{folder}/run.log": "a read took 2 ms\n", f"{folder}/README.md": "Fast.\n", **(also or {})})
        shown = evidence or quote("a read took 2 ms", 1, f"{folder}/run.log")
        pairs = zip(turn.wanted("criterion"), results or ["PASS"], strict=True)
        rows = [{"criterion": criterion, "result": result, "evidence": shown} for criterion, result in pairs]
        return {"criteria": rows, "surprises": [], "cleanup": []}

    return experiment


def spikes(repo, names="", **replies):
    """The conversation, at the point where the user is asked to agree."""
    usual = {
        "frame": {"spikes": [spike("disk"), spike("map")]},
        "agree": {"agreed": True},
        "plan": planning(repo),
        "experiment": experimenting(repo),
    }
    talk = Conversation(repo.root, Script(usual).but(**replies))
    talk.type(f"/spikes docs/spikes.md {names}")
    talk.play(until="ANSWER agree")
    return talk


def agreed(talk):
    talk.unread = ""
    talk.type("Yes, go ahead.")
    talk.play()
    return talk
