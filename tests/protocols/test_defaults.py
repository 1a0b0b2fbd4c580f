"""What the core does for a spec that says only who is asked what."""

import pytest

from rebut.compiler.library import load_library
from tests.support.bare_specs import REVIEW, bare, played, ruling
from tests.support.own_specs import faults_in, installed, spec, write
from tests.support.protocols import dispositions, section, shown, today, turns, verdict
from tests.support.scripts import PLAN_PATH, Script, critique, for_each, script_for

SMALL = critique(severity="advisory")
BOTH = {"version": "2", "name": "both", "command": "both"}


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


def test_a_shown_no_or_zero_is_not_empty(project):
    fields = "safe: {type: flag, shown: Safe}, score: {range: [0, 5], shown: Score}, gist:"
    talk = played(project, bare().replace("gist:", fields), findings=[], safe=False, score=0)
    assert shown(talk) == ["Safe: no", "Score: 0"]


def test_a_minor_finding_keeps_the_disposition_that_a_verdict_gave_it(project):
    talk = played(project, bare(ruling("{later: future}")), for_each("rows", verdict="later"), findings=[SMALL])
    assert dispositions(talk) == {"F1": "future"}


def test_a_spec_of_version_one_still_needs_outcomes(project):
    write(project, "protocols/mine.yaml", bare(version="1"))
    assert [message for _, message, _ in faults_in(project)] == ['protocol "mine" has no "outcomes"']


def test_a_borrowed_shape_is_not_displaced_by_another_lenders_default(project):
    write(project, "protocols/mine.yaml", bare(shapes="{finding: {title: text}}"))
    both = spec("use: council.case", first="use: mine.review", **BOTH)
    write(project, "protocols/both.yaml", both)
    review = load_library(project).protocols["both"].compiled["steps"][0]
    assert list(review["returns"]["fields"]["findings"]["of"]["fields"]) == ["title"]


def test_two_borrowed_steps_may_not_mean_different_shapes_by_one_name(project):
    write(project, "protocols/mine.yaml", bare(shapes="{finding: {title: text}}"))
    steps = "use: council.case", "use: council.companions", "use: council.no-companion", "use: council.critique"
    write(project, "protocols/both.yaml", spec(*steps, first="use: mine.review", **BOTH))
    message = 'this and an earlier borrowed step mean different shapes by "finding"'
    assert faults_in(project) == [("council.critique", message, 'rename one, or define it under "shapes" for both')]


def test_a_step_and_fields_named_like_the_referees_own_hide_no_finding(project):
    shapes = "{finding: {title: text, details: text, patch: text}}"
    first = REVIEW.replace("id: review", "id: open").replace("ids: F", "ids: O").replace("In short", "First")
    edits = "[{append: Review, headings: {patched: Mended}}]"
    text = bare(
        REVIEW, first=first, shapes=shapes, authority="change", edits=edits, outcomes="[{name: done, means: D}]"
    )
    write(project, "protocols/mine.yaml", text)
    found = {"findings": [{"title": "It leaks", "details": "Slowly.", "patch": "None yet."}]}
    installed(project, Script({"open": {"findings": []}, "review": found})).run(f"/mine {PLAN_PATH}")
    written = "#### F1 (advisory, open): It leaks\n\n- **Details:** Slowly.\n- **Patch:** None yet."
    assert section(project, "Review").endswith(f"### Open findings\n\n{written}")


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
