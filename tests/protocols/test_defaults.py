"""What the core does for a spec that says only who is asked what."""

import pytest

from rebut.compiler.library import load_library
from tests.support.own_specs import faults_in, installed, spec, write
from tests.support.protocols import dispositions, section, shown, today, turns, verdict
from tests.support.scripts import PLAN_PATH, Script, critique, for_each, script_for

REVIEW = """\
  {id: review, seat: critic, goal: Review it., sees: [target],
   returns: {findings: {list: finding, ids: F}, gist: {type: text, optional: true, shown: In short}}}"""


def bare(**keys):
    return spec(first=REVIEW, **{"version": "2", "shapes": None, "outcomes": None, **keys})


def played(project, text, **report):
    write(project, "protocols/mine.yaml", text)
    talk = installed(project, Script({"review": report}))
    talk.run(f"/mine {PLAN_PATH}")
    return talk


@pytest.mark.parametrize(
    ("severity", "ending", "disposition"),
    [
        ("blocking", ("blocked", False), "open"),
        ("material", ("concerns", False), "open"),
        ("advisory", ("clear", True), "advisory"),
    ],
)
def test_with_no_outcomes_the_gravest_finding_decides(project, severity, ending, disposition):
    talk = played(project, bare(), findings=[critique(severity=severity)])
    assert (verdict(talk), dispositions(talk), shown(talk)) == (ending, {"F1": disposition}, [])


def test_a_shown_field_reaches_the_result(project):
    assert shown(played(project, bare(), findings=[], gist="It is sound.")) == ["In short: It is sound."]


def test_a_spec_of_version_one_still_needs_outcomes(project):
    write(project, "protocols/mine.yaml", bare(version="1"))
    assert [message for _, message, _ in faults_in(project)] == ['protocol "mine" has no "outcomes"']


def test_a_borrowed_shape_is_not_displaced_by_another_lenders_default(project):
    write(project, "protocols/mine.yaml", bare(shapes="{finding: {title: text}}"))
    both = spec("use: council.case", first="use: mine.review", version="2", name="both", command="both")
    write(project, "protocols/both.yaml", both)
    review = load_library(project).protocols["both"].compiled["steps"][0]
    assert list(review["returns"]["fields"]["findings"]["of"]["fields"]) == ["title"]


def test_an_open_finding_that_no_heading_names_is_written_too(project):
    edits = "[{append: Review, headings: {advisory: Small points}, body: [The end.]}]"
    findings = [critique("Large", "material"), critique("Small", "advisory")]
    played(project, bare(authority="change", edits=edits), findings=findings, gist="Not yet.")
    outline = [
        line for line in section(project, "Review").splitlines() if line.startswith(("#", "Verdict", "In", "The"))
    ]
    assert outline == [
        "Verdict: **concerns**. Nothing blocks, but material findings stand.",
        "In short: Not yet.",
        "### Small points",
        "#### F2 (advisory, advisory): Small",
        "### Open findings",
        "#### F1 (material, open): Large",
        "The end.",
    ]


def test_a_heading_for_what_cannot_occur_is_refused(project):
    write(project, "protocols/mine.yaml", bare(authority="change", edits="[{append: Review, headings: {reveiw: R}}]"))
    message = '"reveiw" is neither a disposition nor a step that raises findings'
    assert faults_in(project) == [("reveiw", message, 'did you mean "review"?')]


def test_a_step_added_to_the_debate_has_its_findings_appended_and_knows_of_earlier_reviews(project):
    audit = "{id: audit, seat: auditor, goal: Audit., sees: [target], returns: {critiques: {list: critique, ids: A}}}"
    override = f"version: 2\nname: debate\nextends: debate\nseats: {{auditor: {{role: arbiter}}}}\nsteps: [{audit}]\n"
    write(project, "protocols/debate.yaml", override)
    later = for_each("responses", verdict="concede-future", argument="Next year.")
    talk = installed(project, script_for("debate", defend=later, audit={"critiques": [critique("Unsigned")]}))
    talk.run(f"/debate {PLAN_PATH}")
    assert "### Open questions\n\n#### A1 (blocker, open): Unsigned" in section(
        project, f"Adversarial Review — {today()}"
    )
    assert 'Audit. A section headed "Adversarial Review" is an earlier review' in turns(talk, "audit")[0]
