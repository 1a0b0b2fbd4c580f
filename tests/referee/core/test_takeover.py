"""A finding is never closed by silence."""

import pytest

from rebut_referee.core.likeness import is_same_point, is_same_wording
from tests.support.conversation import DIES
from tests.support.follow_ups import FIXED, MENDED, QUIET, REWORDED, fates, follow, review_again, ruled
from tests.support.own_specs import installed, spec, write
from tests.support.protocols import calls
from tests.support.results import blocker, faults_against_the_schema, review, second_opinion
from tests.support.scripts import ACCEPTED, PLAN, PLAN_PATH, Script, critique, for_each, quote

GROWS = "The map grows without bound"


def memories(result):
    return {each["id"]: (each["title"], each["memory"]) for each in result["findings"] if not each["merged_into"]}


@pytest.mark.parametrize("text", [PLAN, REWORDED], ids=["as it was", "reworded"])
def test_a_finding_outlasts_rechecks_and_reviews_that_never_mention_it(repo, text):
    first = second_opinion(repo.root, blocker())
    repo.write({PLAN_PATH: text})
    for talk in (review_again(repo.root), follow(repo.root), review_again(repo.root)):
        result = talk.result
        assert (result["outcome"], memories(result), result["gone"]) == ("blocked", {"F1": (GROWS, "still-open")}, [])
        assert (result["findings"][0]["raised_in"], faults_against_the_schema(result)) == (first["run"], [])


def test_a_new_reviews_seats_are_blind_to_it_and_one_more_rules_on_it(repo):
    second_opinion(repo.root, blocker())
    repo.write({PLAN_PATH: MENDED})
    talk = review_again(repo.root, recheck=FIXED)
    assert (talk.result["clear"], fates(talk.result)) == (True, {"F1": "fixed"})
    assert [GROWS in brief for brief in talk.briefs] == [False, False, True]
    assert "at most 4 calls" in talk.notices[0]
    assert review_again(repo.root).result["findings"] == []

    repo.write({PLAN_PATH: PLAN})
    assert fates(review_again(repo.root).result) == {"F1": "open"}


def test_nothing_is_fixed_while_nothing_has_changed(project):
    second_opinion(project, blocker())
    result = second_opinion(
        project, critique("Signs out", "advisory", ACCEPTED), recheck=ruled("fixed", evidence=ACCEPTED)
    )
    assert fates(result) == {"F1": "open", "F2": "advisory"}
    assert "F1 is not fixed: nothing has changed." in result["notes"]


def test_one_that_is_raised_again_keeps_its_id_and_its_gravity(project):
    second_opinion(project, blocker("Signs out", ACCEPTED), blocker())
    again = critique("The map can grow without bound", "advisory")
    result = second_opinion(project, again, critique("One map", "material", quote("one in-memory map", 3)))
    assert memories(result) == {
        "F1": ("Signs out", "still-open"),
        "F2": ("The map can grow without bound", "still-open"),
        "F3": ("One map", "new"),
    }
    assert [each["level"] for each in result["findings"]] == ["blocker", "blocker", "major"]


def test_another_point_about_the_same_words_takes_no_findings_place(project):
    second_opinion(project, blocker())
    other = {**blocker("Stolen sessions work for ever"), "failure": "A thief is never signed out."}
    assert fates(second_opinion(project, other)) == {"F1": "open", "F2": "standing"}


@pytest.mark.parametrize(
    ("failure", "recheck"),
    [("The process is killed in the end.", ruled("open", into="F2")), (critique()["failure"], DIES)],
    ids=["by a seat", "by the referee, if only its title differs"],
)
def test_a_twin_in_other_words_is_merged(project, failure, recheck):
    second_opinion(project, blocker())
    twin = {**critique("Memory leaks", "material"), "failure": failure}
    result = second_opinion(project, twin, recheck=recheck)
    assert (memories(result), result["outcome"]) == ({"F2": ("Memory leaks", "still-open")}, "blocked")


def test_a_run_that_was_cut_short_hands_on_what_it_took_over(project):
    second_opinion(project, blocker())
    assert second_opinion(project, review=DIES)["status"] == "incomplete"
    assert review_again(project).result["outcome"] == "blocked"


@pytest.mark.parametrize("typed", ["--diff", "work", "main...work", "main..HEAD", ""])
def test_a_branch_is_the_same_however_it_is_typed(repo, typed):
    repo.git("switch", "--quiet", "--create", "work")
    repo.commit({PLAN_PATH: PLAN + "More.\n"})
    second_opinion(repo.root, blocker(), on="--diff=main")
    repo.commit({PLAN_PATH: REWORDED})
    assert review_again(repo.root, typed).result["outcome"] == "blocked"


