import pytest

from tests.support.follow_ups import fates, follow, ruled
from tests.support.protocols import calls, refusal
from tests.support.scripts import CHANGE, PLAN_PATH, critique, quote

ADDS = "def add(a, b):\n    return a + b\n"


def missing(evidence):
    return {"findings": [{**critique("No metrics were added", "material", evidence), "kind": "missing"}]}


@pytest.fixture(autouse=True)
def changed(repo):
    repo.write({"calc.py": ADDS})


def test_one_more_seat_holds_the_change_against_a_plan(repo):
    found = missing(quote("1.2 Add metrics", 14))
    talk = follow(repo.root, f"/second-opinion --diff --against {PLAN_PATH}", against=found)
    [finding] = talk.result["findings"]
    assert (talk.result["outcome"], finding["id"], finding["details"]) == ("concerns", "P1", {"kind": "missing"})
    assert "> 14| - [ ] 1.2 Add metrics" in talk.briefs_for("against")[0]
    assert "Add metrics" not in talk.briefs_for("review")[0]

    repo.write({"metrics.py": "count_entries()\n"})
    built = ruled("fixed", evidence=quote("count_entries()", 1, "metrics.py"))
    assert fates(follow(repo.root, recheck=built).result) == {"P1": "fixed"}


def test_an_openspec_change_is_given_whole(project):
    [brief] = follow(project, "/second-opinion --diff --against add-cache", against={"findings": []}).briefs_for(
        "against"
    )
    assert all(f"> File: {CHANGE}/{name}.md" in brief for name in ("proposal", "design", "tasks"))


def test_a_plan_outside_the_project_can_be_quoted(project, home):
    plan = home.resolve() / "plan.md"
    plan.write_text("We will add metrics.\n")
    found = missing(quote("We will add metrics.", 1, str(plan)))
    [finding] = follow(project, f"/second-opinion --diff --against {plan}", against=found).result["findings"]
    assert finding["verified"]


def test_without_a_plan_no_seat_is_asked(project):
    assert calls(follow(project, "/second-opinion --diff")) == ["review/reviewer", "sweep/sweeper"]


@pytest.mark.parametrize(
    ("name", "fault"),
    [("docs/nope.md", "does not exist"), ("add-cash", "add-cache"), ("empty.md", "is empty"), (".env", ".env is")],
)
def test_what_is_no_plan_is_refused(repo, name, fault):
    repo.write({"empty.md": "\n", ".env": "KEY=1\n"})
    assert fault in refusal(repo.root, f"/second-opinion --diff --against {name}")
