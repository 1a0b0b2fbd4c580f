"""The three places a bundle can live, and what differs between them."""

from enum import Enum

Files = dict[str, bytes]
"""A rendered bundle: content by POSIX path, relative to the plugin's root or to `.claude/`."""


class Layout(Enum):
    PLUGIN = "plugin"
    PROJECT = "project"
    USER = "user"

    @property
    def hooks_folder(self) -> str:
        return "hooks" if self is Layout.PLUGIN else "hooks/rebut"

    @property
    def shell_root(self) -> str:
        """The bundle's root as a hook command spells it, so that no absolute path is stored."""
        return {
            Layout.PLUGIN: "${CLAUDE_PLUGIN_ROOT}",
            Layout.PROJECT: "${CLAUDE_PROJECT_DIR}/.claude",
            Layout.USER: "${CLAUDE_CONFIG_DIR:-$HOME/.claude}",
        }[self]

    @property
    def agent_prefix(self) -> str:
        return "rebut:" if self is Layout.PLUGIN else "rebut-"
