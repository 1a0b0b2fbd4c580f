"""Find installed skills by name. The SKILL.md of a skill is all that the referee reads outside the project."""

from __future__ import annotations

import contextlib
import glob
import os
import re

from rebut_referee.core.data import Json
from rebut_referee.errors import RefusalError
from rebut_referee.project.files import inside, read_text


def claude_home() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")


def look_up(project: str, names: list[object]) -> Json:
    texts = {name: _text(project, name) for name in map(str, filter(None, names))}
    return {
        "found": [{"name": name, "text": text} for name, text in texts.items() if text is not None],
        "missing": [name for name, text in texts.items() if text is None],
    }


def _text(project: str, name: str) -> str | None:
    match = re.fullmatch(r"/?(?:([\w-]+):)?([\w-]+)", name)
    if not match:
        return None
    plugin, file = match[1], os.path.join("skills", match[2], "SKILL.md")
    own = [os.path.join(project, ".claude", file)] if inside(project, os.path.join(".claude", file)) else []
    cached = glob.glob(os.path.join(glob.escape(claude_home()), "plugins", "cache", "*", plugin or "*", "*", file))
    for path in ([] if plugin else [*own, os.path.join(claude_home(), file)]) + sorted(cached, reverse=True):
        with contextlib.suppress(RefusalError):
            return read_text(path)
    return None
