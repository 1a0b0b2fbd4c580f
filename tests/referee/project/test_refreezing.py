import pytest

from rebut_referee.errors import RefusalError
from rebut_referee.project.drift import changed_since
from rebut_referee.project.refreezing import refreeze
from rebut_referee.project.where import Where
from tests.support.repos import make_repo
from tests.support.targets import frozen


@pytest.fixture
def repo(tmp_path):
    repo = make_repo(tmp_path / "repo", {"src/a.py": "a\n"})
    repo.git("switch", "--create", "work")
    repo.commit({"src/a.py": "b\n"})
    return repo


def again(repo, target, **options):
    return refreeze(Where(repo.path, repo.path), target, **options)


@pytest.mark.parametrize(
    ("line", "drift"),
    [
        ("", ["src/b.py"]),
        ("--diff=HEAD~1", ["src/b.py"]),
        ("src", ["src/b.py"]),
        ("work", ["work"]),
        ("HEAD~1..HEAD", ["work"]),
    ],
)
def test_a_target_follows_its_branch_or_folder_and_keeps_its_base(repo, line, drift):
    target = frozen(repo, line)
    repo.commit({"src/b.py": "new\n"})
    assert changed_since(repo.path, target, {}) == drift
    now = again(repo, target)
    assert (now["paths"], now["identity"]) == (["src/a.py", "src/b.py"], target["identity"])


def test_a_commit_stays_that_commit(repo):
    target = frozen(repo, "HEAD")
    repo.commit({"src/b.py": "new\n"})
    assert (changed_since(repo.path, target, {}), again(repo, target)["text"]) == ([], target["text"])


def test_work_that_was_committed_to_the_default_branch_is_still_in_the_diff(repo):
    repo.git("switch", "main")
    repo.write({"src/a.py": "c\n"})
    target = frozen(repo)
    repo.commit()
    assert again(repo, target)["text"] == target["text"]
    repo.git("switch", "work")
    with pytest.raises(RefusalError, match="git switch main"):
        again(repo, target)


def test_staged_changes_can_be_frozen_again_from_the_working_tree(repo):
    repo.write({"src/a.py": "staged\n"})
    repo.git("add", ".")
    target = frozen(repo, "--staged")
    repo.write({"src/a.py": "fixed\n"})
    assert again(repo, target, working=True)["text"].endswith("-b\n+fixed\n")
