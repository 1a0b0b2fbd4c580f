"""No input makes a hook raise, hang, exit 2, allow a call that is not ours, or fail an open run."""

import json
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from rebut_referee import limits
from rebut_referee.hooks.main import respond
from rebut_referee.store.folders import find_run, state_folder
from tests.properties.cast import COMMANDS, Cast
from tests.properties.inputs import JSON, REPETITIVE, TEXT, no_hanging, spoilt
from tests.support.conversation import Conversation, answer_command
from tests.support.obedient import BRIEF, CALL
from tests.support.scripts import CASE, PLAN_PATH, Turn, critique, script_for
from tests.support.shared import ROOT

pytestmark = pytest.mark.search
_OUR_COMMANDS = r"echo received|cat [^\s;&|<>$`]+"


def tries(count):
    """FUZZ_TIMES multiplies them. The inputs are small as they are, and shrinking them would take minutes."""
    return settings(max_examples=count * int(os.environ.get("FUZZ_TIMES", "1")), phases=[Phase.generate])


class Scene:
    """A conversation held at one moment, to which each input is put afresh."""

    def __init__(self, talk):
        self.talk = talk
        self.run = Path(find_run(str(talk.project)))
        self._saved = {file: file.read_bytes() for file in Path(state_folder()).rglob("*") if file.is_file()}

    def rewind(self):
        for other in set(self.run.parent.iterdir()) - {self.run}:
            shutil.rmtree(other)
        for file, content in self._saved.items():
            if not file.exists() or file.read_bytes() != content:
                file.write_bytes(content)

    def fire(self, name, **payload):
        with no_hanging():
            reply = self.talk.fire(name, **payload)
        assert_harmless(reply.raw)
        return reply

    def log(self):
        return [json.loads(line) for line in (self.run / "log.jsonl").read_bytes().splitlines()[1:]]


def assert_harmless(reply):
    assert "the referee cannot go on" not in json.dumps(reply, allow_nan=False)
    specific = reply.get("hookSpecificOutput", {})
    if specific.get("permissionDecision") == "allow":
        call = specific["updatedInput"]
        assert re.fullmatch(_OUR_COMMANDS, call.get("command", "")) or BRIEF.match(
            call.get("prompt") or call["message"]
        )


@pytest.fixture
def debate(project, monkeypatch):
    """One seat is at work, and the other's ticket is open."""
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project))
    talk = Conversation(project, script_for("debate"))
    talk.type(f"/debate {PLAN_PATH} | operability")
    first, talk.open_order = (json.loads(arguments) for _, arguments in CALL.findall(talk.unread))
    talk.call("Agent", first)
    return Scene(talk)


@pytest.fixture
def council(project):
    """The lead owes an answer."""
    talk = Conversation(project, script_for("council"))
    talk.type(f"/council {PLAN_PATH}")
    return Scene(talk)


def payloads(talk):
    seat = {"agent_id": talk.working[0], "agent_type": "seat"}
    report = json.dumps({"critiques": [critique()]})
    call = {"tool_name": "Agent", "tool_use_id": "toolu_1", "tool_input": talk.open_order}
    task = {"id": talk.working[0], "type": "subagent", "status": "running", "description": "debate: adversary"}
    tools = {
        "Read": {"file_path": "calc.py"},
        "Glob": {"path": "docs", "pattern": "*.md"},
        "Write": {"file_path": "calc.py"},
        "Bash": {"command": "rebut-read " + talk.open_order["prompt"]},
        "SendMessage": {"to": talk.working[0], "message": talk.open_order["prompt"]},
        "Skill": {"skill": "devils-advocate", "args": PLAN_PATH},
        "SubagentHandback": {"message": report},
    }
    events = [
        ("PreToolUse", call),
        *(("PreToolUse", {**who, "tool_name": t, "tool_input": tools[t]}) for t in tools for who in (seat, {})),
        ("PostToolUse", {**call, "tool_response": {"status": "async_launched", "agentId": "a1", "resolvedModel": "m"}}),
        ("PostToolUse", {**call, "tool_response": {"status": "teammate_spawned", "agentId": "a1", "name": "lens"}}),
        ("PostToolUse", {"tool_name": "AskUserQuestion", "tool_response": {"answers": {"Which?": "This"}}}),
        ("PostToolUseFailure", {**call, "error": "Exit code 1", "is_interrupt": False}),
        ("SubagentStop", {**seat, "last_assistant_message": report, "agent_transcript_path": talk.transcript}),
        ("StopFailure", {**seat, "last_assistant_message": "API Error"}),
        ("TeammateIdle", seat),
        ("Stop", {"background_tasks": [task], "stop_hook_active": True}),
        ("UserPromptSubmit", {"prompt": "<task-notification>"}),
        ("UserPromptExpansion", {"command_name": "rebut:rebut", "command_args": "resume", "command_source": "plugin"}),
        ("PreCompact", {"trigger": "auto"}),
        ("SessionStart", {"source": "compact"}),
    ]
    common = {"session_id": talk.session, "transcript_path": talk.transcript, "cwd": str(talk.project)}
    return [{**common, "permission_mode": "default", "hook_event_name": name, **more} for name, more in events]


