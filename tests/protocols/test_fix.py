import json
import sys

import pytest

from rebut.reports.formats import render
from tests.support.conversation import DIES, Conversation
from tests.support.fixes import (
    CHECK,
    CODE,
    FAILURE,
    FINDING,
    MEND,
    MENDED,
    NEW_TEST,
    TEST_PATH,
    TESTS,
    fix_script,
    make_shop,
    new_file,
    patching,
)
from tests.support.own_specs import faults_in, spec, write
from tests.support.protocols import calls, play, read, turns
from tests.support.scripts import PATCH, PLAN_PATH, for_each, quote

FIX = f'/rebut fix --check "{CHECK}"'
PYTEST = f"{sys.executable} -m pytest -q -p no:cacheprovider"
SKIP = "    @unittest.skip('later')\n    def test_a_discount"


@pytest.fixture
def shop(tmp_path):
    return make_shop(tmp_path / "shop")


def fixing(shop, line=FIX, findings=(), review="/second-opinion --diff", **replies):
    talk = Conversation(shop.root, fix_script(*findings, **replies))
    talk.run(review)
    talk.run(line)
    return talk


def fate(talk, name="F1"):
    [finding] = [each for each in talk.result["findings"] if each["id"] == name]
    return finding["disposition"] if not finding["open"] else "open", finding["proof"]


def why(talk):
    return talk.result["findings"][0]["trial"]["why"]


def assert_untouched(shop):
    assert (shop.git("status", "--short"), read(shop.root, "shop.py")) == (" M shop.py", CODE)


def test_a_finding_is_proved_by_a_failing_test_and_its_fix_by_a_passing_one(shop):
    head = shop.git("rev-parse", "HEAD")
    talk = fixing(shop)
    result = talk.result
    assert (fate(talk), result["clear"]) == (("fixed", "proved"), True)
    assert calls(talk) == ["test/fixer", "witness/witness", "mend/fixer+", "review/reviewer", "recheck/rechecker"]
    trial = result["findings"][0]["trial"]
    assert (trial["failing"]["status"], trial["passing"]["status"], trial["tests"]) == (1, 0, [TEST_PATH])
    for form in ("text", "markdown", "html", "json"):
        assert all(words in render(result, form) for words in (FAILURE, "FAILED (failures=1)", "Ran 2 tests", "proved"))
    assert FAILURE in talk.heard[-1]
    assert (read(shop.root, "shop.py"), read(shop.root, TEST_PATH)) == (MENDED, NEW_TEST)
    assert (shop.git("rev-parse", "HEAD"), shop.git("diff", "--staged")) == (head, "")


def test_undo_takes_the_whole_fix_back_and_the_finding_is_open_again(shop):
    talk = fixing(shop, "/rebut fix", mend=patching(MEND, new_file("docs/notes/why.md", "A sign.\n")))
    assert (fate(talk), calls(talk)[0]) == (("fixed", "none"), "mend/fixer")
    talk.type("/rebut undo")
    assert_untouched(shop)
    assert not (shop.root / "docs").exists()
    assert (fate(talk), talk.result["clear"]) == (("open", "none"), False)
    assert talk.run("/rebut recheck")["findings"][0]["open"]


def test_undo_leaves_alone_what_the_user_has_written_since(shop):
    talk = fixing(shop)
    shop.write({"shop.py": MENDED + "# Mine.\n"})
    assert "shop.py has changed meanwhile" in talk.type("/rebut undo").reason
    assert (read(shop.root, "shop.py"), read(shop.root, TEST_PATH)) == (MENDED + "# Mine.\n", NEW_TEST)


def test_only_the_recheck_can_call_it_fixed(shop):
    talk = fixing(shop, recheck=for_each("rulings", ruling="open", reason="It is wrong above 100 percent."))
    assert (fate(talk), talk.result["clear"]) == (("open", "proved"), False)


def test_a_test_that_passes_at_once_is_taken_out_and_the_finding_stays_open(shop):
    talk = fixing(shop, test=patching(new_file(TEST_PATH, NEW_TEST.replace("90", "110"))))
    assert (fate(talk), calls(talk)) == (("open", "not-reproduced"), ["test/fixer"])
    assert_untouched(shop)


