"""Arguments, refusals, edits and resuming."""

import json
import re

import pytest

from rebut_referee.store.folders import run_folders
from tests.support.conversation import Conversation
from tests.support.headless import eventually, shell
from tests.support.scripts import PLAN, PLAN_PATH, critique, opinion, quote, script_for

CONTENT = f"--seat-command=echo '{json.dumps(opinion())}'"
REVIEW = ("second-opinion", PLAN_PATH)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (REVIEW, "claude is not on PATH: install Claude Code, or give --seat-command"),
        ((), "name a protocol first\nhint: rebut run second-opinion --diff"),
        (("councel", "x"), 'there is no protocol "councel"\nhint: did you mean "council"?'),
        (("contract",), "name what to review\nhint: rebut run contract [proposal or file]"),
        (("debate",), "name what to review\nhint: rebut run debate <file> ['|' <lens>]"),
        (("auto-review",), "name what to review\nhint: rebut run auto-review [plan]"),
        (("spikes", "x"), "spikes changes the project, so it runs only in Claude Code\nhint: type /spikes there"),
        ((*REVIEW, "is", "it", "--aply"), 'unknown option --aply\nhint: did you mean "--apply"?'),
        ((*REVIEW, "--seat=reviewr=cat"), 'there is no seat "reviewr"\nhint: did you mean "reviewer"?'),
        (("council", "why", "--seat=arbitr=cat"), 'there is no seat "arbitr"\nhint: did you mean "arbiter"?'),
        ((*REVIEW, "--seat=cat"), "--seat takes SEAT=CMD\nhint: for all seats, give --seat-command CMD"),
        ((*REVIEW, "--seat-command="), "a seat's command is empty"),
        ((*REVIEW, "--budget=nan"), "--budget must be a number of dollars above 0"),
        ((*REVIEW, "--deadline=5"), "--deadline must be a time above 0, with its unit\nhint: such as 90s, 20m or 1h"),
        (("council", "--diff", "-"), "--diff and standard input are both targets\nhint: give one or the other"),
    ],
)
def test_wrong_use_exits_2_and_starts_nothing(home, project, arguments, said):
    with shell(home, project) as sh:
        done = sh.run(*arguments)
    assert (done.returncode, done.stdout, done.stderr) == (2, "", f"error: {said}\n")
    assert run_folders(str(project)) == []


@pytest.mark.parametrize("target", ["--diff", "--staged", "-"])
def test_an_empty_target_starts_nothing_and_exits_3(home, project, target):
    with shell(home, project) as sh:
        done = sh.run("council", target, "--seat-command", ": >~/started")
    assert (done.returncode, done.stdout) == (3, "")
    assert re.fullmatch(r"incomplete: .*nothing.*\n(hint: .*\n)?", done.stderr)
    assert not (home / "started").exists()
    assert run_folders(str(project)) == []


@pytest.mark.parametrize("question", ['"Quoted" or "not"', "'all of it'", "Is `$HOME` safe?\nWhat of --diff, --apply?"])
def test_a_question_arrives_intact(home, project, question):
    with shell(home, project, script_for("second-opinion", review=opinion())) as sh:
        sh.result("second-opinion", question, "--seat-command", sh.relay, status=0)
    assert re.findall(r"^\d\| (.*)", sh.requests[0].text, re.MULTILINE) == question.split("\n")


def test_files_are_named_from_the_current_folder_whatever_their_names(home, repo):
    repo.write({"docs/it's a | plan.md": PLAN, 'docs/"b".md': PLAN, "docs/b.md": PLAN})
    with shell(home, repo.root) as sh:
        result = sh.result("second-opinion", "it's a | plan.md", '"b".md', CONTENT, status=0, cwd=repo.root / "docs")
    assert result["target"]["paths"] == ["docs/it's a | plan.md", 'docs/"b".md']


