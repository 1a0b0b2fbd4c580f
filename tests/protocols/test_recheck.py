import pytest

from rebut_referee.core.summary import summary
from tests.support.conversation import DIES, Conversation
from tests.support.follow_ups import EXPIRY, FIXED, LINE, MENDED, REWORDED, fates, follow, kinds, ruled
from tests.support.protocols import INVENTED, calls, play, refusal
from tests.support.results import blocker, faults_against_the_schema, review, second_opinion
from tests.support.scripts import ACCEPTED, PLAN, PLAN_PATH, command_for, critique, for_each, quote, script_for


@pytest.fixture
def reviewed(repo):
    return second_opinion(repo.root, blocker())


def test_a_mended_finding_is_fixed_and_what_changed_is_reviewed(repo, reviewed):
    repo.write({PLAN_PATH: MENDED})
    talk = follow(repo.root, recheck=FIXED)
    result = talk.result
    assert (result["clear"], fates(result)) == (True, {"F1": "fixed"})
    assert calls(talk) == ["review/reviewer", "recheck/rechecker"]
    assert f"> -{LINE}\n> +Entries expire after a day." in talk.briefs_for("review")[0]
    assert [ruling["step"] for ruling in result["findings"][0]["history"]] == ["refute", "recheck"]
    assert result["follows"] == [{"run": reviewed["run"], "protocol": "second-opinion", "verdict": "blocked"}]
    assert (result["parent"], [each["id"] for each in result["gone"]]) == (reviewed["run"], ["F1"])
    assert faults_against_the_schema(result) == []


def test_with_nothing_changed_no_seat_is_asked_and_the_finding_stands(project, reviewed):
    talk = follow(project, recheck=FIXED)
    assert (calls(talk), talk.result["outcome"], kinds(talk.result)) == ([], "blocked", ["finding", "outcome"])


@pytest.mark.parametrize(
    ("text", "ruling"),
    [
        (REWORDED, ruled("open")),
        (PLAN + "More.\n", ruled("fixed")),
        (MENDED, ruled("fixed", evidence=INVENTED)),
        (MENDED, ruled("fixed", evidence={"source": "the author", "quote": "It is fixed."})),
    ],
    ids=["reworded", "no quote, and nothing deleted", "an invented quote", "a quote from no file"],
)
def test_a_finding_stays_open(repo, reviewed, text, ruling):
    repo.write({PLAN_PATH: text})
    result = follow(repo.root, recheck=ruling).result
    assert (result["outcome"], fates(result), result["gone"]) == ("blocked", {"F1": "open"}, [])


def test_a_deletion_needs_no_quote(repo, reviewed):
    repo.write({PLAN_PATH: PLAN.replace(LINE + "\n", "")})
    [finding] = follow(repo.root, recheck=ruled("fixed")).result["findings"]
    assert (finding["disposition"], finding["history"][-1]["ground"]) == ("fixed", "deletion")


def test_words_that_moved_to_another_file_were_not_deleted(repo):
    repo.write({"a.py": "risky_call()\n"})
    second_opinion(repo.root, blocker(evidence=quote("risky_call()", 1, "a.py")), on="--diff")
    repo.write({"a.py": "import b\n", "b.py": "risky_call()\n"})
    assert fates(follow(repo.root, recheck=ruled("fixed")).result) == {"F1": "open"}


def test_a_removed_line_cannot_show_a_fix(repo):
    repo.write({"calc.py": "def add(a, b):\n    return a * b\n"})
    second_opinion(repo.root, blocker(evidence=quote("return a * b", 2, "calc.py")), on="--diff")
    repo.write({"calc.py": "def add(a, b):\n    return a * b  # checked\n"})
    removed = ruled("fixed", evidence=quote("return a - b", 2, "calc.py"))
    assert fates(follow(repo.root, recheck=removed).result) == {"F1": "open"}


def test_a_fix_in_a_quoted_file_beside_the_target_counts(repo):
    second_opinion(repo.root, blocker(evidence=quote("return a - b", 2, "calc.py")))
    repo.write({"calc.py": "def add(a, b):\n    return a + b\n"})
    assert follow(repo.root, recheck=ruled("fixed", evidence=quote("return a + b", 2, "calc.py"))).result["clear"]
    assert follow(repo.root).result["clear"]


def test_asking_twice_gets_no_kinder_ruling(repo, reviewed):
    repo.write({PLAN_PATH: MENDED})
    follow(repo.root, recheck=ruled("open"))
    assert fates(follow(repo.root, recheck=FIXED).result) == {"F1": "open"}


