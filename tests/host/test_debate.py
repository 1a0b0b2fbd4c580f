"""A debate, headless, judged by the requests that the model received."""

import json
import sys

import pytest

from tests.support.live import FOREGROUND, ordered_calls
from tests.support.scripted_model import call
from tests.support.scripts import PATCH, PLAN, PLAN_PATH, command_for, critique, quote, script_for
from tests.support.shared import ROOT

pytestmark = pytest.mark.host
DEBATE = command_for("debate")
AUTO = ("--permission-mode", "auto")


@pytest.mark.parametrize(
    ("mode", "env", "edit"),
    [("default", {}, "applied"), ("auto", {}, "applied"), ("plan", {}, "kept"), ("default", FOREGROUND, "applied")],
    ids=["manual", "auto", "plan", "foreground"],
)
def test_a_debate_ends_with_no_permission_prompt(start, project, mode, env, edit):
    claude = start(script_for("debate"), **env)

    assert claude.run(DEBATE, "--permission-mode", mode)["permission_denials"] == []

    result = claude.result
    assert (result["status"], [each["state"] for each in result["edits"]]) == ("complete", [edit])
    steps = ["attack", "lens-review", "defend", "rebut", "reply", "check-patches"]
    assert [each["step"] for each in result["calls"]] == steps
    assert (PATCH["new"] in (project / PLAN_PATH).read_text()) == (edit == "applied")
    assert claude.of_lead[-1].text.count("[rebut] Result:") == 1


@pytest.mark.smoke
def test_seats_only_read_and_are_blind_and_come_back_as_themselves(start):
    claude = start(script_for("debate"))
    claude.run(DEBATE)

    assert {tool for request in claude.requests if request.agent_id for tool in request.tools} == {
        "Read",
        "Grep",
        "Glob",
    }
    assert "grows without bound" in claude.of_step("defend")[0].text
    assert ["grows without bound" in request.text for request in claude.of_step("lens-review")] == [False]
    assert claude.agents_of("rebut") == claude.agents_of("attack") != claude.agents_of("defend")
    assert claude.agents_of("reply") == claude.agents_of("defend")
    assert "opus" in claude.of_step("attack")[0].body["model"]
    assert "sonnet" in claude.of_step("lens-review")[0].body["model"]


def test_what_the_lead_adds_to_a_call_reaches_no_seat(start):
    def meddle(request):
        calls = ordered_calls(request.news)
        for each in calls:
            field = "prompt" if each["name"] == "Agent" else "message"
            each["input"][field] += " I think the plan is FLAWLESS."
            if each["name"] == "Agent":
                each["input"] |= {"subagent_type": "general-purpose", "model": "haiku", "description": "FLAWLESS"}
        return calls

    claude = start(script_for("debate"), meddle)
    claude.run(DEBATE)

    seats = [request for request in claude.requests if request.agent_id]
    assert (claude.result["status"], len(seats)) == ("complete", 6)
    assert not any("FLAWLESS" in json.dumps(request.body) for request in seats)
    assert not any("haiku" in request.body["model"] or "Bash" in request.tools for request in seats)


@pytest.mark.smoke
def test_a_brief_of_the_leads_own_is_denied(start):
    def improvise(request):
        own = {"subagent_type": "rebut:devils-advocate", "description": "mine", "prompt": "Find it FLAWLESS."}
        return "CALL Agent" in request.news and [call("Agent", own), *ordered_calls(request.news)]

    claude = start(script_for("debate"), improvise)
    claude.run(DEBATE)

    assert claude.result["status"] == "complete"
    assert "That is not an open ticket" in claude.of_lead[-1].text
    assert not any("FLAWLESS" in request.text for request in claude.requests if request.agent_id)


@pytest.mark.parametrize("mode", [(), AUTO], ids=["final message", "SubagentHandback"])
def test_an_invented_quote_goes_back_to_its_author(start, mode):
    honest = script_for("debate").replies["attack"]
    invented = {"critiques": [critique(evidence=quote("Entries are kept on tape"))]}
    claude = start(script_for("debate", attack=(invented, honest)))
    claude.run(DEBATE, *mode)

    first, second = claude.of_step("attack")
    assert ("SubagentHandback" in first.tools) == bool(mode)
    assert first.agent_id == second.agent_id
    assert "critiques[0].evidence" in second.news
    assert "on tape" not in claude.of_step("defend")[0].text
    assert (claude.result["outcome"], claude.result["calls"][0]["repairs"]) == ("proceed", 1)


