"""One rule says what is clear, whatever a spec says, in Claude Code and in the shell."""

import json
from pathlib import Path

import pytest

from tests.support.conversation import DIES, Conversation
from tests.support.headless import shell
from tests.support.own_specs import faults_in, installed, spec, write
from tests.support.protocols import INVENTED, configure, dispositions, play, refusal, rows
from tests.support.scripts import ACCEPTED, PLAN, PLAN_PATH, Script, critique, opinion, quote, script_for
from tests.support.shared import ROOT

SHAPES = "{fault: {title: text, severity: {one_of: [high, low, nit]}, evidence: evidence}}"
ATTACK = "{id: attack, seat: critic, goal: G, sees: [%s], returns: {faults: {list: fault, ids: F}}}"
ALWAYS_CLEAR = "[{name: fine, clear: true, means: All is well.}]"


def own(*steps, sees="target", **keys):
    return spec(*steps, first=ATTACK % sees, **{"version": "2", "shapes": SHAPES, "outcomes": ALWAYS_CLEAR, **keys})


def faults(*severities):
    return {
        "faults": [{"title": f"Fault {n}", "severity": each, "evidence": quote()} for n, each in enumerate(severities)]
    }


def kinds(result):
    return [reason["kind"] for reason in result["reasons"]]


def in_claude_code(home, project, script):
    return installed(project, script).run(f"/mine {PLAN_PATH}"), None


def in_the_shell(home, project, script):
    with shell(home, project, script) as sh:
        done = sh.run("mine", PLAN_PATH, "--format=json", "--seat-command", sh.relay)
    return json.loads(done.stdout), done.returncode


@pytest.mark.parametrize("host", [in_claude_code, in_the_shell])
@pytest.mark.parametrize(
    ("kind", "status"), [(None, 0), ("unfinished", 3), ("unreviewed", 1), ("stale", 1), ("finding", 1), ("outcome", 1)]
)
def test_a_spec_that_calls_everything_clear_is_overruled(home, repo, host, kind, status):
    def attack(_turn):
        if kind == "stale":
            repo.write({PLAN_PATH: PLAN + "One more line.\n"})
        return {"unfinished": {"blocked": "No."}, "finding": faults("high", "low")}.get(kind, faults("low"))

    outcomes = "[{name: look, means: Look again.}]" if kind == "outcome" else ALWAYS_CLEAR
    write(repo.root, "protocols/mine.yaml", own(sees="today" if kind == "unreviewed" else "target", outcomes=outcomes))
    result, exit_status = host(home, repo.root, Script({"attack": attack}))
    assert (kinds(result), result["clear"]) == ([kind] if kind else [], kind is None)
    assert exit_status in (None, status)
    assert ("All is well" in result["headline"]) is (kind is None)


def test_eight_material_findings_exit_1_unless_majors_may_pass(home, project):
    script = script_for("second-opinion", review=opinion(*(critique(f"Point {n}", "material") for n in range(8))))
    with shell(home, project, script) as sh:
        arguments = "second-opinion", PLAN_PATH, "--seat-command", sh.relay
        assert kinds(sh.result(*arguments, status=1)) == ["finding", "outcome"]
        assert sh.result(*arguments, "--fail-on", "blocker", status=0)["outcome"] == "concerns"


@pytest.mark.parametrize(
    ("severity", "typed", "configured", "reasons"),
    [
        ("material", "", "blocker", []),
        ("material", "--fail-on major", "blocker", ["finding", "outcome"]),
        ("material", "--fail-on=blocker", "major", []),
        ("blocking", "--fail-on blocker", "major", ["finding", "outcome"]),
    ],
)
def test_fail_on_is_typed_or_configured(repo, severity, typed, configured, reasons):
    configure(repo, fail_on=configured)
    talk = play(
        repo.root, "second-opinion", f"/second-opinion {PLAN_PATH} {typed}", review=opinion(critique(severity=severity))
    )
    assert kinds(talk.result) == reasons


def test_fail_on_does_not_excuse_an_outcome_that_has_another_cause(project):
    pending = {"verdict": "concede-patch", "argument": "So.", "patch": {"old": "Not there", "new": "N"}}
    defend = rows("responses", C1={"verdict": "stalemate", "argument": "Test it."}, L1=pending)
    attack = {"critiques": [critique(severity="major")]}
    talk = play(project, "debate", f"/debate {PLAN_PATH} --fail-on blocker", attack=attack, defend=defend)
    assert kinds(talk.result) == ["outcome"]


def test_fail_on_takes_only_its_two_words(project):
    assert "--fail-on must be one of blocker, major" in refusal(project, f"/debate {PLAN_PATH} --fail-on minor")


@pytest.mark.parametrize(
    ("levels", "level"), [(None, "major"), ("{nit: minor}", "minor"), ("{nit: blocker}", "blocker")]
)
def test_an_unknown_severity_is_major_unless_the_spec_places_it(project, levels, level):
    write(project, "protocols/mine.yaml", own(levels=levels))
    result = installed(project, Script({"attack": faults("nit")})).run(f"/mine {PLAN_PATH}")
    assert (result["findings"][0]["level"], result["clear"]) == (level, level == "minor")


