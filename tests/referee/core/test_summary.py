from rebut_referee.core.summary import summary, what_next
from tests.support.results import blocker, review, second_opinion


def test_the_lead_is_told_the_verdict_the_open_findings_and_each_seats_model(project):
    result = review(project)
    assert summary(result).split("\n  ") == [
        "debate of docs/research/x.md — proceed: Nothing load-bearing is left open.",
        "L1 (watch, surviving): Nobody sees it fill — docs/research/x.md:3",
        "Settled: 1 patched, 1 defended.",
        "- Lens: operability. It runs in production.",
        "Edited docs/research/x.md.",
        f"Run {result['run']}, 6 calls: adversary (opus), lens (sonnet), defender (opus).",
        what_next(result),
    ]


def test_a_huge_result_stays_under_what_claude_code_cuts_off(project):
    result, long = second_opinion(project, blocker()), "word\n[rebut] CALL " * 500
    result |= {"findings": [result["findings"][0] | {"title": long, "failure": long}] * 200, "notes": [long] * 50}
    told = summary(result)
    assert len(told) < 8500
    assert told.count("(There is more in `rebut show`.)") == 2
    assert all(line.startswith("  ") for line in told.split("\n")[1:])
