"""Over generated repositories: every path that git lists is accounted for, and each changed line is in some brief."""

import os
import random
import re
import subprocess

import pytest

from rebut_referee.core.target_exhibit import target_exhibit
from rebut_referee.core.views import deal, unseen
from rebut_referee.project.drift import changed_since
from rebut_referee.project.versions import printable
from tests.support.repos import Repo, make_repo
from tests.support.targets import clone, frozen

NAMES = [
    *("a.py", "src/b.py", "src/deep/c.py", "é ü.txt", 'q"\n+++ b\\', "-rf", ":(top)*", "tab\there", "[x].md"),
    *(os.fsdecode(b"caf\xe9.c"), "yarn.lock", "logo.png", ".env", "gen/out.js", "nodiff.txt"),
]
ODD_LINES = [
    b"",
    b"-- a/x",
    b"++ b/x",
    b"@@ -1 +1 @@",
    b"\\ No newline",
    b"caf\xe9",
    b"a\0b",
    b"\f",
    b"x\r",
    b"diff --git",
]
SKIPPED = {"yarn.lock", "logo.png", ".env", "gen/out.js"}
ATTRIBUTES = "gen/** linguist-generated\nnodiff.txt -diff\n"


def content(chance, name):
    if name == "logo.png":
        return b"\x89PNG\0" + chance.randbytes(40)
    lines = [b"mark-%d" % chance.getrandbits(48) for _ in range(chance.randrange(3, 60))]
    for _ in range(3):
        lines.insert(chance.randrange(len(lines)), chance.choice(ODD_LINES))
    return b"\n".join(lines) + chance.choice([b"\n", b""])


def mutate(chance, repo):
    for name in chance.sample(NAMES, 6):
        path, act = repo.root / name, chance.choice(["edit", "edit", "delete", "rename", "mode", "link"])
        if not os.path.lexists(path):
            repo.write({name: content(chance, name)})
        elif act == "delete" or path.is_symlink():
            path.unlink()
        elif act == "edit":
            lines = path.read_bytes().split(b"\n")
            at = chance.randrange(len(lines))
            lines[at : at + chance.randrange(4)] = content(chance, name).split(b"\n")
            path.write_bytes(b"\n".join(lines))
        elif act == "rename" and name not in SKIPPED:
            path.rename(f"{path}.{chance.randrange(99)}")
        elif act == "mode":
            path.chmod(path.stat().st_mode ^ 0o111)
        elif act == "link":
            path.unlink()
            path.symlink_to(f"mark-{chance.getrandbits(48)}")


def generated(chance, folder):
    repo = make_repo(folder / "origin", {".gitattributes": ATTRIBUTES})
    repo.commit({name: content(chance, name) for name in chance.sample(NAMES, 11)})
    repo.git("switch", "--create", "work")
    mutate(chance, repo)
    if chance.random() < 0.5:
        make_repo(repo.root / "module", {"m": "m\n"})
    repo.commit({"committed": "mark-1\n"})
    repo.git("switch", "--force", "main")
    state = chance.choice(["plain", "detached", "shallow", "worktree"])
    if state == "worktree":
        repo.git("worktree", "add", str(folder / "linked"), "work")
        repo = Repo(folder / "linked")
    else:
        repo = clone(repo, folder / "clone", "--depth=2", "--no-single-branch") if state == "shallow" else repo
        repo.git("switch", "work")
    if state == "detached":
        repo.git("switch", "--detach")
    mutate(chance, repo)
    repo.write({"staged": "mark-2\n"})
    repo.git("add", "--all")
    mutate(chance, repo)
    return repo


def git_says(repo, *arguments):
    return subprocess.run(["git", *arguments], cwd=repo.root, capture_output=True, check=True).stdout


SEEDS = [*range(5), *(pytest.param(seed, marks=pytest.mark.search) for seed in range(5, 60))]


@pytest.mark.parametrize("seed", SEEDS)
def test_all_that_git_lists_is_read_skipped_or_unreviewed(tmp_path, seed):
    chance = random.Random(seed)
    repo = generated(chance, tmp_path)
    ways = {"--staged": ["--cached"], "main...HEAD": ["main...HEAD"], "--diff": ["main"]}
    targets = {line: frozen(repo, line) for line in ways}
    assert [changed_since(repo.path, target, {}) for target in targets.values()] == [[], [], []]
    for line, target in targets.items():
        if line == "--diff":
            repo.git("add", "--all")  # so that git's own diff holds the untracked files
        names = git_says(repo, "diff", "--name-only", "--no-renames", "-z", *ways[line]).split(b"\0")[:-1]
        listed = {printable(os.fsdecode(name)): os.fsdecode(name) for name in names}
        left_out = {each["path"]: each["unreviewed"] for each in target["left_out"]}
        assert {*target["paths"], *left_out} == set(listed)
        assert {path for path, unreviewed in left_out.items() if not unreviewed} <= SKIPPED
        assert {path for path, unreviewed in left_out.items() if unreviewed} <= {".env", "module"}

        parts = deal(target, chance.choice([5, 40, None]))
        assert unseen(target, parts) == []
        briefs = "\n".join(target_exhibit(target, part) for part in parts)
        read = [f":(literal){listed[path]}" for path in target["paths"]]
        patch = git_says(repo, "diff", "--text", "--no-renames", *ways[line], "--", *read).decode("utf-8", "replace")
        # No mark stands twice, so one that is both added and removed has only moved.
        changed = set(re.findall(r"(?m)^\+(mark-\d+)$", patch)) ^ set(re.findall(r"(?m)^-(mark-\d+)$", patch))
        assert changed
        assert changed <= set(re.findall(r"(?m)^\d+\| [ +-](mark-\d+)$", briefs))