def test_a_spec_cannot_move_a_known_severity(project):
    write(project, "protocols/mine.yaml", own(levels="{high: minor}"))
    assert faults_in(project) == [("high", '"high" is always major', "use another word")]


def test_a_target_that_is_given_as_a_labelled_input_has_been_read(project):
    write(project, "protocols/mine.yaml", own(sees="{Plan: target.text}"))
    assert installed(project, Script({"attack": faults()})).run(f"/mine {PLAN_PATH}")["clear"]


ANSWER = (
    "{id: answer, seat: %s, judge: %s, goal: G, sees: [attack.faults], "
    "returns: {answers: {one_per: attack.faults, of: {say: text, evidence: {type: evidence, optional: true}}}}}"
)


@pytest.mark.parametrize(
    ("disposition", "seat", "is_judge", "evidence", "settled"),
    [
        ("withdrawn", "critic", "false", None, True),
        ("rejected", "judge", "true", None, True),
        ("refuted", "judge", "false", ACCEPTED, True),
        ("rejected", "judge", "false", None, False),
        ("rejected", "judge", "true", INVENTED, False),
        ("refuted", "judge", "false", {"source": "https://example.com", "quote": "It is fine."}, False),
        ("patched", "judge", "true", ACCEPTED, False),
        ("dismissed", "judge", "true", ACCEPTED, False),
    ],
)
def test_a_specs_own_disposition_settles_only_on_a_ground(project, disposition, seat, is_judge, evidence, settled):
    findings = f"[{{for: f in attack.faults, disposition: {{{disposition}: true}}}}]"
    write(project, "protocols/mine.yaml", own(ANSWER % (seat, is_judge), findings=findings))
    script = Script({"attack": faults("high"), "answer": rows("answers", F1={"say": "No.", "evidence": evidence})})
    talk = installed(project, script)
    result = talk.run(f"/mine {PLAN_PATH}")
    assert (dispositions(talk), result["clear"]) == ({"F1": disposition if settled else "open"}, settled)


def test_another_seats_words_refute_nothing(project):
    findings = "[{for: f in attack.faults, disposition: {refuted: true}}]"
    text = own(ANSWER % ("judge", "false"), findings=findings, arguments="{target: [text]}")
    write(project, "protocols/mine.yaml", text)
    answer = rows("answers", F1={"say": "It says so.", "evidence": quote("Fault 0", 1, "target")})
    result = installed(project, Script({"attack": faults("high"), "answer": answer})).run("/mine Is it sound?")
    assert kinds(result) == ["finding"]


def test_a_later_round_loses_no_finding_and_repeats_none(project):
    loop = f"{{id: rounds, repeat: 2, steps: [{ATTACK % 'target'}]}}"
    write(project, "protocols/mine.yaml", spec(first=loop, shapes=SHAPES, outcomes=ALWAYS_CLEAR))
    talk = installed(project, Script({"attack": (faults("low", "high"), faults("low"))}))
    result = talk.run(f"/mine {PLAN_PATH}")
    assert (dispositions(talk), kinds(result)) == ({"F2": "open", "F3": "open", "F1": "merged"}, ["finding"])


def test_a_run_that_is_resumed_after_its_file_changed_is_stale(repo):
    talk = Conversation(repo.root, script_for("second-opinion", review=(DIES, DIES, opinion())))
    assert talk.run(f"/second-opinion {PLAN_PATH}")["status"] == "incomplete"
    repo.write({PLAN_PATH: PLAN + "One more line.\n"})
    result = talk.run("/rebut resume")
    assert (result["status"], result["headline"]) == ("complete", f"not clear: Changed during the run: {PLAN_PATH}.")


def test_a_lead_that_is_the_only_reader_is_shown_the_target_and_must_read_all_its_pages(repo):
    repo.write({PLAN_PATH: PLAN + "A line that fills the pages.\n" * 1000})
    talk = Conversation(repo.root, script_for("devils-advocate"))
    talk.type(f"/contract {PLAN_PATH}")
    answer = "rebut-answer <<'REBUT'\n" + json.dumps({"proposal": "P", "goal": "G"}) + "\nREBUT"
    assert "You have not read page 1, 2 of the target" in talk.call("Bash", {"command": answer}).reason
    assert kinds(talk.play()) == ["outcome"]


def test_a_compiled_protocol_of_another_version_is_refused_with_the_way_forward(project):
    write(project, "protocols/mine.yaml", own())
    talk = installed(project, Script({}))
    compiled = Path(talk.hooks, "protocols/mine.json")
    compiled.write_text(json.dumps({**json.loads(compiled.read_bytes()), "version": 1}))
    assert "compiled by another version of rebut" in talk.type(f"/mine {PLAN_PATH}").reason


def test_no_shipped_review_has_a_step_that_only_joins_lists():
    for name in ("debate", "council", "battle-test", "second-opinion", "auto-review"):
        steps = json.loads((ROOT / f"hooks/protocols/{name}.json").read_bytes())["steps"]
        assert [each["id"] for step in steps for each in (step, *step.get("steps", [])) if each["kind"] == "let"] == []
