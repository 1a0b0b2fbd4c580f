"""Two small releases of a bundle, and ways to install them and to look at the result."""

import json
import os

from rebut.install.apply import apply
from rebut.install.planner import plan_install, plan_uninstall
from rebut.install.site import project_site

OURS = {"type": "command", "command": 'sh "${CLAUDE_PROJECT_DIR}/.claude/hooks/rebut/launch.sh"', "timeout": 30}
THEIRS = {"type": "command", "command": "make lint"}
HOOKS = {"PreToolUse": [{"matcher": "Bash", "hooks": [OURS]}], "Stop": [{"hooks": [OURS]}]}
FILES = {
    "agents/rebut-critic.md": b"critic\n",
    "commands/debate.md": b"debate\n",
    "hooks/rebut/launch.sh": b"exit 0\n",
    "hooks/rebut/rebut_referee/__init__.py": b"",
    "skills/old/SKILL.md": b"old\n",
}
NEXT_HOOKS = {"PreToolUse": [{"matcher": "Bash|Agent", "hooks": [OURS]}], "SubagentStop": [{"hooks": [OURS]}]}
NEXT_FILES = {
    **{path: content for path, content in FILES.items() if not path.startswith("skills/")},
    "commands/debate.md": b"debate, better\n",
    "skills/new/SKILL.md": b"new\n",
}


def install(project, files=FILES, hooks=HOOKS, **options):
    plan = plan_install(project_site(project), files, hooks, **options)
    apply(plan)
    return plan


def upgrade(project, **options):
    return install(project, NEXT_FILES, NEXT_HOOKS, **options)


def uninstall(project, **options):
    plan = plan_uninstall(project_site(project), **options)
    apply(plan)
    return plan


def put(project, path, content):
    file = project / ".claude" / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
    return file


def settings_of(project):
    return json.loads((project / ".claude/settings.json").read_bytes())


def tree(folder):
    """Each file's bytes, each link's target, and None for each folder."""
    return {
        path.relative_to(folder).as_posix(): (
            os.readlink(path) if path.is_symlink() else path.read_bytes() if path.is_file() else None
        )
        for path in folder.rglob("*")
        if ".git" not in path.parts
    }


def mtimes(folder):
    return {path: path.lstat().st_mtime_ns for path in [folder, *folder.rglob("*")]}
