"""What the user types is what is reviewed, or it is refused with the likely slip."""

import pytest

from rebut_referee.core.target_exhibit import target_exhibit
from rebut_referee.core.views import whole
from rebut_referee.errors import EmptyTargetError, RefusalError
from rebut_referee.project.where import NoTargetError
from tests.support.repos import Repo, make_repo
from tests.support.targets import asked, clone, frozen, reasons

LONG = "".join(f"line {number}\n" for number in range(1, 61))


@pytest.fixture
def repo(tmp_path):
    """`feature` has two commits and is checked out. `main` has moved on by one."""
    repo = make_repo(tmp_path / "repo", {"plan.md": LONG, "src/a.py": "a\n", "src/deep/b.py": "b\n"})
    repo.git("branch", "feature")
    repo.commit({"on-main": "x\n"})
    repo.git("switch", "feature")
    repo.commit({"src/a.py": "first\n"})
    repo.git("tag", "v1.0")
    repo.commit({"second.txt": "second\n"})
    repo.write({"draft.txt": "draft\n"})
    return repo


@pytest.mark.parametrize(
    ("line", "label", "paths"),
    [
        ("", "the diff against main", ["draft.txt", "second.txt", "src/a.py"]),
        ("feature", "the branch feature against main", ["second.txt", "src/a.py"]),
        ("main...feature", "main...feature", ["second.txt", "src/a.py"]),
        ("main..feature", "main..feature", ["on-main", "second.txt", "src/a.py"]),
        ("v1.0..", "v1.0..feature", ["second.txt"]),
        ("v1.0", "the commit v1.0", ["src/a.py"]),
        ("HEAD~1", "the commit ", ["src/a.py"]),
        ("HEAD", "the commit ", ["second.txt"]),
        ("HEAD~2", "the commit ", ["plan.md", "src/a.py", "src/deep/b.py"]),
        ("src", "src", ["src/a.py", "src/deep/b.py"]),
        ("src/**/*.py", "src/**/*.py", ["src/a.py", "src/deep/b.py"]),
        ("*.txt plan.md", "*.txt and 1 more", ["plan.md", "draft.txt", "second.txt"]),
        ("src :!src/deep", ":!src/deep and 1 more", ["src/a.py"]),
        ("--diff src/", "the diff against main in src", ["src/a.py"]),
        ("on-main/ main..feature", "main..feature in on-main", ["on-main"]),
        ("feature *.txt", "the branch feature against main in *.txt", ["second.txt"]),
    ],
)
def test_each_kind_of_target_is_what_git_means_by_it(repo, line, label, paths):
    target = frozen(repo, line)
    assert target["paths"] == paths
    assert target["label"].startswith(label)


def test_only_the_named_lines_are_shown(repo):
    target = frozen(repo, "plan.md:10-11 @plan.md#L59-99")
    assert target_exhibit(target, whole(target)) == (
        "## Target: plan.md\n…\n10| line 10\n11| line 11\n…\n59| line 59\n60| line 60"
    )
    repo.write({"plan.md": LONG.replace("line 5\n", "five\n").replace("line 50\n", "fifty\n")})
    text = frozen(repo, "--diff plan.md:45-55")["text"]
    assert ("+fifty" in text, "+five" in text) == (True, False)


@pytest.mark.parametrize(
    ("line", "paths", "question"),
    [
        ("plan.md Does src/a.py agree? --mode x", ["plan.md"], "Does src/a.py agree?"),
        ('--mode x v1.0 "main is safe?"', ["src/a.py"], "main is safe?"),
        ("Is it safe? --diff=v1.0", ["draft.txt", "second.txt"], "Is it safe?"),
    ],
)
def test_targets_come_first_and_flags_at_either_end(repo, line, paths, question):
    target, words = asked(repo, line)
    assert (target["paths"], words) == (paths, question)


@pytest.mark.parametrize(
    "question",
    [
        "Does plan.md agree with main?",
        "Should --diff be the default here?",
        "Why?",
        "Node.js or Deno?",
        "CI/CD is slow",
        "added caching, is it wise?",
        "Hmm... is it wise?",
    ],
)
def test_a_question_is_only_a_question(repo, question):
    target = frozen(repo, question)
    assert (target["kind"], target["text"]) == ("text", question)
    assert frozen(repo, f'"src/none.py {question}"')["text"] == f"src/none.py {question}"


@pytest.mark.parametrize(
    ("line", "message", "hint"),
    [
        ('pln.md "Can this be rolled back?"', "pln.md does not exist", "did you mean plan.md?"),
        ("b.py is it right?", "b.py does not exist", "did you mean src/deep/b.py?"),
        ("src/*.js", "src/*.js matches no file", "in quotes"),
        ("--diff src/*.js", "src/*.js matches no file in this diff", "in quotes"),
        ("main..featur", "git knows no branch or commit 'featur'", "did you mean main..feature?"),
        ("featur", "featur does not exist", "did you mean feature?"),
        ("HEAD~9 safe?", "git knows no branch or commit 'HEAD~9'", "fetch it first"),
        ("deadbeef12", "git knows no branch or commit", "fetch it first"),
        ("#12", "#12 is not a target", "--pr 12"),
        ("--stagd is this safe to ship", "unknown option --stagd", "did you mean --staged?"),
        ("plan.md is it safe --verbose", "unknown option --verbose", "in quotes"),
        ("main feature", "main and feature are two diffs", "A..B"),
        ("plan.md:70-80", "plan.md has only 60 lines", "name lines"),
        ("plan.md:9-2", "no lines 9 to 2", "FIRST-LAST"),
        ("--rules mine", "--rules must be base or checkout", ""),
        ("--pr main", "--pr takes a pull request's number", ""),
    ],
)
def test_a_slip_is_refused_with_what_was_meant(repo, line, message, hint):
    with pytest.raises(RefusalError) as refusal:
        frozen(repo, line)
    assert message in refusal.value.message
    assert hint in refusal.value.hint


