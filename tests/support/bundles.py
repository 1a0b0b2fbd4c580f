"""A small sound plugin, for tests that break one thing in it."""

import json


def hooks(root="${CLAUDE_PLUGIN_ROOT}/hooks"):
    hook = {"type": "command", "command": f'f="{root}/launch.sh"; [ -r "$f" ] && . "$f" always; exit 0'}
    return json.dumps({"hooks": {"PreToolUse": [{"matcher": "Agent|Bash", "hooks": [hook]}]}}, indent=2)


ABOUT = {"name": "sample", "version": "1.0.0", "description": "A sample", "author": {"name": "test"}}
MARKET = {"name": "shop", "description": "A shop", "owner": {"name": "test"}, "plugins": [{**ABOUT, "source": "./"}]}
SOUND = {
    ".claude-plugin/plugin.json": json.dumps(ABOUT),
    ".claude-plugin/marketplace.json": json.dumps(MARKET),
    "agents/critic.md": "---\nname: critic\ndescription: Finds faults\ntools: Read, Grep\nmodel: opus\n---\nLook.\n",
    "commands/argue.md": "---\nname: argue\ndescription: Argues\nallowed-tools: Bash(git diff:*)\n---\nSay `go!` now\n",
    "skills/weigh/SKILL.md": "---\nname: weigh\ndescription: Weighs\n---\nWeigh.\n",
    "hooks/hooks.json": hooks(),
    "hooks/launch.sh": "exit 0\n",
    "settings.json.example": '{"teammateMode": "auto"}',
}


def bundle(more=None):
    return {path: text.encode() for path, text in (SOUND | (more or {})).items()}


def edited(path, old, new):
    assert old in SOUND[path]
    return bundle({path: SOUND[path].replace(old, new)})


def write(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder
