"""Secrets and denied files are named, and never frozen or copied."""

import json

import pytest

from rebut_referee.errors import RefusalError
from rebut_referee.project import tree
from rebut_referee.project.copies import make_copy
from rebut_referee.project.withheld import DENIED, SECRET, why_withheld
from tests.support.repos import Repo, make_repo
from tests.support.targets import frozen, reasons, unreviewed

MARK = "hunter2-hunter2"
KEY = f"-----BEGIN OPENSSH PRIVATE KEY-----\n{MARK}\n"


def denying(*rules):
    return json.dumps({"permissions": {"deny": list(rules)}})


@pytest.fixture
def repo(tmp_path):
    repo = make_repo(tmp_path / "repo", {"a.py": "a\n", ".gitignore": "local/\n"})
    repo.git("switch", "--create", "work")
    repo.write({"a.py": "changed\n"})
    return repo


@pytest.mark.parametrize("line", ["--diff", ".", "a.py .env id_ed25519 deploy .env.example"])
def test_untracked_secrets_are_skipped_by_name_or_first_line(repo, line):
    repo.write({".env": f"KEY={MARK}\n", "id_ed25519": MARK, "deploy": KEY, ".env.example": "KEY=\n"})
    target = frozen(repo, line)
    assert reasons(target) == dict.fromkeys([".env", "id_ed25519", "deploy"], SECRET)
    assert ".env.example" in target["paths"]
    assert (unreviewed(target), MARK in json.dumps(target)) == ([], False)


def test_a_question_that_mentions_a_secret_does_not_take_it(repo):
    repo.write({".env": f"KEY={MARK}\n"})
    assert MARK not in json.dumps(frozen(repo, "should we move from .env to a vault?"))


def test_only_the_user_can_make_a_secret_the_target(repo):
    repo.write({".env": f"KEY={MARK}\n", "other.env": MARK})
    target = frozen(repo, ".env")
    assert MARK in target["text"]
    assert [why_withheld(repo.path, target, path) for path in (".env", "other.env")] == ["", SECRET]
    with pytest.raises(RefusalError, match="withheld as a secret"):
        frozen(repo, ".env", typed=False)


def test_a_link_does_not_make_a_secret_the_target(repo):
    repo.write({".env": f"KEY={MARK}\n"})
    (repo.root / "plan.md").symlink_to(".env")
    with pytest.raises(RefusalError, match="is a link to a file that is withheld"):
        frozen(repo, "plan.md")


def test_a_tracked_secret_is_unreviewed_unless_it_is_deleted_or_ignored(tmp_path):
    lines = f"KEY={MARK}\n"
    repo = make_repo(
        tmp_path / "repo", {"gone.env": "X=1\n", "moved.env": lines, ".rebut/config.json": '{"ignore": ["tests/"]}'}
    )
    repo.git("mv", "moved.env", "settings.txt")
    repo.write({"a.py": "a\n", "gone.env": None, "new.env": f"OTHER={MARK}", "tests/key": KEY})
    repo.git("add", "--all")
    target = frozen(repo)
    assert unreviewed(target) == ["moved.env", "new.env", "settings.txt"]
    assert (reasons(target)["tests/key"], MARK in json.dumps(target)) == (SECRET, False)


@pytest.mark.parametrize(
    ("settings", "rule"),
    [
        (".claude/settings.json", "Read(./vault/**)"),
        (".claude/settings.json", "Read(/vault/)"),
        (".claude/settings.local.json", "Read(*.VAULT)"),
        ("HOME/.claude/settings.json", "Read(/ROOT/vault/*)"),
        ("HOME/.claude/settings.json", "Read(**/vault/**)"),
    ],
)
def test_what_a_deny_rule_forbids_is_withheld(repo, home, settings, rule):
    repo.write({settings.replace("HOME", str(home)): denying(rule.replace("ROOT", repo.path), "Bash(rm:*)")})
    repo.write({"vault/db.vault": MARK})
    target = frozen(repo)
    assert (reasons(target), MARK in json.dumps(target)) == ({"vault/db.vault": DENIED}, False)


