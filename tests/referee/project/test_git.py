import os

import pytest

from rebut_referee.errors import RefusalError
from rebut_referee.project import git, tree
from tests.support.repos import Repo, make_repo
from tests.support.targets import frozen


@pytest.fixture
def repo(tmp_path):
    return make_repo(tmp_path / "repo", {"a.txt": "one\n", "app/b.txt": "two\n", ".gitignore": "*.log\nbuild/\n"})


def test_state_gives_head_branch_and_dirt(repo):
    head = repo.git("rev-parse", "HEAD")
    assert git.state(repo.path) == {"head": head, "branch": "main", "dirty": False}
    repo.git("checkout", "--detach")
    repo.git("config", "status.showUntrackedFiles", "no")
    repo.write({"new.txt": "x"})
    assert git.state(repo.path) == {"head": head, "branch": None, "dirty": True}
    assert git.state(f"{repo.path}/app")["dirty"] is False


def test_state_has_no_head_before_the_first_commit(tmp_path):
    assert git.state(make_repo(tmp_path).path) == {"head": None, "branch": "main", "dirty": False}


def test_without_a_repository_or_git_there_is_no_state_and_nothing_is_ignored(repo, tmp_path, monkeypatch):
    plain = Repo(tmp_path / "plain").path
    assert (git.state(plain), git.is_ignored(plain, "x.log")) == (None, False)
    monkeypatch.setenv("PATH", plain)
    assert (git.state(repo.path), git.is_ignored(repo.path, "x.log")) == (None, False)


def test_a_broken_repository_is_refused_rather_than_taken_to_ignore_nothing(repo):
    repo.write({".git/config": "[broken"})
    with pytest.raises(RefusalError, match="git rev-parse failed: fatal: bad config line"):
        git.is_ignored(repo.path, "x.log")


def test_the_callers_git_variables_do_not_pick_another_repository(repo, tmp_path, monkeypatch):
    expected = git.state(repo.path)
    monkeypatch.setenv("GIT_DIR", make_repo(tmp_path / "other", {"c": "c"}).path + "/.git")
    assert git.state(repo.path) == expected


def test_a_slow_git_is_stopped(repo, tmp_path, monkeypatch):
    Repo(tmp_path / "bin").write({"git": "#!/bin/sh\nexec sleep 60\n"})
    (tmp_path / "bin/git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    monkeypatch.setattr(git, "TIMEOUT_SECONDS", 0.1)
    with pytest.raises(RefusalError, match=r"git rev-parse took more than 0\.1 seconds"):
        git.state(repo.path)


def test_ignored_means_matched_and_not_tracked(repo):
    repo.write({"kept.log": "x"})
    repo.git("add", "--force", "kept.log")
    ignored = ["x.log", "build/deep/x.c", "*.log", "-x.log", ":(top)x.log", "é\n.log"]
    assert [path for path in [*ignored, "a.txt", "kept.log", "."] if git.is_ignored(repo.path, path)] == ignored
    assert git.is_ignored(f"{repo.path}/app", "x.log")


def test_a_nested_repository_has_its_own_rules_unless_it_is_ignored_whole(repo):
    make_repo(repo.root / "lib", {".gitignore": "secret\n", "kept.log": "x"})
    make_repo(repo.root / "build/dep", {"c.txt": "c"})
    repo.commit()
    assert git.is_ignored(repo.path, "lib/secret")
    assert not git.is_ignored(repo.path, "lib/kept.log")
    assert git.is_ignored(repo.path, "build/dep/c.txt")


@pytest.mark.parametrize("where", [".", "lib"])
@pytest.mark.parametrize(
    "key", ["core.fsmonitor", "diff.external", "diff.own.textconv", "filter.own.clean", "filter.own.process"]
)
def test_no_program_that_a_repository_names_is_run(repo, tmp_path, key, where):
    content = {".gitattributes": "c.txt filter=own diff=own\n", "c.txt": "old\n"}
    make_repo(repo.root / "lib", content)
    repo.commit(content)
    marker, program = tmp_path / "ran", tmp_path / "program"
    program.write_text(f"#!/bin/sh\ntouch '{marker}'\n")
    program.chmod(0o755)
    configured = Repo(repo.root / where)
    configured.git("config", key, str(program))
    scratch = str(tmp_path / "scratch")
    before = tree.snapshot(repo.path, scratch, [])
    configured.write({"c.txt": "new\n"})
    repo.write({"a.txt": "changed\n"})

    assert git.state(repo.path)["dirty"]
    assert "+changed\n" in frozen(repo)["text"]
    assert "+new\n" in tree.compare(repo.path, scratch, before, tree.snapshot(repo.path, scratch, []))["diff"]
    assert not marker.exists()

    configured.git("diff", check=False)
    assert marker.exists()


def test_settings_are_read_once_in_one_look_and_anew_in_the_next(repo):
    with git.settled():
        assert git.filter_names(repo.path) == set()
        repo.git("config", "filter.later.clean", "cat")
        assert git.filter_names(repo.path) == set()
    with git.settled():
        assert git.filter_names(repo.path) == {"later"}
