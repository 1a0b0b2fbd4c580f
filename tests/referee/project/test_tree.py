import os

import pytest

from rebut_referee import limits
from rebut_referee.errors import RefusalError
from rebut_referee.project.tree import compare, snapshot
from tests.support.repos import Repo, make_repo

FILES = {"a.txt": "one\n", "app/b.txt": "bee\n", ".gitignore": "*.log\n"}
PATCH = "diff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-one\n+two\n"


@pytest.fixture
def repo(tmp_path):
    return make_repo(tmp_path / "repo", FILES)


@pytest.fixture
def scratch(tmp_path):
    return str(tmp_path / "scratch")


def after_writing(folder, scratch, files, watch=()):
    before = snapshot(folder.path, scratch, list(watch))
    folder.write(files)
    return compare(folder.path, scratch, before, snapshot(folder.path, scratch, list(watch)))


@pytest.mark.parametrize("kind", ["committed", "sha256", "no commit", "no repository", "no git"])
def test_a_change_is_seen_in_any_kind_of_project(tmp_path, scratch, monkeypatch, kind):
    folder = Repo(tmp_path / "project")
    folder.write(FILES)
    if kind != "no repository":
        options = ["--object-format=sha256"] if kind == "sha256" else []
        make_repo(folder.path, None if kind == "no commit" else FILES, *options)
    if kind == "no git":
        monkeypatch.setenv("PATH", scratch)
    assert after_writing(folder, scratch, {"a.txt": "two\n"}) == {"changed": ["a.txt"], "diff": PATCH}


def test_only_what_happened_between_the_snapshots_counts(repo, scratch):
    repo.write({"a.txt": "dirty already\n", "old": "x\n"})
    result = after_writing(repo, scratch, {"new": "x\n", "old": None, "app/b.txt": None, "x.log": "x"})
    assert result["changed"] == ["app/b.txt", "new", "old"]


@pytest.mark.parametrize("autocrlf", ["true", "false"])
def test_the_id_follows_the_content_and_not_the_commits(repo, scratch, autocrlf):
    repo.git("config", "core.autocrlf", autocrlf)
    clean = snapshot(repo.path, scratch, [])
    repo.write({"a.txt": "two\r\n", "huge": b"\0" * (limits.FILE_BYTES + 1)})
    (repo.root / "link").symlink_to("a.txt")
    dirty = snapshot(repo.path, scratch, [])
    repo.commit()
    assert snapshot(repo.path, scratch, []) == dirty != clean


def test_a_watched_file_counts_though_ignored(repo, scratch, tmp_path):
    os.mkfifo(repo.root / "pipe.log")
    watch = ["plan.log", "pipe.log", "app", "missing", "../outside"]
    result = after_writing(repo, scratch, {"plan.log": "x\n", "other.log": "x\n", "../outside": "x\n"}, watch)
    assert result["changed"] == ["plan.log"]


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_a_file_that_git_was_told_to_overlook_counts(repo, scratch, flag):
    repo.git("update-index", flag, "a.txt")
    assert after_writing(repo, scratch, {"a.txt": "two\n"})["diff"] == PATCH


def test_a_subfolder_sees_only_itself(repo, scratch):
    result = after_writing(Repo(repo.root / "app"), scratch, {"b.txt": "x\n", "../a.txt": "x\n"})
    assert result["changed"] == ["b.txt"]
    assert result["diff"].endswith("-bee\n+x\n")


def test_a_change_in_a_nested_repository_is_seen(repo, scratch):
    make_repo(repo.root / "lib", {"c": "only here\n"})
    result = after_writing(repo, scratch, {"lib/c": "x\n"})
    assert result["changed"] == ["lib/c"]
    assert result["diff"].endswith("-only here\n+x\n")


def test_a_scratch_folder_inside_the_project_is_no_change(repo):
    assert after_writing(repo, f"{repo.path}/state", {"a.txt": "two\n"})["changed"] == ["a.txt"]


def test_the_diff_says_what_it_left_out(repo, scratch):
    repo.write({"huge": "x" * 3_000_000})
    written = {"a.txt": "two\n", "huge": "x" * 2_999_999 + "y", "long": "x" * limits.DIFF_BYTES, "png": b"\0"}
    assert after_writing(repo, scratch, written)["diff"] == PATCH + (
        "Left out: 'huge' (too large, or unreadable)\n"
        "Left out: 'long' (past the limit of 400,000 bytes of diff)\n"
        "Left out: 'png' (binary)\n"
    )


def test_every_path_is_listed_however_much_of_the_diff_is_cut(repo, scratch):
    result = after_writing(repo, scratch, {f"{number:03}": "é" * 1500 for number in range(300)})
    assert len(result["changed"]) == 300
    assert len(result["diff"].encode()) <= limits.DIFF_BYTES
    assert result["diff"].endswith("more of the changed files (past the limits of a diff)\n")


def test_the_project_keeps_every_byte_and_time(repo, scratch):
    first = snapshot(repo.path, scratch, [])
    repo.write({"a.txt": "two\n", "copy": "bee\n"})
    os.utime(repo.root / "app/b.txt", (1, 1))
    before = repo.fingerprint()
    assert compare(repo.path, scratch, first, snapshot(repo.path, scratch, []))["changed"] == ["a.txt", "copy"]
    assert repo.fingerprint() == before


def test_files_that_git_holds_are_not_copied(repo, scratch):
    listing = snapshot(repo.path, scratch, [])
    assert os.listdir(scratch) == [listing]


def test_a_lost_snapshot_is_refused(repo, scratch):
    with pytest.raises(RefusalError, match="the snapshot 123 of the working tree is gone"):
        compare(repo.path, scratch, "123", snapshot(repo.path, scratch, []))
