"""A target that is dealt out in parts."""

import threading

import pytest

from tests.support.live import PATIENCE
from tests.support.scripts import critique, opinion, quote, script_for

pytestmark = pytest.mark.host
PARTS = (1, 2, 3)


@pytest.mark.smoke
def test_a_failed_part_makes_a_review_incomplete_and_a_resume_runs_only_that_part(start, repo):
    repo.write({f"part{n}/code.py": "".join(f"value_{n}_{i} = {i}\n" for i in range(600)) for n in PARTS})
    together = threading.Barrier(2, timeout=PATIENCE)

    def beside_the_other(*findings):
        def reply(_turn):
            together.wait()
            return opinion(*findings)

        return reply

    found = critique("Zero is no value", "advisory", quote("value_1_0 = 0", 1, "part1/code.py"))
    swept = critique("The parts disagree", "material", quote("value_2_7 = 7", 8, "part2/code.py"))
    script = script_for(
        "second-opinion",
        review__reviewer_1=beside_the_other(found),
        review__reviewer_2=400,
        review__reviewer_3=beside_the_other(),
        sweep={"findings": [swept]},
    )
    claude = start(script)

    session = claude.run("/second-opinion --diff")["session_id"]

    stopped = claude.result
    assert (stopped["status"], stopped["clear"], stopped["missing"]) == ("incomplete", False, ["reviewer-2"])
    assert stopped["coverage"] == {"parts": 3, "unseen": ["part2/code.py"]}
    for turn in script.turns:
        assert [n for n in PARTS if f"value_{n}_599" in turn.text] == [int(turn.seat[-1])]

    paid = len(script.turns)
    script.replies["review/reviewer-2"] = opinion()
    assert claude.run("/rebut resume", "--resume", session)["permission_denials"] == []

    assert [turn.seat for turn in script.turns[paid:]] == ["reviewer-2", "sweeper", "refuter"]
    assert "Zero is no value" in script.turns[paid + 1].text
    result = claude.result
    assert (result["run"], result["outcome"], result["coverage"]["unseen"]) == (stopped["run"], "concerns", [])
    assert [finding["title"] for finding in result["findings"]] == ["The parts disagree", "Zero is no value"]
