"""Seats on a program of the user's choice."""

import json
import re
import threading

import pytest
from jsonschema import Draft202012Validator

from rebut.headless.programs import program_label
from tests.support.headless import shell
from tests.support.scripts import PLAN_PATH, critique, opinion, script_for


def test_a_program_gets_its_role_and_on_a_repair_its_own_reply(home, project):
    with shell(home, project, script_for("second-opinion", review=("Looks fine to me.", opinion()))) as sh:
        result = sh.result("second-opinion", PLAN_PATH, "--effort=low", "--seat-command", sh.relay, status=0)
    first, second = (request.text for request in sh.requests)
    assert re.match(r"\[rebut\] brief second-opinion/review/reviewer\nticket \w+\n\n# Role\nYou find", first)
    assert second.startswith(first + "\n## You replied\n> Looks fine to me.\n")
    assert "- the reply holds no JSON object" in second.removeprefix(first)
    assert [call["repairs"] for call in result["calls"]] == [1]


def test_a_program_finds_the_schema_of_its_report(home, project):
    seat = f"""cat "$REBUT_REPORT_SCHEMA" >~/schema.json; echo '{json.dumps(opinion())}'"""
    with shell(home, project) as sh:
        sh.result("second-opinion", PLAN_PATH, "--effort=low", "--seat-command", seat, status=0)
    schema = Draft202012Validator(json.loads((home / "schema.json").read_text()))
    assert schema.is_valid(opinion(critique(severity="material")))
    assert not schema.is_valid(opinion(critique(severity="dreadful")))


def test_a_program_is_given_its_earlier_rounds(home, project):
    with shell(home, project, script_for("debate")) as sh:
        sh.result("debate", PLAN_PATH, "--seat-command", sh.relay, status=1)
    [request] = sh.of_step("rebut")
    assert "The map grows without bound" in request.text.partition("## You replied")[2]
    assert "4| Entries never expire" in request.text


def test_critics_work_side_by_side(home, project):
    all_three = threading.Barrier(3, timeout=60)
    script = script_for("council", critique=lambda _: (all_three.wait(), opinion())[1])
    del script.replies["critique/breakage"]
    with shell(home, project, script) as sh:
        assert sh.result("council", PLAN_PATH, "--seat-command", sh.relay, status=0)["outcome"] == "clear"


def test_the_most_exact_name_chooses_a_seats_program(home, project):
    with shell(home, project, script_for("council")) as sh:
        seats = [f"--seat={name}={sh.relay} -m {name}" for name in ("critic", "critic-2", "options", "lead", "nobody")]
        result = sh.result("council", PLAN_PATH, *seats, f"--seat-command={sh.relay} -m rest", status=1)
    assert {call["seat"]: call["program"].split()[-1] for call in result["calls"]} == {
        "lead": "lead",
        "intent": "critic",
        "breakage": "critic-2",
        "options": "options",
        "arbiter": "rest",
        "refuter": "rest",
    }
    assert [note for note in result["notes"] if "not used" in note] == [
        "--seat nobody was not used: no such seat was called."
    ]


def test_a_secret_in_a_command_or_its_errors_reaches_neither_the_report_nor_the_log(home, project):
    with shell(home, project) as sh:
        done = sh.run("second-opinion", PLAN_PATH, "--format=json", "--seat-command", "KEY=hunter2 cat --key=hunter2")
        told = sh.run("second-opinion", PLAN_PATH, "--seat-command", "echo bad key hunter2 >&2; exit 1")
    assert "reviewer ran on `cat`; rebut cannot vouch that it is read-only." in done.stdout
    assert "reviewer (review) failed: its program exited with status 1: bad key hunter2\n" in told.stderr
    logs = [log.read_text() for log in home.rglob("log.jsonl")]
    assert len(logs) == 2
    assert "hunter2" not in "".join([done.stdout, told.stdout, *logs])


@pytest.mark.parametrize(
    ("command", "label"),
    [
        ("KEY=secret codex exec --model=gpt-5 --key secret -", "codex --model gpt-5"),
        ("KEY=$(echo-it secret) codex secret", "codex"),
        ("ollama run llama3:8b 'a secret'", "ollama run llama3:8b"),
        ("codex -H 'Authorization: Bearer secret' https://me:secret@example.invalid|./check.py", "codex check.py"),
        ("secret", "a shell command"),
    ],
)
def test_a_label_keeps_only_programs_files_and_the_model(project, tmp_path, monkeypatch, command, label):
    for name in ("codex", "ollama"):
        (tmp_path / name).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert program_label(command, str(project)) == label