def test_nothing_is_the_plan_in_plan_mode_and_a_question_when_nothing_changed(repo, tmp_path):
    plan = tmp_path / "plan.md"
    plan.write_text("# A plan\n")
    assert frozen(repo, "", plan=str(plan), plan_mode=True)["kind"] == "plan"
    assert frozen(repo, "", plan=str(plan))["kind"] == "diff"
    with pytest.raises(NoTargetError):
        frozen(make_repo(tmp_path / "clean", {"a": "a\n"}), "", can_ask=True)


def test_a_branch_has_one_identity_however_it_is_typed(repo):
    lines = ["", "--diff=v1.0", "feature", "main...feature", "HEAD~2..HEAD"]
    assert {frozen(repo, line)["identity"] for line in lines} == {"branch feature"}
    assert frozen(repo, "./src/ plan.md")["identity"] == frozen(repo, "plan.md src")["identity"]


def test_a_default_branch_called_develop_is_found(repo):
    repo.git("branch", "--move", "main", "develop")
    assert frozen(repo)["paths"] == ["draft.txt", "second.txt", "src/a.py"]


def test_a_base_that_cannot_be_found_is_never_head(repo, tmp_path):
    repo.git("stash", "--include-untracked")
    repo.git("switch", "main")
    shallow = clone(repo, tmp_path / "shallow", "--depth=1", "--branch=feature")
    shallow.write({"new": "x\n"})
    for line, hint in (("--diff", "git fetch origin BASE:BASE"), ("HEAD", "git fetch --unshallow")):
        with pytest.raises(RefusalError) as refusal:
            frozen(shallow, line)
        assert hint in refusal.value.hint


def test_commits_that_local_main_has_not_pushed_are_not_the_branchs(repo, tmp_path):
    repo.git("switch", "main")
    copy = clone(repo, tmp_path / "copy")
    copy.commit({"unpushed": "x\n"})
    assert frozen(copy)["paths"] == ["unpushed"]
    copy.git("switch", "--create", "work")
    copy.commit({"mine": "x\n"})
    assert (frozen(copy)["label"], frozen(copy)["paths"]) == ("the diff against main", ["mine"])


def test_a_project_in_a_subfolder_reviews_all_of_the_change(repo):
    assert frozen(repo, "--diff", "src")["paths"] == ["../draft.txt", "../second.txt", "a.py"]
    assert frozen(repo, "--diff .", "src")["paths"] == ["a.py"]


def test_a_file_is_reviewed_where_git_doubts_the_owner(repo, tmp_path, monkeypatch):
    doubt = "echo \"fatal: detected dubious ownership in repository at '$PWD'\" >&2; exit 128"
    Repo(tmp_path / "bin").write({"git": f"#!/bin/sh\n{doubt}\n"})
    (tmp_path / "bin/git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert frozen(repo, "plan.md")["text"] == LONG
    for line in ("--diff", "", "main..feature"):
        with pytest.raises(RefusalError, match="dubious ownership"):
            frozen(repo, line)


def test_a_folder_needs_no_repository_and_skips_what_a_diff_would(tmp_path):
    plain = Repo(tmp_path / "plain")
    plain.write({"app/a.py": "a\n", "app/yarn.lock": "x\n", "app/logo.png": b"\x89PNG\0", "app/.env": "KEY=1\n"})
    target = frozen(plain, "app")
    assert target["paths"] == frozen(plain, "app/*.py")["paths"] == ["app/a.py"]
    assert reasons(target) == {
        "app/.env": "withheld as a secret",
        "app/logo.png": "binary",
        "app/yarn.lock": "a lock file",
    }
    assert frozen(plain, "app/a.py app/yarn.lock")["paths"] == ["app/a.py", "app/yarn.lock"]


@pytest.mark.parametrize(
    ("files", "status"),
    [({}, 3), ({"review.md": ""}, 3), ({"yarn.lock": "x\n", "a.png": b"\0"}, 0), ({"huge.py": "x\n" * 1_100_000}, 1)],
)
def test_a_change_with_nothing_to_read_opens_no_run(tmp_path, files, status):
    repo = make_repo(tmp_path / "clean", {"a": "a\n"})
    repo.write(files)
    with pytest.raises(EmptyTargetError) as emptiness:
        frozen(repo)
    assert emptiness.value.exit_status == status
    assert all(name in emptiness.value.message for name in files if status != 3)
    assert "clear" not in emptiness.value.message
