import os

import pytest

from rebut_referee.project.drift import changed_since
from rebut_referee.project.named import frozen_file, of_files
from rebut_referee.project.where import Where
from tests.support.builds import dev_loop
from tests.support.repos import make_repo
from tests.support.scripts import CHANGE, FILES, make_project
from tests.support.targets import frozen


@pytest.fixture
def repo(tmp_path):
    return make_repo(tmp_path / "repo", {"a.txt": "one\ntwo\n", "b.txt": "bee\n"})


def test_a_file_drifts_unless_the_referee_wrote_it(repo):
    target = of_files("file", [frozen_file(Where(repo.path, repo.path), "a.txt")])
    assert changed_since(repo.path, target, {}) == []
    repo.write({"a.txt": "new\n", "b.txt": "other\n"})
    assert changed_since(repo.path, target, {"a.txt": "ours\n"}) == ["a.txt"]
    assert changed_since(repo.path, target, {"a.txt": "new\n"}) == []


def test_a_diff_drifts_by_a_file_that_changed_joined_or_left(repo):
    repo.write({"a.txt": "x\n", "b.txt": "y\n", "same": "z\n"})
    target = frozen(repo)
    repo.commit()
    assert changed_since(repo.path, target, {}) == []
    repo.write({"a.txt": "xx\n", "b.txt": "bee\n", "c.txt": "new\n", "openspec/changes/x/journal.jsonl": "{}\n"})
    assert changed_since(repo.path, target, {}) == ["a.txt", "b.txt", "c.txt"]


def test_an_untouched_crlf_checkout_has_not_drifted(repo):
    repo.git("config", "core.autocrlf", "true")
    repo.write({"a.txt": "one\r\n2\r\n"})
    assert changed_since(repo.path, frozen(repo), {}) == []


def test_a_partly_staged_file_drifts_only_with_the_index(repo):
    repo.write({"a.txt": "staged\n"})
    repo.git("add", ".")
    repo.write({"a.txt": "staged\nand more\n"})
    target = frozen(repo, "--staged")
    assert changed_since(repo.path, target, {}) == []
    repo.git("add", ".")
    assert changed_since(repo.path, target, {}) == ["a.txt"]


def test_the_file_that_takes_our_output_is_no_drift(repo):
    repo.write({"a.txt": "x\n"})
    target, saved = frozen(repo), os.dup(1)
    with open(repo.root / "review.md", "wb") as output:
        os.dup2(output.fileno(), 1)
        try:
            os.write(1, b"so far\n")
            assert changed_since(repo.path, target, {}) == []
        finally:
            os.dup2(saved, 1)
            os.close(saved)
    assert changed_since(repo.path, target, {}) == ["review.md"]


@pytest.mark.parametrize(("old", "reasons"), [("Make add() add", ["stale"]), ("Document it", [])])
def test_tasks_drift_only_if_one_of_those_chosen_is_reworded(tmp_path, old, reasons):
    repo, path = make_project(tmp_path), f"{CHANGE}/tasks.md"
    talk = dev_loop(repo)
    repo.write({path: FILES[path].replace(old, "Make add() subtract")})
    assert [reason["kind"] for reason in talk.play()["reasons"]] == reasons
