"""The other tests rely on the loopback GitHub to notice a request that GitHub would not take."""

import json
import subprocess

import pytest

from tests.support.github import github
from tests.support.github_api import needs_github

pytestmark = needs_github


def test_the_real_gh_reads_a_pull_request_and_faulty_requests_are_noticed(repo, tmp_path, home):
    repo.git("switch", "--quiet", "--create", "work")
    head = repo.commit({"new.py": "x = 1\n"})
    comment = {"path": "new.py", "body": "Hm.", "line": 1, "side": "RIGHT"}
    faulty = {
        "'lines' was unexpected": comment | {"lines": 2},
        "is not of type 'integer'": comment | {"line": "1"},
        "not a place in the diff": comment | {"side": "LEFT"},
    }
    with github(tmp_path / "hub") as hub:
        hub.open_pull(repo, "work")

        def gh(*arguments, body=None):
            env = {"HOME": str(home), "PATH": hub.path(), **hub.env}
            return subprocess.check_output(["gh", *arguments], input=json.dumps(body), env=env, cwd=home, text=True)

        assert json.loads(gh("pr", "view", "1", "--json", "headRefOid")) == {"headRefOid": head}
        for words, each in faulty.items():
            review = {"commit_id": head, "event": "COMMENT", "body": "Hm.", "comments": [each]}
            with pytest.raises(subprocess.CalledProcessError):
                gh("api", "repos/{owner}/{repo}/pulls/1/reviews", "--input=-", body=review)
            assert words in hub.faults.pop()
        with pytest.raises(subprocess.CalledProcessError):
            gh("api", "graphql", "--input=-", body={"query": "{ viewer { nickname } }"})
        assert "Cannot query field 'nickname'" in hub.faults.pop()
