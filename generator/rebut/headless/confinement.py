"""The settings that hold a Claude Code seat in. A project's own can add deny rules to them, and nothing else."""

import os
import re
from pathlib import Path

from rebut.headless.gateways import check_gateway
from rebut.sources.documents import load_json
from rebut_referee.core.data import Json
from rebut_referee.core.operations import field, items
from rebut_referee.core.target import Target
from rebut_referee.errors import RefusalError
from rebut_referee.project import git
from rebut_referee.project.skills import claude_home
from rebut_referee.project.withheld import read_rules
from rebut_referee.store.folders import state_folder

_PROJECT_SETTINGS = (".claude/settings.json", ".claude/settings.local.json")


def seat_settings(project: str, target: Target | None = None) -> Json:
    """Refuses a project whose settings cannot be read, or that has a gateway which the user has not chosen."""
    project_settings = {name: _read(Path(project, name), name) for name in _PROJECT_SETTINGS}
    user_file = Path(claude_home(), "settings.json")
    check_gateway(project_settings, _read(user_file, str(user_file)))
    rules = [rule for settings in project_settings.values() for rule in _denials(settings)]
    outside = []
    if target:
        rules += read_rules(project, target)
        # A project in a subfolder reviews the changes of its whole repository.
        if any(path.startswith("../") for path in target["paths"]):
            here = target["copy"] or project
            outside = [os.path.normpath(os.path.join(here, os.path.relpath(git.root_of(project) or project, project)))]
    return {
        "disableAllHooks": True,
        "autoMemoryEnabled": False,
        # Otherwise an "@path" in the target would put that file in the prompt, from outside the project too.
        "env": {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"},
        "permissions": {"deny": [*_records(), *rules], "additionalDirectories": outside},
    }


def check_hooks_run() -> None:
    user_file = Path(claude_home(), "settings.json")
    if _read(user_file, str(user_file)).get("disableAllHooks"):
        raise RefusalError(
            "a hook keeps a writing seat to its paths, and hooks are off", f'take "disableAllHooks" out of {user_file}'
        )


def _records() -> list[str]:
    """Where the other seats' reports can be read."""
    folders = [os.path.join(home, "projects") for home in (state_folder(), claude_home())]
    spellings = dict.fromkeys(spell(folder) for folder in folders for spell in (os.path.abspath, os.path.realpath))
    return [f"Read(/{_literal(folder)}/**)" for folder in spellings]


def _literal(path: str) -> str:
    return re.sub(r"[\[\]\\]", "?", path)


def _read(path: Path, label: str) -> Json:
    if not path.is_file() or not path.read_bytes().strip():
        return {}
    settings = load_json(path, label).data
    return settings if isinstance(settings, dict) else {}


def _denials(settings: Json) -> list[str]:
    """Nobody is there to ask, so an `ask` rule denies."""
    permissions = settings.get("permissions")
    rules = [*items(field(permissions, "deny")), *items(field(permissions, "ask"))]
    # In a project's settings "/x" starts at the project; in ours only "./x" does.
    return [re.sub(r"^(\w+)\(/(?!/)", r"\1(./", rule) for rule in rules if isinstance(rule, str)]
