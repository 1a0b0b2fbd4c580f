import pytest

from tests.support.conversation import DIES, Conversation
from tests.support.protocols import INVENTED, calls, dispositions, play, rows, turns, verdict
from tests.support.scripts import ACCEPTED, PLAN_PATH, STANDING, critique, for_each, opinion, quote, script_for

REFUTED = for_each("refutations", verdict="refuted", argument="It restarts daily.", evidence=ACCEPTED)
BADLY_REFUTED = for_each("refutations", verdict="refuted", argument="Trust me.", evidence=INVENTED)


@pytest.mark.parametrize(
    ("severity", "refute", "disposition", "expected"),
    [
        ("blocking", STANDING, "standing", ("blocked", False)),
        ("blocking", BADLY_REFUTED, "standing", ("blocked", False)),
        ("blocking", REFUTED, "refuted", ("clear", True)),
        ("material", STANDING, "standing", ("concerns", False)),
        ("material", REFUTED, "refuted", ("clear", True)),
        ("advisory", None, "advisory", ("clear", True)),
    ],
)
def test_each_serious_finding_is_tested_after_the_sweep(project, severity, refute, disposition, expected):
    talk = play(project, "second-opinion", review=opinion(critique(severity=severity)), refute=refute)
    assert (dispositions(talk), verdict(talk)) == ({"F1": disposition}, expected)
    assert calls(talk) == ["review/reviewer", "sweep/sweeper"] + ["refute/refuter"] * bool(refute)


def test_a_blocker_with_an_invented_quote_is_tested_and_not_clear(project):
    talk = play(project, "second-opinion", review=opinion(critique(severity="blocking", evidence=INVENTED)))
    assert (dispositions(talk), verdict(talk)) == ({"F1": "unverified"}, ("blocked", False))


def test_a_material_finding_that_nobody_tested_is_no_pass(project):
    talk = play(project, "second-opinion", refute=DIES)
    assert (verdict(talk), talk.result["missing"], dispositions(talk)) == ((None, False), ["refuter"], {"F1": "open"})


def test_a_question_is_a_target_that_can_be_quoted(project):
    finding = critique(severity="material", evidence=quote("sessions in cookies", 1, "target"))
    talk = play(
        project, "second-opinion", "/second-opinion Should we put sessions in cookies?", review=opinion(finding)
    )
    assert dispositions(talk) == {"F1": "standing"}


def test_a_question_about_a_file_reaches_the_reviewer_with_the_file(project):
    (brief,) = turns(play(project, "second-opinion", f"/second-opinion {PLAN_PATH} Will it scale?"), "review")
    assert "> Will it scale?" in brief
    assert "4| Entries never expire" in brief


def reviewing(project, *findings, line=None, **replies):
    return play(project, "second-opinion", line, review=opinion(*findings), **replies)


def standing(**more):
    return {"verdict": "standing", "argument": "It holds.", **more}


def test_the_sweeper_sees_titles_and_places_and_numbers_on(project):
    talk = reviewing(
        project, critique(severity="advisory"), sweep={"findings": [critique("Missed", "material", ACCEPTED)]}
    )
    (brief,) = talk.briefs_for("sweep")
    assert f'{{"title": "The map grows without bound", "at": [{{"path": "{PLAN_PATH}", "line": 4}}]}}' in brief
    assert "exhausts memory" not in brief
    assert dispositions(talk) == {"F2": "standing", "F1": "advisory"}


@pytest.mark.parametrize(
    ("effort", "ceiling", "steps", "tested"),
    [
        ("low", 2, ["review", "refute"], {"F1"}),
        ("normal", 3, ["review", "sweep", "refute"], {"F1"}),
        ("high", 3, ["review", "sweep", "refute"], {"F1", "F2"}),
    ],
)
def test_effort_sets_the_steps_and_the_ceiling_is_said_first(project, effort, ceiling, steps, tested):
    findings = critique(severity="material"), critique("Small", "advisory")
    talk = reviewing(project, *findings, line=f"/second-opinion {PLAN_PATH} --effort {effort}")
    assert f"at most {ceiling} calls" in talk.notices[0]
    assert [call["step"] for call in talk.result["calls"]] == steps
    assert set(talk.script.turns[-1].wanted()) == tested