def test_deny_rules_hold_without_git(tmp_path, monkeypatch):
    plain = Repo(tmp_path / "plain")
    plain.write({".claude/settings.json": denying("Read(vault/**)"), "docs/a.md": "a\n", "docs/vault/x.md": MARK})
    monkeypatch.setenv("PATH", plain.path)
    assert reasons(frozen(plain, "docs")) == {"docs/vault/x.md": DENIED}


def test_a_copy_is_no_way_round_an_ask_rule(repo, tmp_path):
    repo.commit(
        {"private.txt": "x\n", ".claude/settings.json": json.dumps({"permissions": {"ask": ["Read(private.*)"]}})}
    )
    copy = Repo(make_copy(repo.path, frozen(repo, "work"), str(tmp_path / "copy"))).root
    assert ((copy / "a.py").exists(), (copy / "private.txt").exists()) == (True, False)


def test_a_worktree_obeys_the_main_checkouts_deny_rules(repo, tmp_path):
    repo.write({".claude/settings.local.json": denying("Read(/one.txt)", f"Read(/{repo.path}/two.txt)")})
    repo.git("worktree", "add", "-b", "other", str(tmp_path / "linked"))
    linked = Repo(tmp_path / "linked")
    linked.write({"one.txt": MARK, "two.txt": MARK, "b.py": "b\n"})
    assert reasons(frozen(linked)) == {"one.txt": DENIED, "two.txt": DENIED}


def test_a_secret_is_taken_out_of_a_piped_diff(repo):
    repo.write({".env": f"KEY={MARK}\n", "z.key": MARK, "deploy": KEY})
    repo.git("add", "--all")
    target = frozen(repo, "", stdin=repo.git("diff", "--cached") + "\n")
    assert (unreviewed(target), MARK in json.dumps(target)) == ([".env", "deploy", "z.key"], False)
    assert [patch["path"] for patch in target["patches"]] == ["a.py"]


def test_a_building_seats_diff_names_a_secret_and_holds_none(repo, tmp_path):
    scratch = tmp_path / "scratch"
    repo.write({".env": f"KEY={MARK}\n", "deploy": KEY, ".claude/settings.json": denying("Read(vault)")})
    before = tree.snapshot(repo.path, str(scratch), [])
    repo.write({".env": f"KEY={MARK}\nMORE=1\n", "deploy": None, "vault": "private\n"})
    seen = tree.compare(repo.path, str(scratch), before, tree.snapshot(repo.path, str(scratch), []))
    assert seen["changed"] == [".env", "deploy", "vault"]
    assert (MARK in seen["diff"], "private" in seen["diff"]) == (False, False)
    assert not any(MARK.encode() in file.read_bytes() for file in scratch.iterdir())


def test_secrets_outside_the_target_are_known_even_where_git_ignores_them(repo):
    repo.write({"local/deploy": KEY, "app/.env.local": MARK})
    assert frozen(repo, "a.py")["secrets"] == ["app/.env.local", "local/deploy"]


@pytest.mark.parametrize("line", ["work", "--diff"])
def test_a_copy_holds_no_withheld_file_and_no_link(repo, tmp_path, line):
    (repo.root / "link").symlink_to("/etc/passwd")
    repo.commit({".env": MARK, "deploy": KEY, "vault/x": MARK, ".claude/settings.json": denying("Read(vault/**)")})
    copy = Repo(make_copy(repo.path, frozen(repo, line), str(tmp_path / "copy")))
    held = {str(path.relative_to(copy.root)) for path in copy.root.rglob("*") if path.is_file()}
    assert held == {".claude/settings.json", ".gitignore", "a.py", "link"}
    assert (copy.root / "link").read_text() == "/etc/passwd"