def test_a_recheck_that_was_cut_short_uses_up_no_change(repo, reviewed):
    repo.write({PLAN_PATH: MENDED})
    assert follow(repo.root, review=DIES).result["status"] == "incomplete"
    talk = follow(repo.root, recheck=FIXED)
    assert talk.result["clear"]
    assert f"> -{LINE}" in talk.briefs_for("review")[0]


def test_a_fix_that_is_taken_out_opens_its_finding_again(repo, reviewed):
    repo.write({PLAN_PATH: MENDED})
    follow(repo.root, recheck=FIXED)
    repo.write({PLAN_PATH: PLAN})
    assert follow(repo.root).result["outcome"] == "blocked"


def test_a_fault_in_the_fix_is_a_new_finding_that_numbers_on(repo, reviewed):
    repo.write({PLAN_PATH: MENDED})
    result = follow(
        repo.root, review={"findings": [critique("A day is short", "material", EXPIRY)]}, recheck=FIXED
    ).result
    assert (result["outcome"], fates(result)) == ("concerns", {"F2": "standing", "F1": "fixed"})


def test_only_the_files_that_changed_are_read_again(repo):
    second_opinion(repo.root, on=f"{PLAN_PATH} calc.py")
    repo.write({PLAN_PATH: MENDED})
    talk = follow(repo.root)
    assert talk.result["clear"]
    assert "return a - b" not in talk.briefs_for("review")[0]


def test_a_reviews_own_notes_in_the_document_mend_nothing(repo):
    first = review(repo.root, reply=for_each("responses", verdict="stalemate", argument="Test it."))
    assert first["edits"][0]["state"] == "applied"
    talk = follow(repo.root, recheck=ruled("fixed", evidence=ACCEPTED))
    assert "recheck/rechecker" not in calls(talk)
    assert "finding" in kinds(talk.result)


def test_a_review_that_never_finished_cannot_be_cleared_by_follow_ups(repo):
    second_opinion(repo.root, blocker(), sweep=DIES)
    repo.write({PLAN_PATH: MENDED})
    for _ in range(2):
        result = follow(repo.root, recheck=FIXED).result
        assert (fates(result), kinds(result), result["verdict"]) == ({"F1": "fixed"}, ["unfinished"], "not clear")


def test_an_outcome_that_no_finding_caused_outlasts_a_recheck(project):
    assert not play(project, "devils-advocate").result["clear"]
    assert kinds(follow(project).result) == ["outcome"]


def test_a_file_that_the_review_could_not_read_stays_unreviewed(repo):
    repo.git("switch", "--quiet", "--create", "work")
    repo.commit({"id_rsa": "-----BEGIN OPENSSH PRIVATE KEY-----\n", PLAN_PATH: MENDED})
    assert kinds(second_opinion(repo.root, on="--diff")) == ["unreviewed"]
    assert kinds(follow(repo.root).result) == ["unreviewed"]


def test_a_follow_up_of_an_old_run_starts_from_the_latest_on_its_target(project):
    first = second_opinion(project)
    second = second_opinion(project, blocker())
    result = follow(project, f"/rebut recheck --run {first['run']}").result
    assert (result["parent"], result["outcome"]) == (second["run"], "blocked")


def test_a_run_that_raises_no_findings_hides_none(project, reviewed):
    play(project, "devils-advocate")
    result = follow(project).result
    assert (result["parent"], result["outcome"]) == (reviewed["run"], "blocked")


def test_the_reviews_fail_on_holds_for_its_follow_ups(project):
    second_opinion(project, critique(severity="material"), on=f"{PLAN_PATH} --fail-on blocker")
    assert follow(project).result["clear"]
    assert not follow(project, "/rebut recheck --fail-on major").result["clear"]


def test_what_cannot_be_followed_up_is_refused(project):
    assert "this project has no runs yet" in refusal(project, "/rebut recheck")
    second_opinion(project, blocker())
    assert "'F1' is not an option" in refusal(project, "/rebut recheck F1")
    Conversation(project, script_for("second-opinion")).type(command_for("second-opinion"))
    assert "has not ended" in refusal(project, "/rebut recheck")


def test_every_result_ends_with_what_to_type_next(repo, reviewed):
    ending = summary(reviewed).splitlines()[-1]
    for command in ("/rebut recheck", "/rebut dispute F1 WHY", "/rebut dismiss F1 WHY", "/rebut show F1"):
        assert command in ending
    repo.write({PLAN_PATH: MENDED})
    assert [each["command"] for each in follow(repo.root, review=DIES).result["next"]] == ["/rebut resume"]
    assert [each["command"] for each in follow(repo.root, recheck=FIXED).result["next"]] == ["/rebut recheck"]
