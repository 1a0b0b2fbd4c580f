"""Review, fix and proof on the real binary, in a project with real tests."""

import pytest

from tests.support.fixes import FAILURE, MENDED, fix_script, make_shop

pytestmark = pytest.mark.host


@pytest.fixture
def repo(tmp_path):
    return make_shop(tmp_path / "shop")


@pytest.mark.smoke
def test_a_review_goes_on_to_a_fix_that_real_exit_statuses_prove(start, project):
    claude = start(fix_script())
    claude.permit(allow=["Bash(python3:*)"])

    done = claude.run('/second-opinion --diff --effort low --fix --check "python3 -m unittest"')

    [finding] = claude.result["findings"]
    assert (finding["disposition"], finding["proof"], claude.result["clear"]) == ("fixed", "proved", True)
    failing, passing = finding["trial"]["failing"], finding["trial"]["passing"]
    assert (failing["status"], passing["status"]) == (1, 0)
    assert FAILURE in failing["output"]
    assert passing["output"].endswith("OK")
    assert ((project / "shop.py").read_text(), done["permission_denials"]) == (MENDED, [])
    assert {tool for request in claude.of_step("mend") for tool in request.tools} <= {"Read", "Grep", "Glob"}
