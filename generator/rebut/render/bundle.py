"""A whole bundle, rendered and validated."""

import hashlib

from rebut.compiler.library import Library
from rebut.layout import Files, Layout
from rebut.render.definitions import agent_files, command_files, skill_files
from rebut.render.hooks import hook_files, hook_settings
from rebut.render.journal import journal_files
from rebut.render.templating import MARK, as_json
from rebut.sources.diagnostics import SourceError
from rebut.validation.bundle import check_bundle
from rebut_referee import __version__

_EXAMPLE_SETTINGS = {"env": {"CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS": "1"}, "teammateMode": "in-process"}


def render_bundle(library: Library, layout: Layout) -> Files:
    files = {
        **agent_files(library, layout),
        **command_files(library),
        **skill_files(library),
        **journal_files(library.vocabulary, layout),
        **hook_files(library, layout),
        **(_plugin_files(library) if layout is Layout.PLUGIN else {}),
    }
    if layout is Layout.PROJECT:
        files[f"{layout.hooks_folder}/contents.json"] = as_json({"version": 1, "generated": MARK, **digests_of(files)})
    if faults := check_bundle(files, layout):
        raise SourceError(faults)
    return dict(sorted(files.items()))


def digests_of(files: Files) -> dict[str, str]:
    """By path in the project. A review skips a file that is byte for byte one of these."""
    return {f".claude/{path}": hashlib.sha256(content).hexdigest() for path, content in sorted(files.items())}


def _plugin_files(library: Library) -> Files:
    name, description, author = (library.bundle[key] for key in ("name", "description", "author"))
    plugin = {"name": name, "version": __version__, "description": description, "author": {"name": author}}
    listing = {"name": name, "source": "./", "description": description}
    return {
        ".claude-plugin/plugin.json": as_json({**plugin, "keywords": library.bundle["keywords"]}),
        ".claude-plugin/marketplace.json": as_json(
            {"name": name, "description": description, "owner": {"name": author}, "plugins": [listing]}
        ),
        "hooks/hooks.json": as_json({"description": MARK, "hooks": hook_settings(Layout.PLUGIN)}),
        "settings.json.example": as_json(_EXAMPLE_SETTINGS),
    }