@tries(300)
@given(data=st.data())
def test_no_payload_fails_an_open_run(debate, data):
    event = data.draw(st.sampled_from(payloads(debate.talk)))
    assert_survives(debate, data.draw(spoilt(event, spare=("session_id", "hook_event_name"))))


@pytest.mark.parametrize(
    ("field", "odd"),
    [("file_path", "~\0/"), ("pattern", "\ud800/*"), ("cwd", "\0"), ("resolvedModel", True), ("agentId", "")],
    ids=ascii,
)
def test_an_odd_value_that_once_failed_a_run_does_not(debate, field, odd):
    for event in payloads(debate.talk):
        for holder in (event, event.get("tool_input", {}), event.get("tool_response", {})):
            if field in holder:
                holder[field] = odd
                assert_survives(debate, event)


def assert_survives(debate, event):
    debate.rewind()
    if event["hook_event_name"].startswith("Post"):
        debate.fire("PreToolUse", tool_name="Agent", tool_use_id="toolu_1", tool_input=debate.talk.open_order)
    with no_hanging():
        assert_harmless(respond(json.dumps(event).encode(), str(ROOT / "hooks"), "plugin"))
    # What it logged must not trip the hooks that come later.
    debate.fire("Stop", background_tasks=[])
    debate.fire("UserPromptExpansion", command_name="rebut:rebut", command_args="cancel", command_source="plugin")
    assert debate.talk.result["status"] == "cancelled"


@given(raw=st.binary() | JSON.map(lambda value: json.dumps(value).encode()))
def test_what_is_no_event_gets_no_reply(raw):
    assert respond(raw, str(ROOT / "hooks"), "plugin") == {}


@pytest.mark.parametrize("tail", [b"", b'"', b"\xff\0", b',"x":' + b"[" * 200_000, b',"agent_id":[],"cwd":7}'], ids=len)
def test_the_launcher_exits_0_on_a_broken_event(debate, tail):
    command = json.loads((ROOT / "hooks/hooks.json").read_bytes())["hooks"]["Stop"][0]["hooks"][0]["command"]
    raw = f'{{"session_id":"{debate.talk.session}","hook_event_name":"Stop"'.encode() + tail
    environment = {**os.environ, "CLAUDE_PLUGIN_ROOT": str(ROOT), "CLAUDE_CODE_SESSION_ID": debate.talk.session}
    done = subprocess.run(["sh", "-c", command], input=raw, env=environment, capture_output=True, check=False)
    assert (done.returncode, done.stderr, debate.talk.result["status"]) == (0, b"", "running")
    assert bool(done.stdout) == tail.endswith(b"}")


class Spoiler:
    """A script whose every report is sound, until it is spoilt."""

    def __init__(self, cast, data):
        self.cast, self.data, self.spoilt = cast, data, set()

    def reply(self, step, seat, text):
        report = json.loads(self.cast.speak(Turn(step, seat, text)))
        if step in self.spoilt:
            return report
        self.spoilt.add(step)
        return self.data.draw(spoilt(report, junk=TEXT | JSON, spare=("aside", "verified", "clear")))


