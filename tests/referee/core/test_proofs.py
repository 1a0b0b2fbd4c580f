"""Real test runners, beside the Python ones of tests/protocols/test_fix.py."""

import shutil
import subprocess

import pytest

from rebut_referee.core.checks import check_result
from rebut_referee.core.proofs import weakens, why_not_proved, why_not_shown

HEADER = "const { test } = require('node:test');\nconst assert = require('node:assert');\n"
OLD = HEADER + "test('nothing is free', () => assert.ok(true));\n"
PASSED = check_result("test", "1 passed", 0, finished=True)


def node(folder, text):
    (folder / "shop.test.js").write_text(text)
    done = subprocess.run(["node", "--test"], cwd=folder, capture_output=True, text=True, check=False)
    return check_result("node --test", done.stdout + done.stderr, done.returncode, finished=True)


@pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
def test_nodes_runner_shows_a_failed_assertion_and_no_other_failure(tmp_path):
    before, whys = node(tmp_path, OLD), []
    for body in ("assert.equal(110, 90)", "discounted(100)", "require('./nowhere')", "null.price"):
        new = f"{OLD}test('a discount lowers the price', () => {body});\n"
        failing = node(tmp_path, new)
        quote = "110 == 90" if "110" in body else "a discount lowers the price"
        whys.append(why_not_shown({"shop.test.js": {"before": OLD, "after": new}}, before, failing, quote))
    assert [bool(why) for why in whys] == [False, True, True, True]


@pytest.mark.parametrize(
    ("path", "bears"),
    [
        *((path, True) for path in ("tests/data.json", "a/b_test.go", "a.spec.ts", "src/ShopTest.java", "run.sh")),
        *((path, True) for path in ("package.json", "web/jest.config.js", "Makefile", "conftest.py")),
        *((path, False) for path in ("src/shop.py", "src/contest.py", "src/Latest.java", "inspect/a.py")),
    ],
)
def test_a_fix_to_the_tests_or_their_set_up_proves_nothing(path, bears):
    assert bool(why_not_proved([path], "sh ./run.sh", PASSED, PASSED, PASSED)) is bears


def test_a_later_test_may_join_an_earlier_ones_file_and_not_change_it():
    test = "from shop import a\n\ndef test_a():\n    assert a() == 1\n"
    joined = test.replace("import a", "import a, b") + "\ndef test_b():\n    assert b()\n"
    later = (joined, joined.replace("== 1", ""))
    assert [weakens({"before": None, "after": test}, text) for text in later] == [False, True]
