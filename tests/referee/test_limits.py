"""Past each limit there is a refusal that names it, from a hook whose memory is capped."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from rebut_referee import limits
from rebut_referee.store.folders import find_run, state_folder
from tests.support.conversation import Conversation
from tests.support.machines import share_byte_code
from tests.support.scripts import PLAN_PATH, critique, script_for
from tests.support.shared import ROOT

MEMORY_CAP = 150_000_000
GIGABYTE = 1_000_000_000

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")


def capped_hook(conversation, name, **payload):
    event = {"session_id": conversation.session, "cwd": str(conversation.project), "hook_event_name": name, **payload}
    return subprocess.run(
        [sys.executable, "-I", "-S", ROOT / "hooks/referee.py", state_folder()],
        input=json.dumps(event).encode(),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
        capture_output=True,
        check=True,
    ).stdout.decode()


@pytest.fixture
def typed(project, home):
    share_byte_code(home)

    def reply_to(name, arguments):
        payload = {"command_name": f"rebut:{name}", "command_args": arguments}
        return capped_hook(Conversation(project), "UserPromptExpansion", **payload)

    return reply_to


@pytest.fixture
def started(project, home):
    share_byte_code(home)
    conversation = Conversation(project, script_for("debate"))
    conversation.type(f"/debate {PLAN_PATH} | cost")
    conversation.obey()
    return conversation


@pytest.mark.external
def test_a_target_at_the_limit_opens(project, typed):
    for number in range(1000):
        (project / f"{number}.py").write_text(f"line = {number:9}\r\n\n" * (limits.TARGET_BYTES // 24_000), newline="")
    assert "CALL Agent" in typed("second-opinion", "--diff")


def test_a_protocol_that_needs_the_whole_says_which_one_reads_in_parts(project, typed):
    (project / PLAN_PATH).write_text("A line.\n" * (limits.BRIEF_CHARACTERS // 8))
    assert f"or have it read in parts: /second-opinion {PLAN_PATH}" in typed("debate", PLAN_PATH)


def test_a_gigabyte_is_refused_unread(project, typed):
    os.truncate(project / PLAN_PATH, GIGABYTE)
    assert "is larger than 2,000,000 bytes" in typed("debate", PLAN_PATH)


@pytest.mark.external
@pytest.mark.parametrize("target", ["many", "--diff"])
@pytest.mark.parametrize(("count", "size", "message"), [(30, 1_900_000, "8,000,000 bytes"), (3001, 2, "3,000 files")])
def test_a_target_past_a_limit_is_refused(project, typed, target, count, size, message):
    (project / "many").mkdir()
    for number in range(count):
        (project / f"many/{number}.md").write_text("a\n" * (size // 2))
    assert message in typed("second-opinion", target)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        pytest.param("a" * 15_000_000, "longer than 400,000 characters", id="long"),
        pytest.param('{"a":' + "[" * 150_000 + "]" * 150_000 + "}", "nested more than 20 deep", id="deep"),
        pytest.param('{"a":' + "[" * 20 + "]" * 20 + "}", "nested more than 20 deep", id="just-too-deep"),
        pytest.param(json.dumps({"critiques": [{}] * 90_000}), "a list of at most 1,000 entries", id="many"),
        pytest.param(json.dumps({"critiques": [critique("a" * 50_001)]}), "1 to 50,000 characters", id="wordy"),
    ],
)
def test_a_report_past_a_limit_goes_back(started, reply, message):
    seat = {"agent_id": started.working[0], "agent_type": "seat"}
    assert message in capped_hook(started, "SubagentStop", **seat, last_assistant_message=reply)


def test_an_event_past_the_limit_is_ignored(started):
    assert capped_hook(started, "UserPromptSubmit", prompt="a" * (10 * limits.EVENT_BYTES)) == ""


def test_a_log_past_the_limit_ends_the_run_unread(started, project):
    os.truncate(Path(find_run(str(project)), "log.jsonl"), GIGABYTE)
    assert "log is larger than 50,000,000 bytes" in capped_hook(started, "Stop")


def test_the_manual_states_each_limit():
    manual = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    assert [name for name, value in vars(limits).items() if name.isupper() and f"{value:,}" not in manual] == []