@pytest.mark.parametrize("protocol", [name for name in COMMANDS if name not in ("dev-loop", "spikes")])
@tries(8)
@given(data=st.data(), seed=st.integers(0, 1000))
def test_no_report_fails_a_run_then_or_later(repo, protocol, data, seed):
    repo.git("checkout", "--quiet", ".")
    # Or this run would take over the findings of the last example.
    shutil.rmtree(Path(state_folder()) / "projects", ignore_errors=True)
    talk = Conversation(repo.root, Spoiler(Cast(protocol, random.Random(seed), repo.root), data))
    with no_hanging():
        result = talk.run(COMMANDS[protocol])
    assert result["status"] != "running"
    assert "the referee failed" not in result["headline"]


@tries(150)
@given(reply=TEXT | st.tuples(TEXT, spoilt({"critiques": [critique()]}).map(json.dumps), TEXT).map("\n".join))
def test_any_reply_is_taken_or_sent_back(debate, reply):
    debate.rewind()
    answer = debate.fire("SubagentStop", agent_id=debate.talk.working[0], last_assistant_message=reply)
    assert (debate.log()[-1]["event"], answer.decision) in [("finished", None), ("returned", "block")]


@tries(200)
@given(before=st.just("") | TEXT, body=TEXT | spoilt(CASE), after=st.just("") | TEXT)
def test_an_answer_is_allowed_only_alone_and_never_reaches_a_shell(council, before, body, after):
    council.rewind()
    command = before + answer_command(body) + after
    reply = council.fire("PreToolUse", tool_name="Bash", tool_use_id="toolu_1", tool_input={"command": command})
    if reply.decision == "allow":
        assert reply.input["command"] == "echo received"
        assert (command.split()[0], command.split()[-1]) == ("rebut-answer", "REBUT")
    elif not before:
        assert reply.decision == "deny"


@tries(200)
@given(command=st.sampled_from([*(line.split()[0] for line in COMMANDS.values()), "/rebut"]), arguments=TEXT)
def test_any_arguments_start_a_run_or_are_refused_with_a_reason(repo, command, arguments):
    with no_hanging():
        reply = Conversation(repo.root).type(f"{command} {arguments}")
    assert reply.raw
    assert_harmless(reply.raw)


@pytest.mark.parametrize("unit", REPETITIVE)
def test_large_repetitive_input_hangs_no_hook(debate, project, unit):
    def repeated(size):
        return unit * (size // len(unit) - 100)

    text, field = repeated(limits.REPORT_CHARACTERS), repeated(limits.TEXT_CHARACTERS)
    finding = critique(field, evidence={"path": repeated(1000), "line": 1, "quote": repeated(limits.LONGEST_QUOTE)})
    for reply in (text, "{}" + text, json.dumps({"critiques": [finding]})):
        debate.fire("SubagentStop", agent_id=debate.talk.working[0], last_assistant_message=reply)
    for command in (text, "rebut-answer" + text, answer_command(text), "rebut-check " + text):
        debate.fire("PreToolUse", tool_name="Bash", tool_input={"command": command})
    debate.fire("PreToolUse", agent_id=debate.talk.working[0], tool_name="Glob", tool_input={"pattern": field})
    for command in ("debate", "second-opinion", "dev-loop --check"):
        with no_hanging():
            assert_harmless(Conversation(project).type(f"/{command} {repeated(limits.ARGUMENT_CHARACTERS)}").raw)


@pytest.mark.parametrize("unit", ["\n", " \n", "-\n", "1", "ok "])
def test_large_repetitive_check_output_hangs_no_hook(project, unit):
    talk = Conversation(project)
    talk.type(COMMANDS["dev-loop"])
    scene, call = Scene(talk), {"tool_name": "Bash", "tool_use_id": "toolu_1"}
    command = scene.fire("PreToolUse", **call, tool_input=json.loads(CALL.findall(talk.unread)[0][1])).input["command"]
    output = f"Running{unit * 200_000}!\n{command.split()[-1]}"
    scene.fire("PostToolUse", **call, tool_response={"stdout": output})
    assert [event["value"]["passed"] for event in scene.log() if event["event"] == "finished"] == [True]
