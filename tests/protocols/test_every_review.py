import pytest

from tests.support.conversation import Conversation
from tests.support.scripts import OUTCOMES, REVIEWS, command_for, script_for


@pytest.mark.parametrize("protocol", REVIEWS)
def test_a_review_runs_to_its_outcome(project, protocol):
    result = Conversation(project, script_for(protocol)).run(command_for(protocol))
    assert (result["status"], result["outcome"], result["missing"]) == ("complete", OUTCOMES[protocol], []), result[
        "headline"
    ]
