"""The plan gate, in a terminal."""

import json
import re

import pytest

from tests.support.live import needs_tmux, ordered_calls, wait_until
from tests.support.plans import REVISED, objecting, patching, set_gate
from tests.support.scripted_model import call
from tests.support.scripts import PATCH, PLAN

pytestmark = [pytest.mark.host, needs_tmux]
PLAN_MODE = ("--permission-mode", "plan")
VERSIONS = {"Plan a cache.": PLAN, "Make them expire.": REVISED, "Add alerts.": f"{REVISED}- [ ] 1.3 Add alerts\n"}


def planning(request):
    if asked := [words for words in VERSIONS if words in request.news]:
        path = re.search(r"/\S+/plans/[\w-]+\.md", request.text)[0]
        return [call("Write", {"file_path": path, "content": VERSIONS[asked[0]]})]
    if re.search("File created|has been updated|[Cc]all ExitPlanMode again now", request.news):
        return [*ordered_calls(request.news), call("ExitPlanMode", {})]
    return None


def dialog(terminal, words):
    """The approval dialog as one line, once it holds the words."""

    def shown(screen):
        return " ".join(screen.partition("Ready to code?")[2].replace("│", " ").split())

    return shown(terminal.wait(lambda screen: words in shown(screen) and "❯ 1." in shown(screen), 30))


def send_back(terminal, feedback):
    def is_chosen(screen):
        if "❯ 3." not in screen:
            terminal.tmux("send", "3")
        return "❯ 3." in screen

    terminal.wait(is_chosen)
    terminal.tmux("send", "C-u")
    terminal.tmux("send", "-l", feedback)
    terminal.sees(feedback)
    terminal.press_enter()


@pytest.mark.smoke
def test_a_plan_is_patched_before_the_dialog_opens_with_the_verdict_in_it(start):
    set_gate("debate")
    claude = start(patching(), planning)
    with claude.terminal(*PLAN_MODE) as terminal:
        terminal.make_tall()
        terminal.enter("Plan a cache.")
        shown = dialog(terminal, "Here is Claude's plan")
        terminal.choose_first()
        approved = wait_until(lambda: claude.of_lead[-1].text.partition("User has approved your plan")[2])
        screen = terminal.sees("Approved Claude's plan")

    plan, _, verdict = shown.partition("rebut: ")
    assert PATCH["new"] in plan.partition("Adversarial Review")[0]
    assert verdict.startswith("debate — proceed")
    assert "Nobody sees it fill" in verdict
    assert PATCH["new"] in approved
    assert re.search(r"debate of .*: at most \d+ calls", screen)
    assert "ticket" not in screen


def test_a_plan_that_is_sent_back_is_rechecked_once_and_does_not_loop(start):
    set_gate("second-opinion")
    claude = start(script := objecting(), planning)
    with claude.terminal(*PLAN_MODE) as terminal:
        terminal.enter("Plan a cache.")
        assert "rebut: second-opinion — concerns" in dialog(terminal, "Entries never expire")
        send_back(terminal, "Make them expire.")
        assert "rebut: recheck — clear" in dialog(terminal, "Entries expire after an hour")
        paid = len(script.turns)
        send_back(terminal, "Add alerts.")
        assert "rebut: The plan has changed since it was reviewed" in dialog(terminal, "1.3 Add alerts")

    assert len(script.turns) == paid
    assert [turn.step for turn in script.turns].count("recheck") == 1


def test_a_projects_gate_asks_first_and_a_failed_review_lets_the_plan_through_and_says_so(start, repo):
    repo.write({".rebut/config.json": json.dumps({"plan_gate": "second-opinion"})})
    claude = start(objecting(review=400), planning)
    with claude.terminal(*PLAN_MODE) as terminal:
        terminal.enter("Plan a cache.")
        assert re.search(r"This project asks for a review .* at most 3 calls", terminal.sees("1. Review it"))
        assert claude.ledger is None
        terminal.choose_first("Review it")
        shown = dialog(terminal, "Entries never expire")
        terminal.choose_first()
        wait_until(lambda: "User has approved your plan" in claude.of_lead[-1].text)

    assert "rebut: The review of this plan did not finish." in shown
    assert "reviewer is missing" in shown
