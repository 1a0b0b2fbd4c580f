"""Pull requests, with what `gh` would print given here. The hosts' tests run the real one."""

import json

import pytest

from tests.support.repos import make_repo
from tests.support.targets import clone, frozen


@pytest.fixture
def server(tmp_path):
    """Pull request 4 is stacked on `release`, which is ahead of `main`."""
    server = make_repo(tmp_path / "acme/shop", {"a.py": "a\n"})
    server.git("switch", "--create", "release")
    server.commit({"release.py": "r\n"})
    server.git("switch", "--detach")
    server.git("update-ref", "refs/pull/4/head", server.commit({"mine.py": "m\n"}))
    server.git("switch", "main")
    return server


def pulled(server, repo, merge=None):
    facts = {"number": 4, "url": "https://github.localhost/acme/shop/pull/4", "baseRefName": "release"}
    facts |= {"headRefName": "mine", "headRefOid": server.git("rev-parse", "refs/pull/4/head"), "mergeCommit": merge}
    return frozen(repo, "--pr 4", call=lambda words: json.dumps(facts) if words[0] == "gh" else repo.git(*words[1:]))


def test_in_a_fork_it_comes_from_upstream_and_moves_no_reference(server, tmp_path):
    fork = clone(clone(server, tmp_path / "me/shop"), tmp_path / "checkout")
    fork.git("remote", "add", "upstream", server.path)
    references = fork.git("for-each-ref")
    assert pulled(server, fork)["paths"] == ["mine.py"]
    assert fork.git("for-each-ref") == references


def test_one_that_was_merged_is_still_its_own_change(server, tmp_path):
    repo = clone(server, tmp_path / "checkout")
    server.git("switch", "release")
    server.git("merge", "--no-ff", "--no-edit", "refs/pull/4/head")
    assert pulled(server, repo, {"oid": server.git("rev-parse", "HEAD")})["paths"] == ["mine.py"]
