"""Who may give a seat to another vendor in Claude Code."""

import pytest

from tests.support.conversation import Conversation
from tests.support.scripts import PLAN_PATH
from tests.support.vendors import configure

REVIEW = f"/second-opinion {PLAN_PATH}"


@pytest.fixture
def conversation(project, tmp_path, monkeypatch):
    for vendor in ("codex", "gemini"):
        (tmp_path / vendor).touch(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:/usr/bin:/bin")
    return Conversation(project)


def test_the_users_settings_give_a_seat_away_and_what_they_type_wins(conversation, home):
    configure(home, seats={"reviewer": "codex", "refuter": "codex", "arbiter": "codex"})
    reply = conversation.type(f"{REVIEW} --seat=refuter=gemini:flash")
    assert 'CALL Bash {"command": "rebut-seat ticket ' in reply.context
    assert reply.notice.endswith("The seat reviewer goes to codex. The seat refuter goes to gemini:flash.")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (f"{REVIEW} --seat reviewer=./mine", "here --seat takes codex or gemini"),
        (f"{REVIEW} --seat reviwer=codex", 'did you mean "reviewer"?'),
        (f"{REVIEW} --seat reviewer=codex --seat reviewer=gemini", "--seat reviewer is given twice"),
        (f"/council {PLAN_PATH} --seat lead=codex", "the lead is this conversation"),
        ("/dev-loop add-cache --check true --seat implementer=codex", "other vendors' seats only read"),
    ],
)
def test_a_choice_that_cannot_work_starts_nothing(conversation, typed, message):
    reply = conversation.type(typed)
    assert reply.decision == "block"
    assert message in reply.reason


def test_the_model_cannot_give_a_seat_away(conversation):
    skill = {"skill": "rebut:adversarial-council", "args": f"{PLAN_PATH} --seat critic=codex"}
    reply = conversation.fire("PreToolUse", tool_name="Skill", tool_input=skill)
    assert reply.decision == "deny"
    assert "only the user can give a seat to another vendor" in reply.reason
