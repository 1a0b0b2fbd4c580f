import json

import pytest

from rebut.sources.documents import load_json, parse_json
from rebut.validation.settings import TEAMS_FLAG, check_settings
from tests.support.shared import shared_files


def faults(settings):
    return [fault.message for fault in check_settings(parse_json(json.dumps(settings), "settings.json"))]


def stop(hook):
    return {"hooks": {"Stop": [{"hooks": [hook]}]}}


@pytest.mark.parametrize("path", shared_files("schemastore/valid-settings/*.json"))
def test_other_peoples_valid_settings_pass(path):
    assert check_settings(load_json(path, path.name)) == []


@pytest.mark.parametrize(
    "settings",
    [
        {"newKey": 1, "env": {TEAMS_FLAG: "1", "CLAUDE_CODE_EXPERIMENTAL_AGENT_VIEW": "1"}},
        {"hooks": {"NewEvent": [], "_comment": "ours"}},
        {"permissions": {"allow": ["SendMessage", "NewTool(x)"], "newKey": 1}},
        stop({"type": "prompt", "prompt": "Done?", "newKey": 1}),
    ],
)
def test_what_is_not_ours_passes(settings):
    assert faults(settings) == []


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ([], "the file must be a mapping, not a list"),
        ({"teammateMode": "split"}, '"teammateMode" cannot be "split"'),
        ({"env": {TEAMS_FLAG: "enabled"}}, f'"{TEAMS_FLAG}" cannot be "enabled"'),
        ({TEAMS_FLAG: "1"}, "the teams flag does nothing here"),
        ({"env": {TEAMS_FLAG[:-1]: "1"}}, "the teams flag is misspelt"),
        ({"permissions": {"deny": "Bash"}}, '"deny" must be a list, not text'),
        ({"hooks": {"Stop": [{"type": "command", "command": "x"}]}}, 'item 1 of "Stop" needs "hooks"'),
        (stop({"type": "command"}), 'item 1 of "hooks" needs "command"'),
        (stop({"type": "command", "command": "x", "timeout": 0}), '"timeout" must be more than 0'),
    ],
)
def test_a_fault_in_what_we_depend_on_is_named(settings, message):
    assert faults(settings) == [message]
