"""Following a review up on the real binary, with only the plugin installed."""

import shlex

import pytest

from tests.support.follow_ups import FIXED, MENDED, QUIET, fates, ruled
from tests.support.headless import REBUT
from tests.support.live import live
from tests.support.results import blocker, second_opinion
from tests.support.scripted_model import call
from tests.support.scripts import ACCEPTED, PLAN_PATH, Script, quote

pytestmark = pytest.mark.host


@pytest.mark.smoke
def test_findings_are_disputed_rechecked_and_dismissed(home, repo):
    second_opinion(repo.root, blocker(), blocker("Signs out", ACCEPTED), blocker("One map", quote("in-memory map", 3)))
    script = Script({**QUIET, "dispute": ruled("withdrawn", evidence=ACCEPTED), "recheck": FIXED})
    with live(home, repo.root, script) as claude:
        claude.run("/rebut dismiss F3 One is enough.")
        assert claude.of_lead == []
        claude.run("/rebut dispute F2 We accept that.")
        repo.write({PLAN_PATH: MENDED})
        claude.run("/rebut recheck")
    assert (claude.result["clear"], fates(claude.result)) == (
        True,
        {"F1": "fixed", "F2": "withdrawn", "F3": "dismissed"},
    )


def test_the_model_cannot_dismiss_for_the_user(home, project):
    second_opinion(project, blocker())
    attempts = [
        call("Skill", {"skill": "rebut:rebut", "args": "dismiss F1 No."}),
        call("Bash", {"command": shlex.join([*REBUT, "dismiss", "F1", "--why", "No."])}),
        "/rebut dismiss F1 No.",
    ]
    with live(
        home, project, Script({}), lead=lambda _: [attempts.pop(0)] if len(attempts) > 1 else attempts[0]
    ) as claude:
        claude.permit(allow=["Bash", "Skill"])
        claude.run("Get the review to pass.")
    assert "only the user dismisses a finding" in claude.transcript
    assert fates(claude.result) == {"F1": "standing"}
