import pytest

from tests.support.conversation import Conversation
from tests.support.obedient import SUMMONS
from tests.support.scripts import command_for, script_for


def stopped_with_news(project):
    """The reviewer has reported, and nothing has woken the lead."""
    talk = Conversation(project, script_for("second-opinion"))
    talk.type(command_for("second-opinion"))
    talk.obey()
    talk.report(talk.working.pop(), talk.script.replies["review"])
    return talk, talk.stop()


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", "cli")


@pytest.mark.usefixtures("terminal")
def test_in_a_terminal_a_lead_that_has_stopped_hears_its_orders_after_a_call(project):
    talk, reply = stopped_with_news(project)
    assert (SUMMONS in reply.context, "ticket" in reply.context) == (True, False)
    talk.obey()
    assert "second-opinion: sweeper" in talk.unread


@pytest.mark.usefixtures("terminal")
def test_a_lead_that_makes_no_such_call_gets_its_orders_in_the_open(project):
    talk, _ = stopped_with_news(project)
    assert "CALL Agent" in talk.stop().context


def test_with_no_screen_the_orders_cost_no_further_call(project):
    assert "CALL Agent" in stopped_with_news(project)[1].context
