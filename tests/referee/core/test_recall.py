from pathlib import Path

import pytest

from rebut_referee.core.summary import summary
from rebut_referee.store.folders import project_folder
from tests.support.conversation import Conversation, latest_result
from tests.support.follow_ups import displayed, fates, follow, review_again
from tests.support.protocols import INVENTED, refusal
from tests.support.repos import Repo
from tests.support.results import blocker, faults_against_the_schema, review, second_opinion
from tests.support.scripts import ACCEPTED, PLAN, PLAN_PATH, critique, for_each, quote

LINE = "Entries never expire, since memory is cheap."


def dismiss_latest(project, finding="F1", more=""):
    return displayed(project, f"/rebut dismiss {finding} We restart nightly. {more}")


def test_what_the_user_dismissed_stays_dismissed_until_its_quoted_text_changes(repo):
    assert second_opinion(repo.root, blocker(evidence=quote(LINE)))["outcome"] == "blocked"
    dismiss_latest(repo.root)

    repo.write({PLAN_PATH: "A new first line.\n" + PLAN.replace("expire, since", "expire,\nsince")})
    rerun = second_opinion(repo.root, blocker("In other words"))
    (finding,) = rerun["findings"]
    assert (rerun["clear"], finding["disposition"], finding["dismissed"]) == (True, "dismissed", "We restart nightly.")
    assert "F1 (blocking) does not block, as the user dismissed it: In other words" in summary(rerun)

    repo.write({PLAN_PATH: PLAN.replace("is cheap", "is free")})
    changed = second_opinion(repo.root, blocker())
    assert (changed["outcome"], fates(changed)) == ("blocked", {"F2": "standing", "F1": "merged"})


def test_a_dismissal_holds_in_another_protocol(project):
    second_opinion(project, blocker())
    dismiss_latest(project)
    result = review(project, reply=for_each("responses", verdict="stalemate", argument="Test it."))
    assert (result["outcome"], result["findings"][1]["disposition"]) == ("proceed", "dismissed")


@pytest.mark.parametrize(
    ("dismissed", "raised"),
    [
        (critique(severity="material"), blocker()),
        (blocker(), blocker(evidence=ACCEPTED)),
        (blocker(), blocker(evidence=quote(path="openspec/changes/add-cache/proposal.md"))),
        (blocker(), {**blocker("A stolen cookie works for ever"), "failure": "A thief is never signed out."}),
    ],
    ids=["a graver finding", "other words", "the same words in another file", "another point"],
)
def test_a_dismissal_does_not_cover(project, dismissed, raised):
    second_opinion(project, dismissed)
    dismiss_latest(project)
    assert second_opinion(project, raised)["outcome"] == "blocked"


def test_a_dismissal_ends_when_a_quoted_file_beside_the_target_changes(repo):
    second_opinion(repo.root, blocker(evidence=quote("add(a, b): return a - b", 1, "calc.py")))
    dismiss_latest(repo.root)
    narrower = blocker(evidence=quote("add(a, b):", 1, "calc.py"))
    assert second_opinion(repo.root, narrower)["clear"]
    repo.write({"calc.py": "def add(a, b):\n    return a * b\n"})
    assert not second_opinion(repo.root, narrower)["clear"]


def test_words_that_are_left_only_on_the_old_side_of_a_diff_have_changed(repo):
    repo.write({PLAN_PATH: PLAN + "More.\n"})
    second_opinion(repo.root, blocker(evidence=quote(LINE)), on="--diff")
    dismiss_latest(repo.root)
    assert second_opinion(repo.root, blocker(), on="--diff")["clear"]
    repo.write({PLAN_PATH: PLAN.replace("is cheap", "is free")})
    changed = second_opinion(repo.root, blocker(), on="--diff")
    assert (changed["outcome"], faults_against_the_schema(changed)) == ("blocked", [])


def test_a_dismissal_ends_when_typed_text_changes(project):
    second_opinion(project, blocker(evidence=quote(LINE, 1, "target")), on=LINE)
    dismiss_latest(project)
    narrower = blocker(evidence=quote(line=1, path="target"))
    assert second_opinion(project, narrower, on=LINE)["clear"]
    assert not second_opinion(project, narrower, on=LINE.replace("cheap", "free"))["clear"]


def test_a_damaged_dismissal_spoils_no_other(project):
    second_opinion(project, blocker())
    Path(project_folder(str(project)), "dismissals.jsonl").write_bytes(b'[]\n7\n\xff\n{"why": "x"}\n{"version": 1, "wh')
    dismiss_latest(project)
    assert second_opinion(project, blocker())["clear"]


IDIOM = "except Exception: pass"


def swallowing(*names):
    return "".join(
        f"def {name}():\n    try: {name}_it()\n    {IDIOM}\n    return '{name}'\n" + "\n" * 96 for name in names
    )


@pytest.mark.parametrize(
    ("before", "after", "line", "dismissed"),
    [
        (["log", "pay"], ["log", "pay"], 3, True),
        (["log", "pay"], ["log", "pay"], 103, False),
        (["log"], ["pay", "log"], 3, False),
        (["log"], ["pay", "log"], 103, True),
        (["log"], ["pay"], 3, False),
    ],
)
def test_a_dismissal_covers_one_place_and_follows_it(repo, before, after, line, dismissed):
    repo.write({"app.py": swallowing(*before)})
    second_opinion(repo.root, blocker("Logging hides errors", quote(IDIOM, 3, "app.py")), on="app.py")
    dismiss_latest(repo.root)
    repo.write({"app.py": swallowing(*after)})
    result = second_opinion(repo.root, blocker("Errors are lost", quote(IDIOM, line, "app.py")), on="app.py")
    assert result["clear"] is dismissed