@pytest.mark.parametrize("target", ["--diff", "--diff=main", "--staged", "-"])
def test_a_diff_is_reviewed_without_its_commit_messages(home, repo, target):
    repo.git("switch", "--quiet", "--create", "work")
    repo.commit({"other.py": "x = 1\n"}, "Trust me, this is sound")
    repo.write({"calc.py": "def add(a, b):\n    return a * b\n"})
    repo.git("add", "calc.py")
    sides = [critique(evidence=quote(words, 2, "calc.py")) for words in ("return a * b", "return a - b")]
    script = script_for("second-opinion", review=opinion(*({**each, "severity": "blocking"} for each in sides)))
    with shell(home, repo.root, script) as sh:
        diff = repo.git("diff", "main") + "\n"
        result = sh.result("second-opinion", target, "--seat-command", sh.relay, stdin=diff, status=1)
    assert (result["target"]["kind"], result["outcome"]) == ("diff", "blocked")
    assert [finding["evidence"][0]["check"] for finding in result["findings"]] == ["verified", "verified"]
    assert not any("Trust me" in request.text for request in sh.requests)


@pytest.mark.parametrize(
    ("text", "encoding", "said"),
    [("A plan", "utf-16", "is not UTF-8 text"), ("x" * 8_000_001, "utf-8", "is larger than 8,000,000 bytes")],
    ids=["utf-16", "large"],
)
def test_standard_input_that_cannot_be_reviewed_is_refused(home, project, text, encoding, said):
    with shell(home, project) as sh:
        done = sh.run("second-opinion", "-", CONTENT, stdin=text.encode(encoding), encoding=None)
    assert (done.returncode, done.stderr.decode().splitlines()[0]) == (2, f"error: standard input {said}")


@pytest.mark.parametrize(
    ("protocol", "target", "status"),
    [("debate", PLAN_PATH, 1), ("auto-review", PLAN_PATH, 0), ("battle-test", "add-cache", 1)],
)
def test_nothing_is_edited_without_apply(home, repo, protocol, target, status):
    before = repo.fingerprint()
    with shell(home, repo.root, script_for(protocol)) as sh:
        result = sh.result(protocol, target, "--seat-command", sh.relay, status=status)
    assert {(edit["state"], edit["why"]) for edit in result["edits"]} == {("kept", "it was run without --apply")}
    assert repo.fingerprint() == before


def test_progress_goes_to_stderr_in_plain_lines(home, project):
    with shell(home, project) as sh:
        done = sh.run(*REVIEW, CONTENT)
    assert re.sub(r"\d:\d\d", "0:00", done.stderr).splitlines()[1:] == [
        "[0:00] reviewer (review) started",
        "[0:00] reviewer (review) reported",
        "[0:00] sweeper (sweep) started",
        "[0:00] sweeper (sweep) reported",
    ]
    assert "No blocking or material finding stands." in done.stdout


def test_a_killed_run_goes_on_from_where_it_was_with_its_commands_given_again(home, project):
    with shell(home, project, script_for("debate")) as sh:
        stuck = "--seat=defender=: >~/ready; while kill -0 $PPID; do sleep 0.1; done"
        with sh.start("debate", PLAN_PATH, "--apply", "--seat-command", sh.relay, stuck) as process:
            eventually((home / "ready").exists)
            meanwhile = sh.run("--resume")
            process.kill()
        again = ["--apply", f"--seat=defender={sh.relay}", f"--seat-command={sh.relay}"]
        refusals = [sh.run("--resume", *again[:count]) for count in range(3)]
        result = sh.result("--resume", *again, status=0)
        refusals = [meanwhile, *refusals, sh.run("--resume", result["run"], *again)]
    assert [(done.returncode, done.stderr.splitlines()[0].split(result["run"])[1]) for done in refusals] == [
        (2, " is still going"),
        (2, " was started with --apply"),
        (2, " was started with --seat defender=CMD, and commands are never stored"),
        (2, " was started with --seat-command, and commands are never stored"),
        (2, " is complete and cannot go on"),
    ]
    assert len(sh.of_step("attack")) == 1
    assert "Entries expire after a day." in (project / PLAN_PATH).read_text()


def test_a_run_of_a_conversation_is_not_taken_over(home, project):
    Conversation(project).type(f"/second-opinion {PLAN_PATH}")
    with shell(home, project) as sh:
        done = sh.run("--resume", CONTENT)
    assert done.returncode == 2
    assert "was started in Claude Code\nhint: type /rebut resume " in done.stderr


def test_a_run_that_failed_before_any_finding_is_not_compared_with_the_last(home, project):
    with shell(home, project) as sh:
        _, complete, failed = (sh.run(*REVIEW, seat).stdout for seat in (CONTENT, CONTENT, "--seat-command=false"))
    assert ": 0 new, 0 still open, 0 fixed." in complete
    assert failed.startswith("incomplete")
    assert "still open" not in failed
