import os

import pytest

from rebut_referee import limits
from rebut_referee.errors import RefusalError
from rebut_referee.project import files
from tests.support.repos import make_repo


@pytest.fixture
def repo(tmp_path):
    repo = make_repo(tmp_path / "repo", {"src/a.py": "a = 1\n", ".gitignore": ".env*\n", ".env": "KEY=1\n"})
    (tmp_path / "outside.txt").write_text("private")
    for name, target in {"in": "src/a.py", "out": "../outside.txt", "env": ".env", "loop": "loop"}.items():
        (repo.root / name).symlink_to(target)
    return repo


def test_inside_resolves_links_and_dots(repo):
    for path in ["src/a.py", "./src/../src/a.py", "in", f"{repo.path}/src/a.py"]:
        assert files.inside(repo.path, path) == "src/a.py"
    assert files.inside(repo.path, "..new/file") == "..new/file"


@pytest.mark.parametrize("path", ["..", "../repo-two/a", "out", "loop/../out", "a\0b"])
def test_inside_is_none_for_what_leads_outside(repo, path):
    assert files.inside(repo.path, path) is None


def test_configuration_and_instructions_are_protected():
    protected = [".claude/settings.json", "a/.GIT/config", ".rebut", "docs/claude.MD", "CLAUDE.local.md"]
    others = [".github/a.yml", ".gitignore", "not-CLAUDE.md"]
    assert [path for path in protected + others if files.is_protected(path)] == protected


def test_text_keeps_its_byte_order_mark_and_line_ends(tmp_path):
    (tmp_path / "a").write_bytes("\ufeffé\r\nb\rc".encode())
    assert files.read_text(str(tmp_path / "a")) == "\ufeffé\r\nb\rc"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda file: None, "does not exist"),
        (os.mkdir, "is a folder"),
        (os.mkfifo, "is not a regular file"),
        (lambda file: file.write_bytes(b"a\ncaf\xe9"), "is not UTF-8 at line 2"),
        (lambda file: file.write_text("plan", "utf-16"), "is binary or UTF-16, not UTF-8 text"),
        (lambda file: file.write_bytes(b"a" * (limits.FILE_BYTES + 1)), "is larger than 2,000,000 bytes"),
    ],
)
def test_what_is_not_text_is_refused_with_its_cause(tmp_path, make, cause):
    make(tmp_path / "a")
    with pytest.raises(RefusalError) as refusal:
        files.read_text(str(tmp_path / "a"))
    assert refusal.value.message == f"{tmp_path}/a {cause}"
    assert refusal.value.hint


def test_a_cited_file_comes_with_its_real_path(repo):
    assert files.read_cited(repo.path, "in") == ("src/a.py", "a = 1\n")


@pytest.mark.parametrize(
    "path", ["gone", ".env", ".env.gone", "env", "out", "../outside.txt", "../gone", ".git/HEAD", "\0", "x" * 5000]
)
def test_a_refused_citation_does_not_tell_whether_the_file_exists(repo, path):
    with pytest.raises(RefusalError) as refusal:
        files.read_cited(repo.path, path)
    assert refusal.value.message == f"{path!r} is missing, outside the project, or ignored by git"