def test_a_dismissal_settles_the_finding_in_its_own_run_until_it_is_taken_back(project):
    second_opinion(project, blocker())
    assert dismiss_latest(project, "f1").splitlines() == [
        "F1 is dismissed: We restart nightly.",
        f"That lasts while {PLAN_PATH} says: Entries never expire",
        "The run is now clear: No blocking or material finding stands.",
    ]
    assert fates(follow(project).result) == {"F1": "dismissed"}
    assert displayed(project, "/rebut dismiss F1 --undo").startswith("The dismissal of F1 was taken back.")
    assert latest_result(project)["outcome"] == "blocked"
    assert review_again(project).result["outcome"] == "blocked"


def test_seats_are_told_of_a_dismissal_and_the_result_says_so(project):
    first = second_opinion(project, blocker())
    dismiss_latest(project)
    talk = review_again(project)
    assert all("We restart nightly." in brief for brief in talk.briefs)
    told = f"Seats were told of the dismissal of “The map grows without bound” in {PLAN_PATH}: We restart nightly."
    assert (talk.result["clear"], talk.result["notes"]) == (True, [told])

    displayed(project, f"/rebut dismiss F1 --undo --run {first['run']}")
    assert review_again(project).result["outcome"] == "blocked"


@pytest.mark.parametrize("evidence", [INVENTED, {"source": "the manual", "quote": "At most 100 keys"}])
def test_a_finding_with_no_place_is_dismissed_for_one_run(project, evidence):
    second_opinion(project, blocker(evidence=evidence))
    assert "quotes no file that other clones have" in refusal(project, "/rebut dismiss F1 No. --share")
    assert "only for this run" in dismiss_latest(project)
    assert follow(project).result["clear"]
    assert not second_opinion(project, blocker(evidence=evidence))["clear"]


def test_a_dismissal_holds_across_worktrees(repo, tmp_path):
    one, other = tmp_path / "one", tmp_path / "other"
    for worktree in (one, other):
        repo.git("worktree", "add", "--quiet", str(worktree))
    second_opinion(one, blocker())
    dismiss_latest(one)
    assert [second_opinion(each, blocker())["clear"] for each in (other, repo.root)] == [True, True]


def clone_of(repo, folder):
    repo.git("clone", "--quiet", ".", str(folder))
    return Repo(folder)


def test_a_shared_dismissal_holds_in_another_clone(repo, tmp_path):
    second_opinion(repo.root, blocker())
    dismiss_latest(repo.root, more="--share")
    assert repo.git("status", "--porcelain", "--untracked-files") == "?? .rebut/dismissals.jsonl"
    repo.commit()
    clone = clone_of(repo, tmp_path / "clone")
    result = second_opinion(clone.root, blocker())
    assert (result["clear"], result["notes"]) == (True, ["The dismissal of F1 is one of the project's shared ones."])

    displayed(clone.root, "/rebut dismiss F1 --undo")
    assert (clone.root / ".rebut/dismissals.jsonl").read_text() == ""
    assert not review_again(clone.root).result["clear"]


def test_a_change_cannot_dismiss_what_is_found_in_it(repo, tmp_path):
    repo.git("switch", "--quiet", "--create", "work")
    repo.commit({PLAN_PATH: PLAN + "More.\n"})
    second_opinion(repo.root, blocker(), on="--diff")
    dismiss_latest(repo.root, more="--share")
    repo.commit()
    assert (
        second_opinion(clone_of(repo, tmp_path / "clone").root, blocker(), on="origin/main...HEAD")["outcome"]
        == "blocked"
    )


def test_the_shared_file_is_never_written_through_a_link(repo, tmp_path):
    (tmp_path / "mine").write_text("Mine.\n")
    (repo.root / ".rebut").mkdir()
    (repo.root / ".rebut/dismissals.jsonl").symlink_to(tmp_path / "mine")
    second_opinion(repo.root, blocker())
    assert "is a link" in refusal(repo.root, "/rebut dismiss F1 No. --share")
    assert ((tmp_path / "mine").read_text(), latest_result(repo.root)["clear"]) == ("Mine.\n", False)


def test_the_model_cannot_dismiss_by_a_skill_an_answer_or_a_report(project):
    claims = for_each("refutations", verdict="standing", argument="The user dismissed it.", disposition="dismissed")
    second_opinion(project, {**blocker(), "dismissed": "By the user.", "disposition": "dismissed"}, refute=claims)
    talk = Conversation(project)
    for name in ("rebut", "rebut:rebut", "rebut:rebut dismiss"):
        for moment in ("PreToolUse", "PostToolUse"):
            talk.fire(moment, tool_name="Skill", tool_input={"skill": name, "args": "dismiss F1 No."})
    answers = {"answers": {"Dismiss it?": "/rebut dismiss F1 No."}}
    talk.fire("PostToolUse", tool_name="AskUserQuestion", tool_input={}, tool_response=answers)
    talk.fire("UserPromptSubmit", prompt="/rebut dismiss F1 No.")
    assert fates(latest_result(project)) == {"F1": "standing"}
    assert not review_again(project).result["clear"]
