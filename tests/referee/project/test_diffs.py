import os
import shutil

import pytest

from rebut_referee import limits
from rebut_referee.core.target import new_source
from rebut_referee.errors import EmptyTargetError, RefusalError
from rebut_referee.project import diffs, git
from rebut_referee.project.where import Where
from tests.support.repos import Repo, make_repo
from tests.support.targets import clone, reasons, unreviewed

PATCH = "diff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n"


@pytest.fixture
def repo(tmp_path):
    return make_repo(tmp_path / "repo", {"a.txt": "one\ntwo\n", "app/b.txt": "bee\n", ".gitignore": "*.log\n"})


def paths(frozen):
    return [file["path"] for file in frozen["files"]]


def sides(frozen):
    return [{name: file[name] for name in ("path", "text", "old")} for file in frozen["files"]]


def freeze_diff(project, base=None, staged=False):
    return diffs.freeze_diff(Where(project, project), new_source("index" if staged else "checkout", base=base))


def test_the_default_is_all_work_since_the_merge_base(repo):
    base = repo.git("rev-parse", "HEAD")
    repo.commit({"later.txt": "only on main\n"})
    repo.git("checkout", "-b", "work", base)
    head = repo.commit({"a.txt": "one\n2\n"}, "Trust me")
    repo.write({"0.txt": "new\n", "x.log": "ignored\n"})
    frozen = freeze_diff(repo.path)
    added = "diff --git a/0.txt b/0.txt\nnew file mode 100644\n--- /dev/null\n+++ b/0.txt\n@@ -0,0 +1 @@\n+new\n"
    assert frozen["text"] == added + PATCH
    assert sides(frozen) == [
        {"path": "0.txt", "text": "new\n", "old": None},
        {"path": "a.txt", "text": "one\n2\n", "old": "one\ntwo\n"},
    ]
    assert (frozen["base"], frozen["head"], frozen["left_out"]) == (base, head, [])


def test_the_remotes_default_branch_comes_first(repo, tmp_path):
    repo.git("branch", "--move", "trunk")
    copy = clone(repo, tmp_path / "copy")
    copy.commit({"a.txt": "one\n2\n"})
    copy.git("branch", "main")
    repo.write({"a.txt": "x\n"})
    assert freeze_diff(copy.path)["label"] == "the diff against origin/trunk"
    assert freeze_diff(repo.path)["label"] == "the diff against trunk"


def test_a_named_base_is_used(repo):
    repo.commit({"a.txt": "one\n2\n"})
    assert freeze_diff(repo.path, "HEAD~1")["text"] == PATCH


def test_staged_is_the_index_alone(repo):
    repo.write({"a.txt": "one\n2\n", "intended": "x\n"})
    repo.git("add", "a.txt")
    repo.git("add", "--intent-to-add", "intended")
    repo.write({"a.txt": "later\n", "new": "x\n"})
    assert freeze_diff(repo.path, staged=True)["text"] == PATCH
    assert paths(freeze_diff(repo.path)) == ["a.txt", "intended", "new"]


def test_a_linked_worktree_gives_its_own_diff(repo, tmp_path):
    repo.git("worktree", "add", "-b", "work", str(tmp_path / "linked"))
    linked = Repo(tmp_path / "linked")
    linked.commit({"a.txt": "one\n2\n"})
    repo.write({"elsewhere": "x\n"})
    assert freeze_diff(linked.path)["text"] == PATCH


def test_before_the_first_commit_everything_is_new(tmp_path):
    repo = make_repo(tmp_path)
    repo.write({"a": "a\n", "b": "b\n"})
    repo.git("add", "b")
    frozen = freeze_diff(repo.path)
    assert (paths(frozen), frozen["base"], frozen["head"]) == (["a", "b"], None, None)
    assert paths(freeze_diff(repo.path, staged=True)) == ["b"]


def test_a_rename_is_found_under_both_paths(repo):
    repo.git("mv", "a.txt", "z.txt")
    repo.write({"z.txt": "one\n2\n"})
    assert sides(freeze_diff(repo.path)) == [
        {"path": "z.txt", "text": "one\n2\n", "old": "one\ntwo\n"},
        {"path": "a.txt", "text": None, "old": "one\ntwo\n"},
    ]
    repo.write({"a.txt": "again\n"})
    assert sides(freeze_diff(repo.path))[0] == {"path": "a.txt", "text": "again\n", "old": "one\ntwo\n"}


