import json

import pytest

from tests.support.builds import CHECK, DONE, MENDED, dev_loop, implementing, verifying
from tests.support.conversation import Conversation
from tests.support.obedient import CALL
from tests.support.protocols import INVENTED, calls, read, refusal, shown, turns, verdict
from tests.support.scripts import CHANGE, FILES, for_each, quote

TASKS = f"{CHANGE}/tasks.md"
UNTICKED = FILES[TASKS]
UNMENDED = quote("return a - b", 2, "calc.py")


def played(repo, **changes):
    talk = dev_loop(repo, **changes)
    talk.play()
    return talk


def checks(talk):
    return [row[1] for row in shown(talk, "Attempts")]


def test_a_failing_check_is_mended_and_only_its_task_is_ticked(repo, project):
    head = repo.git("rev-parse", "HEAD")
    talk = played(repo, implement=(DONE, implementing(repo, {"calc.py": MENDED})))
    assert verdict(talk) == ("pass", True)
    assert calls(talk) == [
        "obligations/verifier",
        "implement/implementer",
        "implement/implementer+",
        "verify/verifier+",
    ]
    assert shown(talk) == ["Before any change, the check failed with exit status 1.", "Changed: calc.py."]
    assert checks(talk) == ["failed with exit status 1", "passed"]
    assert "AssertionError" in talk.briefs_for("implement")[1]
    assert read(project, TASKS) == "- [x] 1.1 Make add() add\n- [ ] 1.2 Document it\n"
    assert (repo.git("rev-parse", "HEAD"), repo.git("diff", "--staged")) == (head, "")


def test_an_implementer_that_only_claims_success_fails_after_three_fix_rounds(repo, project):
    talk = played(repo, implement=DONE)
    assert (verdict(talk), checks(talk)) == (("fail", False), ["failed with exit status 1"] * 4)
    assert (turns(talk, "verify"), read(project, TASKS)) == ([], UNTICKED)


def test_the_verifier_lists_obligations_before_it_sees_the_diff(repo):
    talk = played(repo, scope={"paths": ["calc.py"], "split": True})
    assert ["+    return a + b" in turns(talk, step)[0] for step in ("obligations", "verify")] == [False, True]
    assert DONE["summary"] not in turns(talk, "verify")[0]
    assert "Mend the sign." in turns(talk, "implement")[0]


def test_the_verifiers_fixes_go_back_to_the_same_implementer(repo, project):
    talk = played(repo, verify=verifying("fail", "Handle None."))
    assert ["Handle None." in brief for brief in talk.briefs_for("implement")] == [False, True, True, True]
    assert (verdict(talk), len(talk.agents), read(project, TASKS)) == (("fail", False), 2, UNTICKED)


def test_an_unmet_obligation_cannot_pass(repo):
    talk = played(
        repo, verify=lambda turn: {**for_each("obligations", met=False)(turn), "verdict": "pass", "fixes": []}
    )
    assert "An unmet obligation makes the verdict fail." in turns(talk, "verify")[1]
    assert verdict(talk) == (None, False)


@pytest.mark.parametrize(
    ("changes", "clear"),
    [
        ({"verify": verifying("concerns", "Watch floats.")}, True),
        ({"verify": verifying(evidence=INVENTED)}, False),
        ({"implement": {**DONE, "status": "partial"}, "check": "true", "verify": verifying(evidence=UNMENDED)}, False),
    ],
)
def test_concerns_tick_nothing_and_only_minor_ones_are_clear(repo, project, changes, clear):
    assert (verdict(played(repo, **changes)), read(project, TASKS)) == (("concerns", clear), UNTICKED)


@pytest.mark.parametrize(
    "evidence",
    [
        {"source": "my reading", "quote": "It adds."},
        quote("Make add() add", 1, TASKS),
        quote("add() adds.", 1, "target"),
    ],
)
def test_a_task_that_no_checked_quote_of_the_project_shows_is_not_ticked(repo, project, evidence):
    talk = played(repo, check="true", implement=DONE, verify=verifying(evidence=evidence))
    assert (verdict(talk), read(project, TASKS)) == (("concerns", False), UNTICKED)
    assert "No checked quote of the project shows this to be done: 1.1." in shown(talk)


@pytest.mark.parametrize(("covered", "tasks"), [(["1.1"], UNTICKED), (["1.1", "1.2"], UNTICKED.replace("[ ]", "[x]"))])
def test_each_of_several_tasks_needs_evidence_of_its_own(repo, project, covered, tasks):
    obligations = {"obligations": [{"obligation": "It holds.", "task": task} for task in covered]}
    talk = played(repo, task="add-cache 1.1 1.2", obligations=obligations)
    assert (talk.result["clear"], read(project, TASKS)) == (len(covered) == 2, tasks)


