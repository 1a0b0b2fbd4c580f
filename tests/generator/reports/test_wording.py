"""What every format says, and how much of it."""

import pytest

from rebut.reports.formats import render
from tests.support.results import Page, blocker, on_github, second_opinion
from tests.support.scripts import ACCEPTED, critique, quote

FOR_PEOPLE = ["text", "markdown", "html"]


def seen(result, form):
    report = render(result, form)
    readers = {"html": Page, "markdown": on_github}
    return " ".join((readers[form](report).text() if form in readers else report).split())


@pytest.fixture
def result(project):
    """F1 is corrected and has a fix, F2 is merged into it, F3 outranks it, and F4 is advisory."""
    minor = critique("Nobody sees it fill", "advisory", quote("one in-memory map", 3)) | {"failure": "A small matter."}
    result = second_opinion(project, blocker(), blocker("Memory runs out"), blocker("Signs out", ACCEPTED), minor)
    first, twin, gravest, advisory = sorted(result["findings"], key=lambda finding: finding["id"])
    first["fix"] = "Expire entries after a day."
    first["history"][-1]["was"] = {"title": "It leaks at once", "severity": "material", "failure": ""}
    twin |= {"merged_into": "F1", "disposition": "merged", "failure": "The twin's own story."}
    return result | {"findings": [gravest, first, advisory, twin]}


@pytest.mark.parametrize("form", [*FOR_PEOPLE, "sarif"])
def test_findings_keep_their_rank_a_serious_one_has_its_fix_and_a_twin_is_folded(result, form):
    report = seen(result, form)
    titles = ["Signs out", "The map grows without bound", "Expire entries after a day.", "Nobody sees it fill"]
    assert sorted(titles, key=report.index) == titles
    assert "F2 (reviewer, docs/research/x.md:4): Memory runs out" in report
    assert "The twin's own story" not in report


@pytest.mark.parametrize("form", FOR_PEOPLE)
def test_the_history_keeps_a_corrected_claim(result, form):
    assert "Corrected from material: “It leaks at once”" in seen(result, form)


def test_an_advisory_finding_gets_one_line(result):
    assert "\nAdvisory\n  F4 (advisory): Nobody sees it fill — docs/research/x.md:3\n\n" in render(result, "text")
    line = "\n### Advisory\n\n- **F4** (advisory, `docs/research/x.md:3`): Nobody sees it fill\n\n"
    assert line in render(result, "markdown")
    cards = [attributes for tag, attributes in Page(render(result, "html")).elements if tag == "details"]
    assert [(card["id"], "open" in card) for card in cards] == [("F3", True), ("F1", True), ("F4", False)]


@pytest.mark.parametrize("form", [*FOR_PEOPLE, "sarif", "json"])
def test_reasons_come_before_findings(result, form):
    result["reasons"] += [{"kind": "stale", "text": "Changed during the run."}]
    report = seen(result, form)
    assert all(report.index(reason["text"]) < report.index("Signs out") for reason in result["reasons"])


@pytest.mark.parametrize("form", [*FOR_PEOPLE, "sarif"])
def test_a_report_says_what_was_read_skipped_and_unreviewed_and_is_not_called_clear(repo, form):
    repo.write({"calc.py": "def add(a, b):\n    return a + b\n", "logo.png": b"\x89PNG\0"})
    result = second_opinion(repo.root, on="--diff")
    assert "Read: 1 file, from " in seen(result, form)
    assert "Skipped: logo.png (binary)." in seen(result, form)
    assert ("Clear" in seen(result, form)) == (form != "sarif")

    repo.write({"huge.py": "x = 1\n" * 2_000_000})
    report = seen(second_opinion(repo.root, on="--diff"), form)
    assert "Unreviewed: huge.py (" in report
    assert "Clear" not in report