def test_a_check_that_was_failing_before_proves_nothing_and_costs_nothing(shop):
    shop.write({"test_shop.py": TESTS.replace("3)", "4)")})
    talk = fixing(shop)
    assert (fate(talk), calls(talk), talk.result["status"]) == (("open", "none"), [], "incomplete")
    assert "before any change, the check failed with exit status 1" in talk.result["headline"]


@pytest.mark.parametrize(
    ("test", "quoted", "reason"),
    [
        (NEW_TEST.replace("import discounted", "import reduced"), "FAILED (errors=1)", "did not load"),
        (NEW_TEST.replace("def test", "deff test"), "FAILED (errors=1)", "did not load"),
        (NEW_TEST.replace("(100, 10)", "(100)"), "self.assertEqual(discounted(100), 90)", "no assertion did"),
        (NEW_TEST, "AssertionError: 111 != 90", "is not in the check's output"),
        (NEW_TEST, None, "not by an assertion that shows this finding"),
    ],
)
def test_a_failure_that_is_not_the_tests_own_assertion_proves_nothing(shop, test, quoted, reason):
    witness = {"shows": bool(quoted), "quote": quoted}
    talk = fixing(shop, test=patching(new_file(TEST_PATH, test)), witness=witness)
    assert fate(talk) == ("fixed", "none")
    assert reason in why(talk)
    assert not (shop.root / TEST_PATH).exists()


def test_breaking_an_older_test_is_not_a_test_of_ones_own(shop):
    shop.commit({"limits.py": "SUM = 3\n", "test_shop.py": "from limits import SUM\n" + TESTS.replace("3)", "SUM)")})
    test = patching({"path": "limits.py", "old": "3", "new": "4"})
    witness = {"shows": True, "quote": "AssertionError: 3 != 4"}
    talk = fixing(shop, review="/second-opinion shop.py", test=test, witness=witness)
    assert (fate(talk)[1], why(talk)) == ("none", "the failure is not the new test's own")


@pytest.mark.parametrize(
    ("old", "new"),
    [("90", "110"), ("    def test_a_discount", SKIP), (NEW_TEST, "")],
    ids=["bent", "skipped", "deleted"],
)
def test_a_fix_that_touches_its_test_is_not_written(shop, old, new):
    talk = fixing(shop, mend=patching(MEND, {"path": TEST_PATH, "old": old, "new": new}))
    assert fate(talk) == ("open", "none")
    assert "holds the test of F1, which must stay untouched" in turns(talk, "mend")[1]
    assert_untouched(shop)


@pytest.mark.parametrize(
    ("check", "patch", "reason"),
    [
        (PYTEST, new_file("conftest.py", f"collect_ignore = ['{TEST_PATH}']\n"), "the fix changed conftest.py"),
        (
            CHECK,
            {**MEND, "old": "return price +", "new": "raise __import__('unittest').SkipTest; return price +"},
            "fewer tests ran",
        ),
    ],
    ids=["by the set-up", "by the code"],
)
def test_a_fix_that_keeps_the_test_from_running_proves_nothing(shop, check, patch, reason):
    talk = fixing(shop, f'/rebut fix --check "{check}"', mend=patching(patch))
    assert fate(talk) == ("open", "none")
    assert reason in why(talk)


def test_a_seat_that_only_says_it_passed_is_taken_out_with_its_test_after_three_rounds(shop):
    notes = [{"path": "shop.py", "old": "def total", "new": f"# Try {number}.\ndef total"} for number in range(3)]
    talk = fixing(shop, mend=tuple({"patches": [note], "summary": "All tests pass. exit:0"} for note in notes))
    assert (fate(talk), len(turns(talk, "mend")), talk.result["edits"]) == (("open", "none"), 3, [])
    assert why(talk) == "no fix passed the check, so its test was taken out too"
    assert_untouched(shop)


def test_a_second_round_patches_on_top_of_the_first(shop):
    first, second = {**MEND, "new": "price * price"}, {**MEND, "old": "price * price"}
    talk = fixing(shop, mend=(patching(first), patching(second)))
    assert (fate(talk), read(shop.root, "shop.py")) == (("fixed", "proved"), MENDED)
    assert "1000.0 != 90" in talk.briefs_for("mend")[1]


