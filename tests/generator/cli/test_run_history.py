"""rebut runs, show, apply, undo and dismiss."""

import json
from pathlib import Path

import pytest

from rebut.reports.formats import FORMATS, render
from rebut_referee.store.folders import find_run
from tests.support.follow_ups import FIXED, MENDED, displayed, follow, ruled
from tests.support.results import blocker, kept_debate, rebut, review, second_opinion, unfinished_debate
from tests.support.scripts import PLAN, PLAN_PATH


@pytest.fixture(autouse=True)
def below_the_root(project, monkeypatch):
    monkeypatch.chdir(project / "docs")


def log_of(project, result):
    return Path(find_run(str(project), result["run"]), "log.jsonl")


def refusal(*arguments):
    done = rebut(*arguments)
    assert (done.exit_code, done.stdout) == (2, "")
    return done.stderr.splitlines()[0]


def test_with_no_runs_each_command_says_so(project):
    assert rebut("runs").stdout.startswith(f"No runs in {project} yet.")
    assert rebut("runs", "--format", "json").stdout == "[]\n"
    for arguments in (["show"], ["apply"], ["undo"], ["dismiss", "F1", "--why", "No."]):
        assert refusal(*arguments) == "error: this project has no runs yet"


def test_runs_are_listed_newest_first(project):
    first, second = second_opinion(project), unfinished_debate(project)
    assert rebut("runs").stdout == (
        "RUN                   PROTOCOL        RESULT      CLEAR  OPEN  TARGET\n"
        f"{second['run']}  debate          incomplete  no     3     {PLAN_PATH}\n"
        f"{first['run']}  second-opinion  clear       yes    0     {PLAN_PATH}\n"
    )
    assert json.loads(rebut("runs", "--format", "json").stdout)[1] == {
        **{name: first[name] for name in ("run", "headline", "started")},
        "protocol": "second-opinion",
        "status": "complete",
        "outcome": "clear",
        "verdict": "clear",
        "clear": True,
        "target": PLAN_PATH,
        "open": 0,
    }


@pytest.mark.parametrize(
    ("damage", "status"),
    [
        (lambda log: b"", "unreadable"),
        (lambda log: b"\xff" + log, "unreadable"),
        (lambda log: log.replace(b'"version":2', b'"version":99', 1), "unreadable"),
        (lambda log: log.replace(b'"outcomes":', b'"0utcomes":', 1), "unreadable"),
        (lambda log: log.replace(b"\n{", b"\n?", 1), "incomplete"),
    ],
)
def test_a_damaged_log_hides_no_other_run_and_stops_no_new_one(project, damage, status):
    first = second_opinion(project)
    damaged = second_opinion(project)
    log = log_of(project, damaged)
    log.write_bytes(damage(log.read_bytes()))
    assert rebut("show").exit_code == (2 if status == "unreadable" else 0)
    assert second_opinion(project)["previous"] == (first if status == "unreadable" else damaged)["run"]
    listed = json.loads(rebut("runs", "--format", "json").stdout)
    assert [(run["status"], run["clear"]) for run in listed] == [
        ("complete", True),
        (status, False),
        ("complete", True),
    ]
    assert [line.split()[2] for line in rebut("runs").stdout.splitlines()[1:]] == ["clear", status, "clear"]


def test_show_prints_the_latest_run_or_the_one_named_in_any_format(project):
    first, second = second_opinion(project, blocker()), review(project)
    assert rebut("show").stdout == render(second, "text")
    for form in FORMATS:
        assert rebut("show", first["run"][-6:], "--format", form).stdout == render(first, form)
    assert refusal("show", "nothing") == "error: no run matches 'nothing'"
    assert refusal("show", "2") == "error: several runs match '2'"


