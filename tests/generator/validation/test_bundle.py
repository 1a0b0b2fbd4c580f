import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from rebut.layout import Layout
from rebut.sources.schema_check import SCHEMAS
from rebut.validation.bundle import check_bundle, read_bundle
from tests.support.bundles import SOUND, bundle, edited, hooks, write

AGENT, COMMAND, SKILL, HOOKS = "agents/critic.md", "commands/argue.md", "skills/weigh/SKILL.md", "hooks/hooks.json"


def faults(files, layout=Layout.PLUGIN):
    return [(d.place.label, d.place.line, d.message) for d in check_bundle(files, layout)]


def test_a_sound_bundle_passes_however_it_was_saved():
    assert faults(bundle()) == []
    assert faults(bundle({path: "\ufeff" + text.replace("\n", "\r\n") for path, text in SOUND.items()})) == []


@pytest.mark.parametrize(
    ("path", "old", "new", "line", "message"),
    [
        (AGENT, "Grep", "Gerp", 4, 'unknown tool "Gerp"'),
        (AGENT, " Read, Grep", "\n- Read\n- TeamCreate", 6, 'unknown tool "TeamCreate"'),
        (AGENT, "opus", "opsu", 5, '"model" cannot be "opsu"'),
        (AGENT, "tools:", "tool:", 4, 'unknown key "tool"'),
        (AGENT, "tools: Read, Grep\n", "", 2, 'the file needs "tools"'),
        (AGENT, " Read, Grep", "", 4, '"tools" must be text or a list, not empty'),
        (AGENT, "model: opus", "memory: user", 5, '"memory" is not allowed here'),
        (AGENT, "Grep", "Bash(git diff:*)", 4, '"Bash(git diff:*)" grants all of Bash'),
        (AGENT, "Read", "Bash", 4, "an agent that has Bash does not get Grep"),
        (AGENT, "Finds faults", "Use when: asked", 3, 'a ":" here would start a mapping'),
        (AGENT, "Finds faults", "no", 3, 'YAML 1.1 and 1.2 read "description" differently'),
        (AGENT, "Finds faults", "2026-13-45", 2, "a YAML 1.1 reader refuses this front matter"),
        (AGENT, " faults", " --- x", 3, 'Claude Code ends the front matter at any "---", and drops the keys after it'),
        (AGENT, "Finds faults", "Finds fault #1", 3, 'a "#" cuts the description short'),
        (AGENT, "---\nname", "name", 1, "the file does not start with front matter"),
        (COMMAND, "name: argue\n", "", 2, 'the file needs "name"'),
        (COMMAND, "Bash(", "Bsah(", 4, 'unknown tool "Bsah"'),
        (COMMAND, "now", "!`echo $ARGUMENTS`", 6, "inline shell expansion is not allowed"),
        (SKILL, "Weigh.", "```!\ndate\n```", 5, "inline shell expansion is not allowed"),
        (SKILL, "name: weigh", "name: other", 2, 'the skill is named "other" here, but "weigh" on disk'),
        (HOOKS, "launch.sh", "lunch.sh", 9, 'the hook script "hooks/lunch.sh" is missing'),
        (HOOKS, "hooks/launch.sh", "../launch.sh", 9, 'the hook script "../launch.sh" is not in hooks/'),
        (HOOKS, "PreToolUse", "PreTooluse", 3, '"PreTooluse" is not a valid key'),
        (HOOKS, "Agent|", "Agnet|", 5, 'unknown tool "Agnet"'),
        (HOOKS, "matcher", "matches", 5, 'unknown key "matches"'),
        (".claude-plugin/plugin.json", "1.0.0", "1", 1, '"version" cannot be "1"'),
        (".claude-plugin/marketplace.json", "1.0", "2.0", 1, '.claude-plugin/plugin.json gives the version as "1.0.0"'),
        ("settings.json.example", "auto", "split", 1, '"teammateMode" cannot be "split"'),
    ],
)
def test_one_slip_is_one_fault_on_its_line(path, old, new, line, message):
    assert faults(edited(path, old, new)) == [(path, line, message)]


def test_a_refused_key_says_why():
    [fault] = check_bundle(edited(AGENT, "model: opus", "memory: user"), Layout.PLUGIN)
    assert fault.hint == "memory gives the agent Write and Edit, whatever its tools are: delete it"


@pytest.mark.parametrize(
    ("first", "second", "name"), [(AGENT, "agents/twin.md", "critic"), ("commands/weigh.md", SKILL, "weigh")]
)
def test_both_holders_of_a_name_are_told(first, second, name):
    text = SOUND.get(first) or SOUND[second]
    assert faults(bundle({first: text, second: text})) == [
        (first, 2, f'{second} is also named "{name}"'),
        (second, 2, f'{first} is also named "{name}"'),
    ]


def test_an_agent_may_share_a_skills_name():
    assert faults(edited(AGENT, "critic", "weigh")) == []


def test_a_name_that_claude_code_has_is_refused():
    files = bundle({"commands/review.md": SOUND[COMMAND].replace("argue", "review")})
    assert faults(files) == [("commands/review.md", 2, "Claude Code has its own /review, which wins")]


def test_a_plugin_needs_its_manifest_and_a_skill_its_file():
    assert [fault[0] for fault in faults({"skills/a/skill.md": b""})] == [
        ".claude-plugin/plugin.json",
        "skills/a/SKILL.md",
    ]


@pytest.mark.parametrize("layout", [Layout.PROJECT, Layout.USER])
def test_in_settings_only_our_own_hook_scripts_must_be_there(layout):
    ours = {"settings.json": hooks(f"{layout.shell_root}/hooks/rebut").encode()}
    assert faults(ours, layout) == [("settings.json", 9, 'the hook script "hooks/rebut/launch.sh" is missing')]
    assert faults(ours | {"hooks/rebut/launch.sh": b""}, layout) == []
    assert faults({"settings.json": hooks(f"{layout.shell_root}/theirs").encode()}, layout) == []


def test_a_folder_is_read_without_what_is_no_part_of_the_bundle(tmp_path):
    assert read_bundle(write(tmp_path, bundle({"README.md": "", "hooks/__pycache__/a.pyc": ""}))) == bundle()


@given(st.sampled_from(sorted(SOUND)), st.integers(0, 300), st.integers(0, 30), st.binary(max_size=4))
def test_a_damaged_file_gives_faults_in_the_bundle_and_never_a_crash(path, start, length, junk):
    files = bundle()
    files[path] = files[path][:start] + junk + files[path][start + length :]
    assert {label for label, *_ in faults(files)} <= set(files)


@pytest.mark.parametrize("path", sorted(SCHEMAS.glob("*.json")), ids=lambda path: path.name)
def test_each_schema_is_valid_draft_2020_12(path):
    Draft202012Validator.check_schema(json.loads(path.read_bytes()))
