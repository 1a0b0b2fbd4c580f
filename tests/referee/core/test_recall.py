from pathlib import Path

import pytest

from rebut_referee.core.summary import summary
from rebut_referee.runs.recall import dismiss
from rebut_referee.store.folders import find_run, project_folder
from rebut_referee.store.log import read_ledger
from tests.support.conversation import DIES
from tests.support.results import blocker, faults_against_the_schema, review, second_opinion
from tests.support.scripts import ACCEPTED, PLAN, PLAN_PATH, critique, for_each, quote

LINE = "Entries never expire, since memory is cheap."


def dismiss_latest(project, finding="F1"):
    dismiss(read_ledger(find_run(str(project))), finding, "We restart nightly.")


def memories(result):
    return [(each["title"], each["memory"]) for each in result["findings"]] + [
        (each["title"], "gone") for each in result["gone"]
    ]


def test_a_rerun_marks_findings_new_still_open_or_gone(project):
    first = second_opinion(project, blocker("Grows"), blocker("Signs out", ACCEPTED))
    second = second_opinion(project, blocker("One map", quote("one in-memory map", 3)), blocker("Leaks", quote(LINE)))
    assert memories(first) == [("Grows", None), ("Signs out", None)]
    assert memories(second) == [("One map", "new"), ("Leaks", "still-open"), ("Signs out", "gone")]
    assert (second["previous"], faults_against_the_schema(second)) == (first["run"], [])


def test_another_target_or_protocol_is_not_a_rerun(project):
    second_opinion(project, blocker())
    assert second_opinion(project, on="docs/spikes.md")["previous"] is None
    assert review(project)["previous"] is None


def test_an_unfinished_run_calls_nothing_gone_and_is_not_compared_with(project):
    second_opinion(project, blocker("Grows"))
    assert memories(second_opinion(project, review=DIES)) == []
    assert memories(second_opinion(project, blocker("Grows"))) == [("Grows", "still-open")]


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
    assert (changed["outcome"], memories(changed)) == ("blocked", [("The map grows without bound", "new")])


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
    ],
    ids=["a graver finding", "other words", "the same words in another file"],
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
