"""The hooks: which events we hear, the launcher, and the data that the referee reads."""

from rebut.compiler.library import Library
from rebut.layout import Files, Layout
from rebut.render.templating import as_json_by_line, render
from rebut.shipped import REFEREE
from rebut_referee.core.data import Json

_TIMEOUT_SECONDS = 120
# Event, matcher, and when launch.sh starts Python: for one of our names, while a run is open, or also in a workspace.
_HOOKS = (
    ("UserPromptExpansion", None, "named"),
    ("UserPromptSubmit", None, "open"),
    ("PreToolUse", "Skill", "named"),
    ("PreToolUse", "^(?!Skill$)", "open"),
    ("PostToolUse", "Skill", "named"),
    ("PostToolUse", "Agent|SendMessage|Bash|AskUserQuestion", "open"),
    ("PostToolUseFailure", "Agent|SendMessage|Bash", "open"),
    ("SubagentStop", None, "open"),
    ("TeammateIdle", None, "open"),
    ("Stop", None, "open"),
    ("StopFailure", None, "open"),
    ("PreCompact", None, "workspace"),
    ("SessionStart", "compact|resume", "workspace"),
)


def hook_settings(layout: Layout) -> Json:
    """The launcher is sourced, which saves a process. If it is gone or damaged, the trap keeps sh from exiting 2."""
    launcher = f"{layout.shell_root}/{layout.hooks_folder}/launch.sh"
    settings: Json = {}
    for event, matcher, when in _HOOKS:
        command = f'trap "exit 0" EXIT; f="{launcher}"; when={when}; [ -r "$f" ] && . "$f"'
        hook = {"type": "command", "command": command, "timeout": _TIMEOUT_SECONDS}
        settings.setdefault(event, []).append({**({"matcher": matcher} if matcher else {}), "hooks": [hook]})
    return settings


def shared_data(library: Library) -> Json:
    """What a run needs besides its own protocol."""
    return {"lenses": library.lenses, "vocabulary": library.vocabulary}


def hook_files(library: Library, layout: Layout) -> Files:
    protocols = library.protocols.values()
    commands = {command: protocol.name for protocol in protocols for command in protocol.compiled["commands"]}
    menu = [
        f"/{each.compiled['commands'][0]} {each.compiled['arguments']['hint']} — "
        f"{each.spec.get('use_for', each.spec['description'])} (at most {each.compiled['calls']['most']} calls)"
        for each in protocols
    ]
    bundle = {
        "version": 1,
        "agent_prefix": layout.agent_prefix,
        "commands": commands,
        "menu": menu,
        **shared_data(library),
    }
    files = {
        "launch.sh": render("launch.sh.j2", layout=layout.value, names=["rebut", *commands]),
        "referee.py": render("referee.py.j2", layout=layout.value, in_plugin=layout is Layout.PLUGIN),
        "bundle.json": as_json_by_line(bundle),
        **{f"protocols/{protocol.name}.json": as_json_by_line(protocol.compiled) for protocol in protocols},
    }
    if layout is not Layout.PLUGIN:
        files[".gitattributes"] = b"# A shell cannot read launch.sh with CRLF line ends.\n* text eol=lf\n"
        files.update(
            {path.relative_to(REFEREE.parent).as_posix(): path.read_bytes() for path in sorted(REFEREE.rglob("*.py"))}
        )
    return {f"{layout.hooks_folder}/{name}": content for name, content in files.items()}
