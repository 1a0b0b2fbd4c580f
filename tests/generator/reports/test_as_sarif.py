import json

import pytest
from sarif_pydantic import Sarif

from rebut.reports.formats import render
from tests.support.conversation import DIES
from tests.support.follow_ups import displayed
from tests.support.results import blocker, faults_against_the_schema, review, second_opinion
from tests.support.scripts import PLAN, PLAN_PATH, critique, quote

RATES = [f"RATE_{number} = {number} * 100\n" for number in range(1, 21)]


def read(result):
    (run,) = Sarif.model_validate_json(render(result, "sarif")).runs
    assert {each.rule_id for each in run.results} <= {rule.id for rule in run.tool.driver.rules}
    return run


def alerts(result):
    places = ((each, each.locations[0].physical_location) for each in read(result).results)
    return [(each.rule_id, each.level.value, at.artifact_location.uri, at.region.start_line) for each, at in places]


def raw_alerts(result):
    return json.loads(render(result, "sarif"))["runs"][0]["results"]


def test_a_public_library_reads_each_finding_at_its_place(repo):
    repo.write({"plan#é.md": PLAN})
    findings = [
        blocker(evidence=quote(path="plan#é.md")),
        critique("Wrong", "material", quote("return a - b", 2, "calc.py")),
    ]
    assert alerts(second_opinion(repo.root, *findings, on="plan#é.md")) == [
        ("second-opinion/verdict", "warning", "plan%23%C3%A9.md", 1),
        ("second-opinion/blocker", "error", "plan%23%C3%A9.md", 4),
        ("second-opinion/major", "warning", "calc.py", 2),
    ]


def test_an_incomplete_run_that_found_nothing_is_an_error_and_a_failed_invocation(project):
    result = second_opinion(project, review=DIES)
    assert alerts(result) == [("second-opinion/incomplete", "error", PLAN_PATH, 1)]
    assert read(result).invocations[0].execution_successful is False


def test_a_clear_run_that_found_nothing_has_no_results(project):
    run = read(second_opinion(project))
    assert (run.results, run.invocations[0].execution_successful) == ([], True)


def test_findings_that_the_review_settled_raise_no_alert(project):
    assert alerts(review(project)) == [("debate/minor", "note", PLAN_PATH, 3)]


def test_every_rule_is_described_and_every_alert_has_a_fingerprint_of_its_own(project):
    result = second_opinion(project, blocker(), blocker("Another point about the same words"))
    assert all(rule.full_description.text and rule.help.text for rule in read(result).tool.driver.rules)
    assert len({alert["partialFingerprints"]["primaryLocationLineHash"] for alert in raw_alerts(result)}) == 3


def test_a_finding_keeps_its_fingerprint_when_it_is_reworded_and_moves(repo):
    first = raw_alerts(second_opinion(repo.root, blocker()))[-1]
    repo.write({PLAN_PATH: "A new first line.\n" + PLAN})
    second = raw_alerts(second_opinion(repo.root, blocker("Memory runs out")))[-1]
    assert (second["partialFingerprints"], second["baselineState"]) == (first["partialFingerprints"], "unchanged")


def test_a_dismissed_finding_is_named_and_raises_no_alert(project):
    second_opinion(project, blocker())
    displayed(project, "/rebut dismiss F1 We restart nightly.")
    result = second_opinion(project, blocker())
    assert raw_alerts(result) == []
    assert "The map grows without bound. Dismissed: We restart nightly." in render(result, "sarif")


@pytest.mark.parametrize(
    ("removed", "files", "place"),
    [
        (15, {"rates.py": ["# one\n", "# two\n", *RATES[:14], *RATES[16:]]}, ("rates.py", 17)),
        (16, {"rates.py": [*RATES[:14], *RATES[16:]]}, ("rates.py", 15)),
        (15, {"rates.py": [*RATES[:14], "RATE_15 = 0\n", *RATES[15:]]}, ("rates.py", 15)),
        (20, {"rates.py": RATES[:19]}, ("rates.py", 19)),
        (15, {"rates.py": [], "prices.py": RATES[2:14] + RATES[15:]}, ("prices.py", 13)),
        (15, {"rates.py": []}, ("rates.py", 15)),
    ],
)
def test_a_finding_about_a_removed_line_stands_where_the_line_was(repo, removed, files, place):
    repo.commit({"rates.py": "".join(RATES)})
    repo.write({"a.py": "x = 1\n", **{name: "".join(lines) or None for name, lines in files.items()}})
    repo.git("add", "--all")
    result = second_opinion(repo.root, blocker(evidence=quote(RATES[removed - 1], removed, "rates.py")), on="--diff")
    assert alerts(result)[-1] == ("second-opinion/blocker", "error", *place)
    assert faults_against_the_schema(result) == []
