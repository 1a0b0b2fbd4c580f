"""Rules that no protocol has to ask for."""

import json
import re

import pytest

from tests.support.conversation import Conversation
from tests.support.obedient import BRIEF, CALL
from tests.support.protocols import configure, play
from tests.support.scripts import PLAN_PATH, REVIEWS


@pytest.mark.parametrize("protocol", REVIEWS)
def test_every_brief_states_goal_inputs_report_and_how_to_say_it_is_blocked(project, protocol):
    parts = r"# Goal\n\S.*\n# Inputs\n.*\n# Report\n.*\{\"blocked\": \"why\"\}"
    briefs = play(project, protocol).briefs
    assert {(bool(BRIEF.match(brief)), bool(re.search(parts, brief, re.DOTALL))) for brief in briefs} == {(True, True)}


def test_what_a_seat_could_not_check_reaches_the_result_and_the_lead(project):
    talk = play(project, "debate", attack={"critiques": [], "confidence": "low", "coverage_gaps": ["The load."]})
    assert [(gap["seat"], gap["gap"]) for gap in talk.result["gaps"]] == [("adversary", "The load.")]
    assert "Not checked by adversary: The load." in talk.heard[-1]


def test_peers_work_comes_in_an_order_that_changes_from_run_to_run(project):
    def order():
        brief = play(project, "devils-advocate").briefs_for("synthesis")[0]
        return tuple(re.findall(r"The (\w+) way", brief))

    first = order()
    assert sorted(first) == ["architect", "paranoid", "pragmatist"]
    assert any(order() != first for _ in range(20))


def test_the_config_gives_a_role_its_model(repo):
    configure(repo, models={"devils-advocate": "haiku"})
    talk = Conversation(repo.root)
    orders = CALL.findall(talk.type(f"/debate {PLAN_PATH} | security").context)
    assert [talk.call(tool, json.loads(call)).input["model"] for tool, call in orders] == ["haiku", "sonnet"]