def test_apply_writes_a_kept_diff_and_undo_takes_it_back(repo):
    run, plan = kept_debate(repo)["run"], repo.root / PLAN_PATH
    assert refusal("undo") == f"error: run {run} has no edits applied"
    assert rebut("apply").stdout.startswith(f"Applied the edits to {PLAN_PATH}.\nThe result is now proceed: ")
    assert "Entries expire after a day." in plan.read_text()
    assert refusal("apply") == f"error: run {run} has no edits waiting"
    assert rebut("undo", run).stdout.startswith(f"Took back the edits to {PLAN_PATH}.\nThe result is now patch-first: ")
    assert plan.read_text() == PLAN
    assert f"Edits to {PLAN_PATH} wait for `rebut apply`: they were taken back." in rebut("show").stdout


def test_apply_leaves_a_file_that_has_changed_since(repo):
    kept_debate(repo)
    repo.write({PLAN_PATH: PLAN + "Mine.\n"})
    assert refusal("apply") == f"error: nothing was applied: {PLAN_PATH} has changed meanwhile"
    assert (repo.root / PLAN_PATH).read_text() == PLAN + "Mine.\n"


def test_a_dismissal_counts_in_its_run_and_in_later_ones(project):
    run = second_opinion(project, blocker())["run"]
    second_opinion(project, on="calc.py")
    assert rebut("dismiss", "f1", "--why", "We restart nightly.", "--run", run).stdout == (
        "F1 is dismissed: We restart nightly.\n"
        f"That lasts while {PLAN_PATH} says: Entries never expire\n"
        "The run is now clear: No blocking or material finding stands.\n"
    )
    assert json.loads(rebut("show", run, "--format", "json").stdout)["clear"]
    assert second_opinion(project, blocker())["clear"]
    for form in FORMATS:
        assert "We restart nightly." in rebut("show", "--format", form).stdout


def test_claude_codes_shell_cannot_dismiss(project, monkeypatch):
    second_opinion(project, blocker())
    monkeypatch.setenv("CLAUDECODE", "1")
    assert refusal("dismiss", "F1", "--why", "No.").startswith("error: only the user dismisses a finding")


def test_one_finding_is_shown_in_full(project):
    run = second_opinion(project, blocker())["run"]
    for shown in (rebut("show", "f1").stdout, displayed(project, "/rebut show F1")):
        assert "Failure: A month of sign-ins exhausts memory." in shown
        assert "- refuter (standing): Nothing stops it." in shown
    second_opinion(project, on="calc.py")
    assert json.loads(rebut("show", run, "F1", "--format", "json").stdout)["id"] == "F1"
    assert refusal("show", "F1").endswith("has no finding 'F1'")


def test_one_report_shows_a_review_with_its_follow_ups(repo):
    first = second_opinion(repo.root, blocker())["run"]
    follow(repo.root, "/rebut dispute F1 It is small.", dispute=ruled("stands"))
    repo.write({PLAN_PATH: MENDED})
    last = follow(repo.root, recheck=FIXED).result["run"]
    for form in ("text", "markdown", "html"):
        report = " ".join(rebut("show", "--format", form).stdout.replace("\\", "").split())
        assert f"It follows second-opinion {first} (blocked), then dispute" in report
        assert f"rebut recheck --run {last[-11:]}" in report
    assert "- arbiter (stands)" in rebut("show", "F1").stdout
    assert f"rebut show {last}" in rebut("show", first).stderr


def test_a_dismissal_can_be_taken_back(project):
    second_opinion(project, blocker())
    assert refusal("dismiss", "F1", "--undo") == "error: F1 is not dismissed"
    rebut("dismiss", "F1", "--why", "A slip.")
    assert rebut("dismiss", "F1", "--undo").stdout.startswith("The dismissal of F1 was taken back.\n")
    assert second_opinion(project, blocker())["outcome"] == "blocked"


def test_a_dismissal_needs_a_reason_and_a_finding_of_its_run(project):
    run = unfinished_debate(project)["run"]
    assert refusal("dismiss", "C1") == "error: give one of --why and --undo"
    assert refusal("dismiss", "C1", "--why", " ") == "error: a dismissal needs a reason, of at most 1,000 characters"
    assert refusal("dismiss", "C9", "--why", "No.") == f"error: run {run} has no finding 'C9'"
