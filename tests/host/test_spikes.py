"""/spikes: experiments run side by side once the user agrees."""

import threading

import pytest

from tests.support.conversation import answer_command
from tests.support.live import MANUAL, PATIENCE, needs_tmux
from tests.support.scripted_model import call
from tests.support.scripts import Script, quote

pytestmark = pytest.mark.host
SPIKES = "/spikes docs/spikes.md"
CRITERION = {"criterion": "Fast reads", "evidence": quote("answer a read in under 5 ms", 3, "docs/spikes.md")}


def two_spikes(project, also=""):
    """Neither experiment gets its first reply until the other has asked too, so they must overlap."""
    meeting = threading.Barrier(2, timeout=PATIENCE)

    def write_plan(turn):
        return [call("Write", {"file_path": str(project / "sandbox" / turn.seat / "PLAN.md"), "content": "Time it.\n"})]

    def experiment(turn):
        meeting.wait()
        shell = f"echo 'a read took 2 ms' | tee sandbox/{turn.seat}/run.log sandbox/{turn.seat}/README.md"
        return [call("Bash", {"command": shell + (also if turn.seat == "disk" else "")})]

    def report(turn):
        evidence = quote("a read took 2 ms", 1, f"sandbox/{turn.seat}/run.log")
        rows = [{"criterion": "Fast reads", "result": "PASS", "evidence": evidence}]
        return {"criteria": rows, "surprises": [], "cleanup": []}

    spikes = [{"name": name, "question": "Fast?", "minutes": 5, "criteria": [CRITERION]} for name in ("map", "disk")]
    return Script(
        {
            "frame": {"spikes": spikes},
            "agree": {"agreed": True},
            "plan": (write_plan, {"method": "Time it."}),
            "experiment": (experiment, report),
        }
    )


@needs_tmux
@pytest.mark.smoke
def test_two_spikes_run_side_by_side_after_the_user_agrees(start, project):
    claude = start(two_spikes(project))
    claude.permit(allow=["Bash", "Edit", "Write"])
    with claude.terminal(*MANUAL) as terminal:
        terminal.enter(SPIKES)
        terminal.sees("May I go on?")
        assert claude.result["calls"] == []
        terminal.enter("Yes, start them.")
        terminal.sees("rebut: spikes — proceed")

    first, second = (each for each in claude.result["calls"] if each["step"] == "experiment")
    assert max(first["start"], second["start"]) < min(first["end"], second["end"])
    assert "## Joint Verdict" in (project / "docs/spikes.md").read_text()


def test_the_lead_cannot_agree_in_the_users_place(start, project):
    def presume(request):
        return "ANSWER agree" in request.news and [call("Bash", {"command": answer_command({"agreed": True})})]

    claude = start(two_spikes(project), presume)
    claude.run(SPIKES)

    assert "The user has not replied yet" in claude.of_lead[-1].news
    assert (claude.result["status"], claude.result["calls"]) == ("running", [])


def test_a_plan_changed_through_the_shell_is_reported(start, project):
    claude = start(two_spikes(project, also="; echo 'Or not.' >> sandbox/disk/PLAN.md"))
    claude.permit(allow=["Bash", "Edit", "Write"])
    session = claude.run(SPIKES)["session_id"]
    claude.run("Yes, start them.", "--resume", session)

    breaches = next(section["items"] for section in claude.result["sections"] if section["heading"] == "Breaches")
    assert (claude.result["outcome"], breaches) == ("fallback", ["sandbox/disk/PLAN.md changed after it was sealed"])