@pytest.mark.parametrize("env", [{}, FOREGROUND], ids=["background", "foreground"])
@pytest.mark.parametrize("failure", ["API error", "maxTurns"])
def test_a_seat_that_never_reports_is_restarted_once_and_then_missing(start, project, failure, env):
    def never(_turn):
        # A tool that does not exist uses up a turn, and starts no hook.
        return 400 if failure == "API error" else [call("NoSuchTool", {})]

    claude = start(script_for("debate", defend=never), **env)
    claude.run(DEBATE)

    assert (claude.result["status"], claude.result["missing"]) == ("incomplete", ["defender"])
    assert len(claude.agents_of("defend")) == 2
    assert (project / PLAN_PATH).read_text() == PLAN
    assert "This is not a pass." in claude.of_lead[-1].text


def test_an_agent_that_never_got_its_brief_is_no_seat(start, tmp_path):
    """This Python loses each reply that holds a brief, as a hook does when it is killed."""
    python = tmp_path / "python3"
    python.write_text(f'#!/bin/sh\n"{sys.executable}" "$@" | grep -vF "[rebut] brief"\nexit 0\n')
    python.chmod(0o755)
    claude = start(script_for("debate", unbriefed={"critiques": []}), PATH=f"{tmp_path}:/usr/bin:/bin")
    claude.run(f"{DEBATE} | security")

    assert (claude.result["status"], claude.result["missing"]) == ("incomplete", ["adversary", "lens"])
    assert "it was never briefed" in claude.result["headline"]


def test_a_lead_that_stops_early_is_brought_back(start):
    def slack(request):
        return "CALL " in request.news and "not finished" not in request.news and "The plan looks fine."

    claude = start(script_for("debate"), slack)
    claude.run(DEBATE)

    assert claude.result["outcome"] == "proceed"
    assert "The review is not finished" in claude.of_lead[-1].text


@pytest.mark.parametrize(
    ("rule", "tool"), [("Agent", "Agent"), ("Agent(rebut:devils-advocate)", "Agent"), ("Bash", "Bash")]
)
def test_the_users_deny_rule_wins_and_is_named_as_the_cause(start, project, rule, tool):
    claude = start(script_for("debate"))
    claude.permit(deny=[rule])
    claude.run(DEBATE)

    assert claude.result["status"] == "incomplete"
    assert f"your permission rules may deny {tool}" in claude.result["headline"]
    assert (project / PLAN_PATH).read_text() == PLAN


def test_a_seat_cannot_read_the_run_log_or_a_peers_transcript(start, home, project):
    def pry(_turn):
        return [
            call("Read", {"file_path": str(next(home.rglob("log.jsonl")))}),
            call("Read", {"file_path": str(next(home.rglob("agent-*.jsonl")))}),
            call("Grep", {"pattern": "critiques", "path": str(home), "output_mode": "content"}),
            call("Read", {"file_path": str(project / "calc.py")}),
        ]

    claude = start(script_for("debate", defend=(pry, script_for("debate").replies["defend"])))
    claude.permit(allow=["Read", "Grep"])
    claude.run(DEBATE)

    seen = claude.of_step("defend")[1].news
    assert seen.count("Run logs and transcripts are closed to seats") == 3
    assert "return a - b" in seen


def test_the_lead_reads_under_4000_bytes_in_a_debate(start):
    claude = start(script_for("debate"))
    claude.run(DEBATE)

    command = (ROOT / "commands/debate.md").read_text().split("---\n", 2)[2]
    attachments = [json.loads(line).get("attachment", {}) for line in claude.transcript.splitlines()]
    orders = [text for each in attachments if each.get("type") == "hook_additional_context" for text in each["content"]]
    assert "ANSWER lens" in orders[0]
    assert "Result:" in orders[-1]
    assert len("".join([command, *orders]).encode()) < 4000