def test_each_finding_has_its_own_trial_and_one_that_fails_spoils_no_other(shop):
    other = {**FINDING, "title": "Nothing costs None", "evidence": quote("return sum(prices)", 2, "shop.py")}
    method = "    def test_nothing_costs_none(self):\n        self.assertIsNone(total([]))\n\n    def test_prices"
    replies = {
        "test": (
            patching(new_file(TEST_PATH, NEW_TEST)),
            patching({"path": "test_shop.py", "old": "    def test_prices", "new": method}),
        ),
        "witness": ({"shows": True, "quote": FAILURE}, {"shows": True, "quote": "AssertionError: 0 is not None"}),
        "mend": (patching(MEND), patching()),
        "recheck": lambda turn: {
            "rulings": [
                fix_script().reply("recheck", "", turn.text)["rulings"][0],
                {"id": "F2", "ruling": "open", "reason": "As it was."},
            ]
        },
    }
    talk = fixing(shop, findings=[FINDING, other], **replies)
    assert (fate(talk), fate(talk, "F2")) == (("fixed", "proved"), ("open", "none"))
    assert (read(shop.root, "test_shop.py"), read(shop.root, "shop.py")) == (TESTS, MENDED)


@pytest.mark.parametrize(
    ("path", "fault"),
    [
        ("../outside.py", "outside the project"),
        (".claude/settings.json", "never edits"),
        (".github/workflows/ci.yml", "hidden"),
        ("__pycache__/x.py", "git ignores it"),
        ("prod.env", "withheld as a secret"),
        ("migrations/2.sql", "deny rule"),
        ("link/x.py", "a link"),
        ("shop.py", "exists"),
    ],
)
def test_a_patch_that_may_not_land_is_sent_back(shop, tmp_path, path, fault):
    (shop.root / "link").symlink_to(tmp_path)
    shop.write({".claude/settings.local.json": json.dumps({"permissions": {"deny": ["Edit(/migrations/**)"]}})})
    mend = (patching(new_file(path, "x = 1\n")), patching(MEND))
    talk = fixing(shop, "/rebut fix F1", review="/second-opinion shop.py", mend=mend)
    assert fault in turns(talk, "mend")[1].partition("was not accepted")[2]
    assert [edit["path"] for edit in talk.result["edits"]] == ["shop.py"]


def test_a_fix_beside_the_reviewed_file_counts_and_lasts(shop):
    ruling = for_each("rulings", ruling="fixed", reason="Callers negate it.", evidence=quote("SIGN = -1", 1, "sign.py"))
    mend = patching(new_file("sign.py", "SIGN = -1\n"))
    talk = fixing(shop, "/rebut fix", review="/second-opinion shop.py", mend=mend, recheck=ruling)
    assert (fate(talk)[0], talk.run("/rebut recheck")["clear"]) == ("fixed", True)


def test_a_debates_finding_is_mended_in_its_document_and_nowhere_else(project):
    reply = for_each("responses", verdict="stalemate", argument="We differ.")
    talk = play(project, "debate", reply=reply)
    mend = (patching(new_file("expiry.py", "DAY = 1\n")), patching({**PATCH, "path": PLAN_PATH}))
    ruling = for_each("rulings", ruling="fixed", reason="They expire.", evidence=quote("Entries expire after a day."))
    talk.script = fix_script(mend=mend, recheck=lambda turn: {"rulings": ruling(turn)["rulings"][:1]})
    talk.run("/rebut fix c1")
    assert "only the documents under review may" in turns(talk, "mend")[1]
    assert "Soak it." in turns(talk, "mend")[0]
    assert (fate(talk, "C1"), read(project).split("\n")[3]) == (("fixed", "none"), PATCH["new"])


def test_a_fix_that_takes_the_whole_change_back_is_still_rechecked(shop):
    shop.commit({"shop.py": MENDED})
    shop.write({"shop.py": CODE})
    talk = fixing(shop, "/rebut fix")
    assert (fate(talk)[0], talk.result["clear"], shop.git("status", "--short")) == ("fixed", True, "")


def test_pytest_proves_a_test_that_joins_an_older_file_and_the_ceiling_is_said_first(shop):
    added = "    def test_a_discount(self):\n        assert discounted(100, 10) == 90\n\n    def test_prices"
    imports = {"path": "test_shop.py", "old": "import total", "new": "import discounted, total"}
    test = patching(imports, {"path": "test_shop.py", "old": "    def test_prices", "new": added})
    witness = {"shows": True, "quote": "E assert 110.0 == 90"}
    talk = fixing(shop, f'/rebut fix --check "{PYTEST} -x | tail -20"', test=test, witness=witness)
    assert fate(talk) == ("fixed", "proved")
    assert "at most 8 calls" in next(notice for notice in talk.notices if "fix of" in notice)