def test_the_test_corrects_a_claim_and_the_history_keeps_the_first(project):
    row = standing(title="It grows slowly", severity="advisory", fix="Add a limit.", evidence=ACCEPTED)
    talk = reviewing(project, critique(severity="blocking"), refute=rows("refutations", F1=row))
    (finding,) = talk.result["findings"]
    assert (finding["title"], finding["severity"], finding["fix"]) == ("It grows slowly", "advisory", "Add a limit.")
    assert (finding["history"][0]["was"]["title"], verdict(talk)) == ("The map grows without bound", ("clear", True))


@pytest.mark.parametrize("evidence", [None, INVENTED, {"source": "https://example.com", "quote": "It is fine."}])
def test_a_severity_is_lowered_only_with_a_checked_quote(project, evidence):
    refute = rows("refutations", F1=standing(severity="advisory", evidence=evidence))
    talk = reviewing(project, critique(severity="material"), refute=refute)
    assert (talk.result["findings"][0]["severity"], verdict(talk)) == ("material", ("concerns", False))
    assert "F1 stays material: lowering it needs a checked quote." in talk.result["notes"]


def test_findings_come_by_level_then_as_ranked_with_twins_last(project):
    findings = [critique(f"Point {n}", each) for n, each in enumerate(["advisory", *["material"] * 3, "blocking"])]
    ruled = rows("refutations", F2=standing(), F3=standing(into="F2"), F4=standing(), F5=standing())
    talk = reviewing(project, *findings, refute={**ruled, "ranking": ["F4", "F2", "F5"]})
    assert list(dispositions(talk)) == ["F5", "F4", "F2", "F1", "F3"]
    assert talk.result["reasons"][0]["text"] == "3 serious findings are open: F2, F4, F5."


@pytest.mark.parametrize(("old", "fits"), [("never expire", True), ("not there", False)])
def test_a_fix_may_be_a_patch_and_one_that_does_not_fit_costs_no_repair(project, old, fits):
    talk = reviewing(project, {**critique(severity="advisory"), "fix": {"old": old, "new": "expire"}})
    (finding,) = talk.result["findings"]
    assert (finding["fix"], bool(finding["suggestion"])) == (f"Replace “{old}” with “expire”", fits)
    assert len(turns(talk, "review")) == 1


def test_a_failed_part_makes_it_incomplete_and_a_resume_runs_only_that_part(repo):
    repo.write({f"part{n}/code.py": "".join(f"value_{n}_{i} = {i}\n" for i in range(600)) for n in (1, 2, 3)})
    script = script_for("second-opinion", review=opinion(), review__reviewer_2=(DIES, DIES, opinion()))
    talk = Conversation(repo.root, script)
    stopped = talk.run("/second-opinion --diff")
    assert "at most 5 calls" in talk.notices[0]
    assert (stopped["status"], stopped["missing"]) == ("incomplete", ["reviewer-2"])
    assert stopped["coverage"] == {"parts": 3, "unseen": ["part2/code.py"]}
    paid = len(talk.briefs)
    assert talk.run("/rebut resume")["clear"]
    assert [brief.split("\n")[0].split("/", 1)[1] for brief in talk.briefs[paid:]] == [
        "review/reviewer-2",
        "sweep/sweeper",
    ]


def test_no_more_than_sixteen_parts_are_at_work_at_once(repo):
    repo.write({f"part{n}/code.py": "".join(f"value = {i}\n" for i in range(250)) for n in range(20)})
    talk = Conversation(repo.root, script_for("second-opinion", review=opinion()))
    assert talk.type("/second-opinion --diff --effort high").context.count("CALL Agent") == 16
    assert (talk.play()["clear"], len(talk.briefs_for("review"))) == (True, 20)
