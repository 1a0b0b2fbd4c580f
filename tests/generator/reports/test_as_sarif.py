import json

from rebut_referee.store.recall import dismiss
from sarif_pydantic import Sarif

from rebut.reports.formats import render
from rebut_referee.store.folders import find_run
from rebut_referee.store.log import read_ledger
from tests.support.conversation import DIES
from tests.support.results import blocker, review, second_opinion
from tests.support.scripts import PLAN, PLAN_PATH, critique, quote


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


def test_a_reworded_finding_keeps_its_fingerprint_and_a_dismissed_one_is_suppressed(project):
    first = raw_alerts(second_opinion(project, blocker()))[-1]
    dismiss(read_ledger(find_run(str(project))), "F1", "We restart nightly.")
    (second,) = raw_alerts(second_opinion(project, blocker("Memory runs out")))
    assert (second["partialFingerprints"], second["baselineState"]) == (first["partialFingerprints"], "unchanged")
    assert first["suppressions"] == []
    assert second["suppressions"] == [
        {"kind": "external", "status": "accepted", "justification": "We restart nightly."}
    ]