@pytest.mark.parametrize(
    ("typed", "clear"), [("docs/research", False), ("./docs/research/*.md", False), ("docs/spikes.md", True)]
)
def test_files_are_the_same_however_they_are_typed(project, typed, clear):
    second_opinion(project, blocker())
    assert review_again(project, typed).result["clear"] is clear


def test_what_is_staged_after_a_commit_is_another_change(repo):
    repo.write({PLAN_PATH: PLAN + "More.\n"})
    repo.git("add", "--all")
    second_opinion(repo.root, blocker(), on="--staged")
    assert not review_again(repo.root, "--staged").result["clear"]
    repo.commit()
    repo.write({"new.py": "pass\n"})
    repo.git("add", "--all")
    assert review_again(repo.root, "--staged").result["clear"]


def test_another_protocol_takes_over_too(project):
    second_opinion(project, blocker())
    result = review(project, attack={"critiques": []}, lens_review={"critiques": []})
    assert (result["clear"], fates(result)) == (False, {"F1": "standing"})


OWN_ATTACK = """{id: recheck, seat: critic, goal: G, sees: [target], returns: {faults: {ids: F, list:
    {title: text, severity: {one_of: [fatal, nit]}, evidence: evidence}}}}"""


def test_a_users_own_protocol_keeps_its_name_its_steps_and_its_levels(repo):
    keys = {"version": "2", "name": "recheck", "command": "recheck", "levels": "{fatal: blocker, nit: minor}"}
    own = spec(first=OWN_ATTACK, outcomes="[{name: done, clear: true, means: Done.}]", **keys)
    write(repo.root, "protocols/recheck.yaml", own)
    faults = [critique(severity="fatal"), critique("Signs out", "nit", ACCEPTED)]
    talk = installed(repo.root, Script({"recheck": {"faults": faults}}))
    assert not talk.run(f"/recheck {PLAN_PATH}")["clear"]

    repo.write({PLAN_PATH: REWORDED})
    talk.script = Script({"recheck": {"faults": []}, "recheck-earlier": ruled("open")})
    assert not talk.run(f"/recheck {PLAN_PATH}")["clear"]
    assert calls(talk) == ["recheck/critic", "recheck-earlier/rechecker"]

    repo.write({PLAN_PATH: MENDED})
    rulings = [{**FIXED_ROW, "id": "F1"}, {"id": "F2", "ruling": "open", "reason": "It is so."}]
    talk.script = Script({**QUIET, "recheck": {"rulings": rulings}})
    result = talk.run("/rebut recheck")
    assert (result["clear"], [(each["id"], each["level"]) for each in result["findings"]]) == (
        True,
        [("F2", "minor"), ("F1", "blocker")],
    )


FIXED_ROW = {"ruling": "fixed", "reason": "It expires.", "evidence": quote("Entries expire after a day.")}


def test_a_user_can_write_a_follow_up(repo):
    step = """{id: weigh, seat: judge, goal: G, sees: [target], examines: f in findings if f.id in args.ids, returns:
        {rows: {one_per: examined, of: {verdict: {verdicts: {wrong: refuted, right: null}}, evidence: evidence}}}}"""
    keys = {"version": "2", "name": "weigh", "command": None, "arguments": "{target: [review], ids: any}"}
    write(repo.root, "follow-ups/weigh.yaml", spec(first=step, **keys))
    second_opinion(repo.root, blocker(), blocker("Signs out", ACCEPTED), blocker("One map", quote("in-memory map", 3)))
    talk = installed(repo.root, Script({"weigh": for_each("rows", verdict="wrong", evidence=ACCEPTED)}))
    assert fates(talk.run("/rebut weigh f1,F3")) == {"F1": "refuted", "F2": "standing", "F3": "refuted"}


@pytest.mark.parametrize(
    ("one", "other", "title", "point"),
    [
        ("Retries are never capped", "Retries never get capped", True, True),
        ("The retry loop has no cap, so an outage spins for ever", "An outage makes the loop spin", False, True),
        ("The retry loop has no cap", "The token is logged in clear", False, False),
        ("Step 1 loses data", "Step 2 loses data", False, True),
        ("無限に増える", "無限に増える", True, True),
    ],
)
def test_claims_are_alike_by_the_words_that_they_share(one, other, title, point):
    assert (is_same_wording(one, other), is_same_point(one, other, "while True: send()")) == (title, point)
