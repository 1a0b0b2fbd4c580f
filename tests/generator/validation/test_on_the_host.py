import json
import subprocess

import pytest

from rebut.layout import Layout
from rebut.validation.bundle import check_bundle
from rebut.validation.names import TAKEN_NAMES, TOOLS
from tests.support.bundles import SOUND, bundle, edited, write
from tests.support.claude_host import BINARY, Host
from tests.support.scripted_model import call, serve

pytestmark = pytest.mark.host
AGENT = "agents/critic.md"


def call_the_critic(request):
    if request.agent_id is None and request.news == request.text and "Call the critic" in request.text:
        return [call("Agent", {"subagent_type": "critic", "description": "look", "prompt": "Look."})]
    return "Done."


@pytest.fixture
def session(home, tmp_path):
    with serve(call_the_critic) as (url, requests):
        yield Host(BINARY, home, tmp_path, url, {"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1"}), requests


def test_strict_validation_passes_a_bundle_that_we_refuse(session):
    host, _ = session
    files = bundle({"agents/twin.md": SOUND[AGENT].replace("tools:", "tool:")})
    files[AGENT] = SOUND[AGENT].replace("Grep", "Gerp").replace("opus", "opsu").encode()
    del files["hooks/launch.sh"]
    write(host.project, files)
    for target in (".", ".claude-plugin/plugin.json"):
        result = host.run("plugin", "validate", "--strict", target)
        assert result.returncode == 0, result.stdout
    assert [fault.message for fault in check_bundle(files, Layout.PLUGIN)] == [
        'agents/twin.md is also named "critic"',
        'unknown tool "Gerp"',
        '"model" cannot be "opsu"',
        'agents/critic.md is also named "critic"',
        'unknown key "tool"',
        'the hook script "hooks/launch.sh" is missing',
    ]


@pytest.mark.parametrize(("description", "can_write"), [("Finds -- faults", False), ("Finds --- faults", True)])
def test_three_hyphens_in_a_description_give_an_agent_write(session, description, can_write):
    host, requests = session
    files = {AGENT: edited(AGENT, "Finds faults", description)[AGENT]}
    write(host.project / ".claude", files)
    host.run("-p", "Call the critic")
    assert {"Write" in request.tools for request in requests if request.agent_id} == {can_write}
    assert bool(check_bundle(files, Layout.PROJECT)) == can_write


def test_we_know_every_command_and_tool_that_the_host_lists(session):
    host, _ = session
    lines = [
        {"type": "control_request", "request_id": "1", "request": {"subtype": "initialize"}},
        {"type": "user", "message": {"role": "user", "content": "Hello"}},
    ]
    output = subprocess.check_output(
        [host.binary, "-p", "--input-format=stream-json", "--output-format=stream-json", "--verbose"],
        input="".join(json.dumps(line) + "\n" for line in lines).encode(),
        cwd=host.project,
        env=host.env,
        timeout=60,
    )
    events = [json.loads(line) for line in output.splitlines()]
    [commands] = [event["response"]["response"]["commands"] for event in events if event["type"] == "control_response"]
    [tools] = [event["tools"] for event in events if event.get("subtype") == "init"]
    names = {name for command in commands for name in (command["name"], *command.get("aliases", ()))}
    assert "review" in names
    assert {name for name in names if not name.startswith("_")} <= TAKEN_NAMES
    assert {"Read"} <= set(tools) <= set(TOOLS)
