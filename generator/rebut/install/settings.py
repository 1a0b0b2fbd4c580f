"""Our entries in settings.json: the hooks, and the keys that turn agent teams on."""

import json
from typing import Any

from rebut.install.settings_file import SettingsFile, dotted

Hooks = dict[str, list[dict[str, Any]]]
LAUNCHER = "/hooks/rebut/launch.sh"
TEAMS_FLAG = ("env", "CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS")
TEAMMATE_MODE = ("teammateMode",)
TEAMS = {TEAMS_FLAG: "1", TEAMMATE_MODE: "in-process"}
IF_IT_DIFFERS = {
    TEAMS_FLAG: "that is what turns agent teams on",
    TEAMMATE_MODE: "the referee cannot see teammates in split panes",
}


def set_hooks(settings: SettingsFile, wanted: Hooks) -> None:
    """Events that are right stay untouched. New entries go in first, so that no list is emptied on the way."""
    outdated = {}
    for event in dict.fromkeys([*wanted, *_events(settings)]):
        ours = our_groups(settings, event)
        if list(ours.values()) != wanted.get(event, []):
            outdated[event] = ours
            for group in wanted.get(event, []):
                settings.add(("hooks", event), group)
    for event, ours in outdated.items():
        for index in reversed(ours):
            _remove_ours(settings, ("hooks", event, index))


def our_groups(settings: SettingsFile, event: str) -> dict[int, dict[str, Any]]:
    """Each matcher group that holds a hook of ours, by its index, without anybody else's hooks."""
    return {
        index: {**group, "hooks": ours}
        for index, group in enumerate(_as_list(settings.json.get(("hooks", event))))
        if isinstance(group, dict) and (ours := list(filter(_is_ours, _as_list(group.get("hooks")))))
    }


def turn_teams_on(settings: SettingsFile) -> dict[tuple[str, ...], str]:
    """Returns what to say of each key that the user has set otherwise, and that is kept."""
    settings.record.teams = True
    kept = {}
    for path, value in TEAMS.items():
        if not settings.json.has(path):
            settings.add(path[:-1], value, path[-1])
            settings.record.added = sorted({*settings.record.added, dotted(path)})
        elif (theirs := settings.json.get(path)) != value:
            kept[path] = f'has {path[-1]} {json.dumps(theirs)}; set it to "{value}": {IF_IT_DIFFERS[path]}'
    return kept


def take_teams_out(settings: SettingsFile) -> None:
    for path, value in TEAMS.items():
        if dotted(path) in settings.record.added and settings.json.get(path) == value:
            settings.remove(path)


def _remove_ours(settings: SettingsFile, group: tuple[str | int, ...]) -> None:
    hooks = settings.json.get((*group, "hooks"))
    if all(map(_is_ours, hooks)):
        settings.remove(group)
        return
    for index in reversed(range(len(hooks))):
        if _is_ours(hooks[index]):
            settings.remove((*group, "hooks", index))


def _events(settings: SettingsFile) -> list[str]:
    hooks = settings.json.get(("hooks",))
    return list(hooks) if isinstance(hooks, dict) else []


def _is_ours(hook: Any) -> bool:
    return isinstance(hook, dict) and LAUNCHER in str(hook.get("command"))


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