def test_a_head_that_is_not_the_checkout_is_refused(shop):
    shop.git("switch", "--quiet", "--create", "work")
    shop.commit()
    shop.git("switch", "--quiet", "main")
    talk = Conversation(shop.root, fix_script())
    talk.run("/second-opinion work")
    assert "is not what is checked out" in talk.type("/rebut fix").reason
    assert "is not what is checked out" in talk.type("/second-opinion work --fix").reason


def test_after_staged_the_working_tree_is_rechecked_and_the_index_is_left(shop):
    shop.git("add", "shop.py")
    talk = fixing(shop, "/rebut fix", review="/second-opinion --staged")
    assert (fate(talk)[0], shop.git("status", "--short")) == ("fixed", "MM shop.py")
    assert any("git add" in note for note in talk.result["notes"])


def test_a_cancelled_fix_leaves_no_failing_test(shop):
    talk = Conversation(shop.root, fix_script())
    talk.run("/second-opinion --diff")
    talk.type(FIX)
    talk.play(until="fix: mend")
    assert (shop.root / TEST_PATH).exists()
    talk.type("/rebut cancel")
    assert_untouched(shop)


def test_a_fix_that_stopped_half_way_can_be_undone_and_then_cannot_go_on(shop):
    talk = fixing(shop, mend=DIES)
    assert f"was left in {TEST_PATH}" in " ".join(talk.result["notes"])
    talk.type("/rebut undo")
    assert_untouched(shop)
    assert talk.type("/rebut resume").decision == "block"


def test_a_change_of_the_users_during_the_run_stops_it_and_is_kept(shop):
    def mend(_turn):
        shop.write({TEST_PATH: NEW_TEST.replace("90", "110")})
        return patching(MEND)

    talk = fixing(shop, mend=mend)
    assert (fate(talk), talk.result["status"]) == (("open", "none"), "incomplete")
    assert "110" in read(shop.root, TEST_PATH)


def test_fix_on_a_review_goes_straight_on_with_its_serious_findings(shop):
    small = {
        **FINDING,
        "title": "A name",
        "severity": "advisory",
        "evidence": quote("def total(prices):", 1, "shop.py"),
    }
    talk = Conversation(shop.root, fix_script(FINDING, small))
    result = talk.run(f'/second-opinion --diff --fix --check "{CHECK}"')
    assert (result["protocol"], fate(talk), len(turns(talk, "mend"))) == ("fix", ("fixed", "proved"), 1)
    assert sum("[rebut] Result:" in heard for heard in talk.heard) == 1


def test_fix_on_a_review_that_finds_nothing_serious_ends_with_the_review(shop):
    result = Conversation(shop.root, fix_script(review={"findings": []})).run("/second-opinion --diff --fix")
    assert (result["protocol"], result["clear"]) == ("second-opinion", True)


@pytest.mark.parametrize(
    ("line", "mode", "cause"),
    [
        ("/second-opinion --diff --check true", "default", "--check goes with --fix"),
        ("/second-opinion --diff --fix --check npm test", "default", "put the whole value in quotes"),
        ("/second-opinion --diff --fix", "plan", "leave plan mode"),
        ("/second-opinion Is this wise? --fix", "default", "no file"),
        ("/rebut fix --check npm test", "default", "put the whole value in quotes"),
    ],
)
def test_what_could_not_be_fixed_is_refused_before_anything_is_paid_for(shop, line, mode, cause):
    assert cause in Conversation(shop.root, mode=mode).type(line).reason


@pytest.mark.parametrize(
    ("folder", "step", "fault"),
    [
        ("protocols", "{id: b, weigh: {fix: '\"F1\"'}}", '"weigh" is for follow-ups that mend findings'),
        ("follow-ups", "{id: b, freeze: again, after: [attack]}", "the target cannot be frozen again here"),
        ("follow-ups", "{id: b, weigh: {}}", "this is about a finding's test or about its fix"),
    ],
)
def test_a_spec_that_would_write_where_it_cannot_is_refused(project, folder, step, fault):
    following = {"command": None, "arguments": "{target: [review]}"} if folder == "follow-ups" else {}
    write(project, f"{folder}/mine.yaml", spec(step, authority="change", builds="true", **following))
    assert [message for _, message, _ in faults_in(project)] == [fault]