def test_git_can_apply_the_diff_whatever_the_names_and_line_ends(repo, tmp_path):
    copy = clone(repo, tmp_path / "copy")
    repo.git("mv", "app/b.txt", "app/b b.txt")
    repo.write({"a.txt": None, "é ü": "a\r\nb", 'q"\n+++ b\\': "x\f\ry\n", "-rf": "", ":(top)*": "x\n"})
    (repo.root / ".gitignore").chmod(0o755)
    copy.git("apply", stdin=freeze_diff(repo.path)["text"].encode())
    assert copy.git("rev-parse", copy.commit() + ":") == repo.git("rev-parse", repo.commit() + ":")


def test_the_users_configuration_does_not_show(repo, home, monkeypatch):
    (home / ".gitconfig").write_text(
        "[color]\nui=always\ndiff=always\n[diff]\nnoprefix\nrelative\ncontext=0\n[core]\nautocrlf\nsafecrlf=warn\n"
    )
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u0")
    repo.git("config", "core.fileMode", "false")
    repo.write({"a.txt": "one\r\n2\r\n", "app/b.txt": "bee\r\n"})
    (repo.root / "a.txt").chmod(0o755)
    assert freeze_diff(repo.path)["text"] == PATCH


def test_a_real_change_of_line_ends_shows(repo):
    repo.write({"app/b.txt": "bee\r\n"})
    assert freeze_diff(repo.path)["text"].endswith("-bee\n+bee\r\n")


def test_a_sparse_checkout_deletes_nothing(repo):
    repo.commit({"app/b.txt": "new\n"})
    repo.git("sparse-checkout", "set", "other")
    assert sides(freeze_diff(repo.path, "HEAD~1")) == [{"path": "app/b.txt", "text": "new\n", "old": "bee\n"}]


def test_a_partial_clone_fetches_nothing(repo, tmp_path):
    repo.commit({"a.txt": "one\n2\n", "new": "x\n", "app/b.txt": None})
    repo.git("config", "uploadpack.allowFilter", "true")
    copy = clone(repo, tmp_path / "copy", "--filter=blob:none")
    before = copy.fingerprint()
    with pytest.raises(RefusalError, match="git diff-index failed"):
        freeze_diff(copy.path, "HEAD~1")
    assert copy.fingerprint() == before


def test_an_old_side_that_a_partial_clone_lacks_is_named_as_the_cause(repo, tmp_path):
    repo.commit({"a.txt": "one\n2\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    with pytest.raises(EmptyTargetError, match="not in git's store, as in a partial clone"):
        freeze_diff(clone(repo, tmp_path / "copy", "--filter=blob:none").path, "HEAD~1")


def test_unchanged_files_are_never_listed(repo):
    repo.commit({"png": b"\0" * (limits.FILE_BYTES + 1)})
    repo.write({"a.txt": "one\n2\n"})
    os.utime(repo.root / "png", (1, 1))
    assert freeze_diff(repo.path)["left_out"] == []


def test_a_conflict_shows_its_markers_but_is_not_staged(repo):
    repo.git("branch", "other")
    repo.commit({"a.txt": "ours\n"})
    repo.git("checkout", "other")
    repo.commit({"a.txt": "theirs\n"})
    repo.git("merge", "main", check=False)
    [file] = freeze_diff(repo.path)["files"]
    assert (file["old"], file["text"][:7]) == ("one\ntwo\n", "<<<<<<<")
    with pytest.raises(EmptyTargetError, match="has a merge conflict"):
        freeze_diff(repo.path, staged=True)


def test_a_folder_that_became_a_link_is_not_followed(repo, tmp_path):
    Repo(tmp_path / "outside").write({"b.txt": "private\n"})
    shutil.rmtree(repo.root / "app")
    (repo.root / "app").symlink_to(tmp_path / "outside")
    assert sides(freeze_diff(repo.path)) == [
        {"path": "app", "text": str(tmp_path / "outside"), "old": None},
        {"path": "app/b.txt", "text": None, "old": "bee\n"},
    ]


def test_text_is_read_whatever_its_bytes_and_the_rest_is_listed(repo):
    module = make_repo(repo.root / "module", {"m": "m"})
    repo.commit({".gitattributes": "*.enc filter=crypt\n"})
    module.commit({"m": "moved"})
    make_repo(repo.root / "nested", {"n": "n"})
    repo.git("config", "filter.crypt.clean", "cat")
    repo.write({"a.txt": "one\n2\n", "png": b"\0", "latin": b"\xe9", "huge": "x" * 5_000_000, "key.enc": "x"})
    (repo.root / "link").symlink_to("a.txt")
    os.mkfifo(repo.root / "pipe")
    frozen = freeze_diff(repo.path)
    assert paths(frozen) == ["a.txt", "latin", "link"]
    assert unreviewed(frozen) == ["huge", "key.enc", "module", "nested"]
    assert reasons(frozen) == {
        "module": "a submodule or nested repository",
        "nested": "a submodule or nested repository",
        "huge": "larger than 2,000,000 bytes",
        "key.enc": "needs a git filter, which rebut does not run",
        "png": "binary",
    }


def test_a_lock_file_or_many_files_never_push_source_out(repo):
    names = [f"src/{number:03}.py" for number in range(300)]
    repo.write({"package-lock.json": '"a": "b",\n' * 40_000, **dict.fromkeys(names, "x\n")})
    frozen = freeze_diff(repo.path)
    assert paths(frozen) == names
    assert frozen["left_out"] == [{"path": "package-lock.json", "why": "a lock file", "unreviewed": False}]


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("TARGET_FILES", "more than 2 files to read"),
        ("TARGET_BYTES", "larger than 2 bytes"),
        ("CHANGED_PATHS", "more than 2 paths"),
    ],
)
def test_past_a_limit_the_diff_is_refused_whole(repo, monkeypatch, limit, message):
    monkeypatch.setattr(limits, limit, 2)
    repo.write(dict.fromkeys("xyz", "x\n"))
    with pytest.raises(RefusalError, match=message):
        freeze_diff(repo.path)


