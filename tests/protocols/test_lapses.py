"""A verdict holds only as long as what it rests on, and only for what it was about."""

import pytest

from tests.support import builds
from tests.support.conversation import DIES, Conversation
from tests.support.follow_ups import EXPIRY, FIXED, MENDED, QUIET, displayed, follow, review_again, ruled
from tests.support.protocols import INVENTED, calls, dispositions, play, read, refusal, rows, shown, turns
from tests.support.scripts import ACCEPTED, CHANGE, PLAN, PLAN_PATH, Script, critique, for_each, opinion, quote

BLOCKER = critique(severity="blocking")
OTHER = {**critique("Restarts sign users out", "material", ACCEPTED), "failure": "A deploy logs everybody off."}
STANDS = {"verdict": "standing", "argument": "Nothing stops it."}


def test_a_fix_that_is_taken_back_beside_another_edit_is_ruled_on_again(repo, project):
    review_again(project, review=opinion(BLOCKER))
    repo.write({PLAN_PATH: MENDED})
    follow(project, recheck=FIXED)
    repo.write({PLAN_PATH: f"{MENDED}More.\n"})
    assert dispositions(follow(project)) == {"F1": "fixed"}
    repo.write({PLAN_PATH: f"{PLAN}More.\n"})
    talk = follow(project)
    assert (talk.result["clear"], calls(talk)[-1]) == (False, "recheck/rechecker")


def test_so_is_a_patch(repo, project):
    play(project, "debate")
    repo.write({PLAN_PATH: f"{PLAN}More.\n"})
    assert dispositions(follow(project))["C1"] == "open"


def test_a_refutation_lapses_with_the_words_that_it_quoted(repo, project):
    refuted = for_each("refutations", verdict="refuted", argument="It restarts.", evidence=ACCEPTED)
    review_again(project, review=opinion(BLOCKER), refute=refuted)
    repo.write({PLAN_PATH: f"More.\n{PLAN}"})
    talk = follow(project)
    assert (dispositions(talk), BLOCKER["title"] in turns(talk, "review")[0]) == ({"F1": "refuted"}, False)
    repo.write({PLAN_PATH: PLAN.replace(ACCEPTED["quote"], "It never restarts")})
    assert dispositions(follow(project)) == {"F1": "open"}


def test_a_finding_that_is_ruled_open_is_not_settled_by_a_merge(repo, project):
    review_again(project, review=opinion(BLOCKER, OTHER))
    repo.write({PLAN_PATH: MENDED})
    fixed, still = {"ruling": "fixed", "reason": "R.", "evidence": EXPIRY}, {"ruling": "open", "reason": "R."}
    talk = follow(project, recheck=rows("rulings", F2={**still, "into": "F1"}, F1=fixed))
    assert dispositions(talk) == {"F1": "fixed", "F2": "open"}


def test_a_dismissal_does_not_spread_to_a_twin_at_another_place(project):
    review_again(project, review=opinion(OTHER))
    displayed(project, "/rebut dismiss F1 We accept it.")
    merged = rows("refutations", F1=STANDS, F2={**STANDS, "into": "F1"})
    talk = review_again(project, review=opinion(critique(severity="material"), OTHER), refute=merged)
    assert (talk.result["clear"], dispositions(talk)) == (False, {"F1": "standing", "F2": "merged"})


@pytest.mark.parametrize("line", ["/rebut dispute C1 It is planned.", "/rebut recheck"])
def test_our_own_appended_review_settles_nothing(repo, project, line):
    later = for_each("responses", verdict="concede-future", argument="A sweeper will evict them.")
    play(project, "debate", attack={"critiques": [critique()]}, lens_review={"critiques": []}, defend=later)
    repo.write({PLAN_PATH: read(project).replace("Add metrics", "Add more metrics")})
    ours = quote("A sweeper will evict them.", 1)
    talk = follow(project, line, dispute=ruled("withdrawn", evidence=ours), recheck=ruled("fixed", evidence=ours))
    assert talk.result["findings"][0]["open"]


def test_a_run_cannot_go_on_once_a_later_one_has_its_findings(project):
    stopped = Conversation(project, Script({**QUIET, "sweep": DIES})).run(f"/second-opinion {PLAN_PATH}")["run"]
    later = review_again(project).result["run"]
    assert f"run {later} has taken over from run {stopped}" in refusal(project, f"/rebut resume {stopped}")


def test_nor_does_it_go_on_when_its_conversation_is_reopened(project):
    first = Conversation(project, Script(QUIET))
    first.type(f"/second-opinion {PLAN_PATH}")
    later = review_again(project).result["run"]
    assert f"incomplete: run {later} has taken over" in first.fire("SessionStart", source="resume").context


def test_repairs_of_two_findings_with_one_title_keep_each_its_own_severity(project):
    small = {**critique("No limit", "advisory", INVENTED), "failure": "A reader is puzzled."}
    grave = critique("No limit", "blocking", INVENTED)
    mended = [{"title": "No limit", "evidence": evidence} for evidence in (ACCEPTED, quote())]
    found = review_again(project, review=(opinion(small, grave), {"findings": mended})).result["findings"]
    assert [(each["severity"], each["failure"], each["verified"]) for each in found] == [
        ("blocking", grave["failure"], True),
        ("advisory", small["failure"], True),
    ]


def test_findings_under_a_name_of_the_seats_own_are_asked_for_again(project):
    talk = review_again(project, review=({"findings": [], "blockers": [BLOCKER]}, opinion(BLOCKER)))
    assert 'findings must also hold the findings that you put in "blockers"' in turns(talk, "review")[1]
    assert dispositions(talk) == {"F1": "standing"}


def test_work_that_changes_after_its_check_is_not_ticked(repo):
    def verify(turn):
        repo.write({"calc.py": f"{builds.MENDED}add = max\n"})
        return builds.verifying()(turn)

    talk = builds.dev_loop(repo, verify=verify)
    assert (talk.play()["clear"], "[x]" in read(repo.root, f"{CHANGE}/tasks.md")) == (False, False)
    assert "Changed after the check had run: calc.py." in shown(talk)


def test_a_spike_does_not_pass_on_a_quote_of_its_own_program(repo):
    def experiment(turn):
        program = f"sandbox/{turn.seat}/bench.py"
        also, evidence = {program: "print('all were fast')\n"}, quote("all were fast", 1, program)
        return builds.experimenting(repo, also=also, evidence=evidence)(turn)

    assert builds.agreed(builds.spikes(repo, experiment=experiment)).result["outcome"] == "no-go"


@pytest.mark.parametrize("reply", ["I agree.", {"confidence": "high"}], ids=["prose", "no field"])
def test_what_a_blocked_seat_left_is_no_report_of_the_seat_that_follows_it(project, reply):
    blocked = {"findings": [critique(severity="advisory")], "blocked": "I could read only half."}
    talk = review_again(project, review=(blocked, reply))
    result = talk.run("/rebut resume")
    assert (result["status"], dispositions(talk), len(turns(talk, "review"))) == ("incomplete", {"F1": "advisory"}, 4)
