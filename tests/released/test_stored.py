"""Runs, dismissals and installs that an earlier release left behind open whole."""

import json

import pytest

from tests.released.playing import V1, Replies, make_project, meaning, restore
from tests.support.conversation import Conversation
from tests.support.own_specs import rebut

STORED = json.loads((V1 / "stored.json").read_bytes())
PLAN = "docs/research/x.md"
COPY = V1 / "specs/copies/protocols/my-second-opinion.yaml"


@pytest.fixture
def repo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return make_project(tmp_path)


def output(*arguments):
    done = rebut(*arguments)
    assert done.exit_code == 0, done.output
    return done.stdout


def without_clear(meant):
    return {name: value for name, value in meant.items() if name != "clear"}


def cut_to(shape, value):
    """`value` without the fields that `shape` lacks, since a result may gain fields."""
    if isinstance(shape, dict):
        return {name: cut_to(inner, value[name]) for name, inner in shape.items()}
    if isinstance(shape, list):
        return [cut_to(*pair) for pair in zip(shape, value, strict=True)]
    return value


@pytest.mark.parametrize("name", ["finished", "held"])
def test_a_finished_run_shows_all_that_it_showed(repo, name):
    restore(name, repo)
    then = {field: value for field, value in STORED[name]["result"].items() if field != "headline"}
    assert cut_to(then, json.loads(output("show", "--format", "json"))) == then
    assert then["outcome"] in output("runs")
    for form in ("text", "markdown", "html"):
        assert "The map grows without bound" in output("show", "--format", form)


def test_a_finished_runs_edits_can_be_taken_back(repo):
    restore("finished", repo)
    assert repo.git("diff", "--name-only") == PLAN
    output("undo")
    assert repo.git("diff") == ""


def test_a_finished_runs_held_edits_can_be_applied(repo):
    restore("held", repo)
    output("apply")
    assert "Entries expire after a day." in (repo.root / "openspec/changes/add-cache/proposal.md").read_text()


def resumed(repo, name):
    restore(name, repo)
    before = json.loads(output("show", "--format", "json"))
    assert (before["status"], before["clear"]) == ("incomplete", False)
    assert sorted(each["id"] for each in before["findings"]) == sorted(STORED[name]["found"])
    talk = Conversation(repo.root, Replies(repo, STORED[name]["replies"]))
    return talk.run("/rebut resume")


def test_an_unfinished_debate_goes_on_to_the_same_end(repo):
    result = resumed(repo, "unfinished-debate")
    assert (meaning(result), result["clear"]) == (without_clear(STORED["unfinished-debate"]["meant"]), True)


def test_an_unfinished_review_keeps_its_unverified_finding(repo):
    result = resumed(repo, "unfinished-second-opinion")
    assert (meaning(result), result["clear"]) == (without_clear(STORED["unfinished-second-opinion"]["meant"]), False)


def test_a_dismissal_holds_until_it_is_taken_back(repo):
    def review():
        talk = Conversation(repo.root, Replies(repo, STORED["dismissal"]["replies"]), hooks=hooks, layout="project")
        [finding] = talk.run(f"/my-second-opinion {PLAN}")["findings"]
        return finding["open"], finding["dismissed"]

    # The recorded replies fit the protocol as it was then, which the copy keeps.
    repo.write({".rebut/protocols/my-second-opinion.yaml": COPY.read_bytes()})
    output("install")
    hooks = repo.root / ".claude/hooks/rebut"
    restore("dismissal", repo)
    assert review() == (False, "We restart nightly.")
    output("dismiss", "F1", "--undo")
    assert review() == (True, None)


def test_an_install_is_upgraded_without_force_and_then_leaves_no_trace(repo):
    restore("install", repo)
    output("install")
    output("install", "--check")
    output("uninstall")
    assert files_of_claude(repo) == {"settings.json": STORED["install"]["settings"]}


def test_an_install_is_removed_as_it_stands(repo):
    restore("install", repo)
    output("uninstall")
    assert files_of_claude(repo) == {"settings.json": STORED["install"]["settings"]}


def files_of_claude(repo):
    folder = repo.root / ".claude"
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()}