def test_past_the_room_for_whole_files_the_lines_of_the_hunks_keep_their_places(repo, monkeypatch):
    repo.commit({"long": "1\n2\n3\n4\n5\n"})
    repo.write({"long": "1\n2\n3\n4\n5\n6\n"})
    monkeypatch.setattr(limits, "SIDES_CHARACTERS", 2)
    assert sides(freeze_diff(repo.path)) == [{"path": "long", "text": "\n\n3\n4\n5\n6\n", "old": "\n\n3\n4\n5\n"}]


def test_uncommitted_work_in_a_submodule_is_unreviewed(repo):
    module = make_repo(repo.root / "module", {"m": "m"})
    repo.commit()
    module.write({"m": "edited"})
    repo.write({"a.txt": "x\n"})
    assert unreviewed(freeze_diff(repo.path)) == ["module"]


def test_an_empty_diff_is_no_target(repo):
    repo.write({"a.txt": "one\ntwo\n"})
    with pytest.raises(EmptyTargetError, match="nothing has changed in the diff against main"):
        freeze_diff(repo.path)
    with pytest.raises(EmptyTargetError, match="nothing is staged"):
        freeze_diff(repo.path, staged=True)
    repo.write({"png": b"\0"})
    with pytest.raises(EmptyTargetError, match=r"is skipped:\n  png \(binary\)"):
        freeze_diff(repo.path)


@pytest.mark.parametrize("base", ["nope", "", "--all", "^main", "main..main", "HEAD:a.txt", "a\0", "HEAD@{99}", "@{u}"])
def test_an_unknown_base_is_refused(repo, base):
    with pytest.raises(RefusalError) as refusal:
        freeze_diff(repo.path, base)
    assert refusal.value.message == f"git knows no branch or commit {base!r}"


def test_a_shallow_clone_with_no_merge_base_says_how_to_deepen_it(repo, tmp_path):
    repo.git("checkout", "-b", "work")
    repo.commit({"a.txt": "x\n"})
    copy = clone(repo, tmp_path / "copy", "--depth=1", "--no-single-branch")
    with pytest.raises(RefusalError, match="git fetch --unshallow"):
        freeze_diff(copy.path, "origin/main")


def test_no_repository_and_no_git_are_told_apart(repo, tmp_path, monkeypatch):
    with pytest.raises(RefusalError, match="not a git repository"):
        freeze_diff(Repo(tmp_path / "plain").path)
    monkeypatch.setenv("PATH", str(tmp_path / "plain"))
    with pytest.raises(RefusalError, match="git is not installed"):
        freeze_diff(repo.path)


def test_a_dirty_checkout_keeps_every_byte_and_time(repo):
    repo.write({"a.txt": "stashed\n"})
    repo.git("stash")
    repo.write({"a.txt": "staged\n"})
    repo.git("add", ".")
    repo.write({"a.txt": "edited\n", "new": "x\n"})
    os.utime(repo.root / "app/b.txt", (1, 1))  # tempts git to refresh the index
    before = repo.fingerprint()
    assert git.state(repo.path)["dirty"]
    assert paths(freeze_diff(repo.path)) == ["a.txt", "new"]
    assert paths(freeze_diff(repo.path, staged=True)) == ["a.txt"]
    assert repo.fingerprint() == before