def test_two_tasks_with_one_number_are_refused(repo, project):
    repo.write({TASKS: UNTICKED.replace("1.2", "1.1")})
    assert "2 tasks numbered 1.1" in refusal(project, "/dev-loop add-cache 1.1 --check true")


def test_a_pipe_does_not_hide_a_failing_check(repo):
    talk = played(repo, check=f"{CHECK} 2>&1 | tail -20", implement=DONE)
    assert (verdict(talk), checks(talk)) == (("fail", False), ["failed with exit status 1"] * 4)


def test_a_blocked_implementer_ends_the_loop(repo):
    talk = played(repo, implement={"status": "blocked", "summary": "No key."})
    assert (verdict(talk), shown(talk, "Attempts")) == (
        ("blocked", False),
        [["blocked: No key.", "not run", "not asked"]],
    )


def test_a_check_that_runs_zero_tests_has_not_passed(repo):
    talk = played(repo, check="echo 'no tests ran in 0.01s'")
    assert (verdict(talk), checks(talk)) == (("fail", False), ["ran zero tests"] * 4)


@pytest.mark.parametrize(
    ("response", "summary"),
    [
        ({"stdout": "", "returnCodeInterpretation": "No matches found"}, "failed"),
        ({"stdout": "9 passed", "backgroundTaskId": "b1", "timedOutAfterMs": 1}, "timed out or went to the background"),
    ],
)
def test_a_call_that_claude_code_reports_as_a_success_is_not_yet_a_pass(repo, response, summary):
    talk = dev_loop(repo)
    call = {"tool_name": "Bash", "tool_use_id": "toolu_1", "tool_input": json.loads(CALL.search(talk.unread)[2])}
    assert talk.fire("PreToolUse", **call).decision is None
    talk.fire("PostToolUse", **call, tool_response=response)
    assert shown(talk) == [f"Before any change, the check {summary}."]


def test_edits_outside_the_allowed_paths_are_denied_and_none_is_allowed(repo):
    talk, decisions = dev_loop(repo), {}

    def implement(_turn):
        for path in ("calc.py", "tests/test_add.py", "check.py", "tests/../check.py", TASKS):
            decisions[path] = talk.seat_calls(talk.working[0], "Write", file_path=path).decision
        repo.write({"calc.py": MENDED})
        return DONE

    def verify(turn):
        decisions["verifier"] = talk.seat_calls(talk.working[0], "Edit", file_path="calc.py").decision
        return verifying()(turn)

    talk.script = talk.script.but(implement=implement, verify=verify)
    talk.play()
    assert list(decisions.values()) == [None, None, "deny", "deny", "deny", "deny"]


def test_what_a_shell_changes_outside_the_paths_is_reported(repo, project):
    talk = played(repo, implement=implementing(repo, {"calc.py": MENDED, "check.py": "", "docs/spikes.md": None}))
    assert shown(talk)[-1] == "Changed outside the allowed paths: check.py, docs/spikes.md."
    assert (verdict(talk), read(project, TASKS)) == (("concerns", False), UNTICKED)


def test_what_the_user_or_the_check_changed_is_no_stray(repo):
    repo.write({"docs/spikes.md": "Mine.\n"})
    assert verdict(played(repo, check="echo $RANDOM >> coverage.txt")) == ("pass", True)


def test_an_implementer_that_ticks_a_task_is_reported_whatever_its_paths(repo):
    implement = implementing(repo, {"calc.py": MENDED, TASKS: UNTICKED.replace("[ ]", "[x]")})
    talk = played(repo, scope={"paths": ["."]}, implement=implement)
    assert verdict(talk) == ("concerns", False)
    assert shown(talk)[-1] == "The implementer changed the list of tasks, which only the referee may tick."


@pytest.mark.parametrize("task", ["Make add() add", "upgrade 3.12", "add-cache to the README"])
def test_a_task_in_words_ticks_and_journals_nothing(repo, task):
    assert verdict(played(repo, task=task)) == ("pass", True)
    assert repo.git("status", "--short") == " M calc.py"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("add-cache 1.1", "--check is required"),
        ("add-cache 1.1 --check python3 -m unittest", "put the whole value in quotes"),
        ("--check npm test Make add() add", "put the whole value in quotes"),
        ("add-cache 9.9 --check true", "has no task 9.9"),
        ("add-cache --check true", "its open tasks are: 1.1, 1.2"),
        ("add-cach 1.1 --check true", "add-cache"),
    ],
)
def test_bad_arguments_are_refused_with_their_cause(project, arguments, cause):
    assert cause in refusal(project, f"/dev-loop {arguments}")


def test_it_does_not_start_in_plan_mode(project):
    assert "leave plan mode" in Conversation(project, mode="plan").type("/dev-loop Add --check true").reason
