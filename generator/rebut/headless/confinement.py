"""The settings that hold a Claude Code seat in. A project's own can add deny rules to them, and nothing else."""

import os
import re
from pathlib import Path

from rebut.sources.documents import load_json
from rebut_referee.core.data import Json
from rebut_referee.core.operations import field, items
from rebut_referee.store.folders import state_folder

_PROJECT_SETTINGS = (".claude/settings.json", ".claude/settings.local.json")


def seat_settings(project: str) -> Json:
    return {
        "disableAllHooks": True,
        "autoMemoryEnabled": False,
        # Otherwise an "@path" in the target would put that file in the prompt, from outside the project too.
        "env": {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"},
        "permissions": {"deny": [*_records(), *_project_rules(Path(project))]},
    }


def _records() -> list[str]:
    """Where the other seats' reports can be read."""
    claude_home = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    folders = (state_folder(), os.path.join(claude_home, "projects"))
    spellings = dict.fromkeys(spell(folder) for folder in folders for spell in (os.path.abspath, os.path.realpath))
    return [f"Read(/{_literal(folder)}/**)" for folder in spellings]


def _literal(path: str) -> str:
    return re.sub(r"[\[\]\\]", "?", path)


def _project_rules(project: Path) -> list[str]:
    """Nobody is there to ask, so an `ask` rule denies. A file that cannot be read stops the run."""
    files = [name for name in _PROJECT_SETTINGS if (project / name).is_file() and (project / name).stat().st_size]
    permissions = [field(load_json(project / name, name).data, "permissions") for name in files]
    rules = [rule for each in permissions for kind in ("deny", "ask") for rule in items(field(each, kind))]
    # In a project's settings "/x" starts at the project; in ours only "./x" does.
    return [re.sub(r"^(\w+)\(/(?!/)", r"\1(./", rule) for rule in rules if isinstance(rule, str)]
