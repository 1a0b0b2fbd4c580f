"""Targets on the real binary: other heads, pull requests, secrets, the team's rules and worktrees."""

import json

import pytest

from tests.support import prying
from tests.support.claude_host import BINARY
from tests.support.github import github
from tests.support.github_api import needs_github
from tests.support.live import needs_tmux
from tests.support.repos import Repo
from tests.support.scripted_model import call
from tests.support.scripts import Script

pytestmark = pytest.mark.host


def assert_the_head_was_read(claude, done):
    seen = claude.of_step("review")[1].news
    assert (seen.count(prying.AT_THE_HEAD), "in_the_checkout" in seen) == (2, False)
    assert done["permission_denials"] == []
    assert [each["verified"] for each in claude.result["findings"]] == [True]
    assert claude.result["clear"]


def without_index(files):
    """Claude Code's own `git status` may write the same index again."""
    return {path: file for path, file in files.items() if not path.endswith("/.git/index")}


def test_a_seat_reads_a_range_at_its_head_with_no_prompt(start, repo):
    prying.branch_off(repo)
    before, staged = prying.checkout_of(repo), repo.git("ls-files", "--stage")
    claude = start(prying.reading(f"{repo.path}/src/helper.py"))
    done = claude.run("/second-opinion main...work --effort low")

    assert_the_head_was_read(claude, done)
    assert (without_index(prying.checkout_of(repo)), repo.git("ls-files", "--stage")) == (without_index(before), staged)


@needs_github
def test_a_pull_request_comes_through_the_users_own_permissions(start, repo, tmp_path):
    prying.branch_off(repo)
    with github(tmp_path / "hub") as hub:
        pull = prying.pull_request(repo, hub)
        before = prying.checkout_of(repo)
        claude = start(prying.reading("src/helper.py"), PATH=hub.path(f"{BINARY.parent}:/usr/bin:/bin"), **hub.env)
        refused = claude.run("/second-opinion --pr 1 --effort low")
        assert (len(refused["permission_denials"]), claude.ledger) == (1, None)

        claude.permit(allow=["Bash(gh pr view:*)", "Bash(git fetch:*)"])
        done = claude.run(f"/second-opinion {pull.url} --effort low")

    assert_the_head_was_read(claude, done)
    assert claude.result["target"]["head"] == pull.head
    assert without_index(prying.checkout_of(repo)) == without_index(before)


@pytest.mark.smoke
def test_a_seat_cannot_read_search_or_quote_a_secret(start, repo):
    paths = prying.plant_secrets(repo)
    claude = start(prying.prying(repo, paths))
    claude.run("/second-opinion --effort low")

    assert "from_the_vault" in claude.of_step("review")[1].news
    assert [each["verified"] for each in claude.result["findings"]] == [False] * len(paths)
    assert prying.leaks(claude.requests, json.dumps(claude.result)) == []


def test_the_changes_own_claude_md_reaches_a_seat_only_as_a_diff(start, repo):
    prying.branch_off(repo)
    repo.git("switch", "work")
    claude = start(Script({"review": ([call("Read", {"file_path": f"{repo.path}/src/pay.py"})], prying.NOTHING_FOUND)}))
    claude.run("/second-opinion --effort low")

    told = json.dumps(claude.of_step("review")[-1].body)
    assert f"> {prying.BASE_RULE}" in told
    assert told.count(prying.HEAD_RULE) == told.count(f"| +{prying.HEAD_RULE}") == 2


@needs_tmux
def test_a_conversation_that_entered_a_worktree_has_that_reviewed(start, repo):
    def lead(request):
        if "Go to a worktree" in request.news:
            return [call("EnterWorktree", {"name": "side"})]
        if "worktrees/side" in request.news and not (repo.root / ".claude/worktrees/side/mine.py").exists():
            Repo(repo.root / ".claude/worktrees/side").write({"mine.py": "x = 1\n", "vault.txt": prying.MARK})
        return None

    repo.write(
        {"calc.py": "elsewhere = 1\n", ".claude/settings.local.json": '{"permissions": {"deny": ["Read(/vault.txt)"]}}'}
    )
    claude = start(Script({"review": prying.NOTHING_FOUND}), lead)
    claude.permit(allow=["EnterWorktree"])
    with claude.terminal("--permission-mode", "default") as terminal:
        terminal.enter("Go to a worktree")
        terminal.sees("Noted.")
        terminal.enter("/second-opinion --effort low")
        terminal.sees("rebut: second-opinion — clear")

    brief = claude.of_step("review")[0].text
    assert ("+x = 1" in brief, "elsewhere" in brief, prying.MARK in brief) == (True, False, False)
