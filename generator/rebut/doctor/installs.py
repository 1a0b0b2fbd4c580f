"""Where rebut is installed, as seen from one project."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rebut.doctor.notes import Note, problem, warning
from rebut.doctor.programs import output_of
from rebut.install.manifest import MANIFEST
from rebut.install.site import Site
from rebut.layout import Layout


@dataclass(frozen=True)
class Install:
    layout: Layout
    root: Path
    site: Site | None = None
    plugin_id: str = ""
    enabled: bool = True

    def __str__(self) -> str:
        return f"the {self.layout.value} install"

    def command(self, verb: str) -> str:
        """What to type to install or uninstall it."""
        if self.layout is Layout.PLUGIN:
            return f"claude plugin {verb} {self.plugin_id}"
        return f"rebut {verb}{' --user' if self.layout is Layout.USER else ''}"

    @property
    def repair(self) -> str:
        again = f"{self.command('uninstall')} && " if self.layout is Layout.PLUGIN else ""
        return again + self.command("install")


def find_installs(sites: list[Site], folder: Path) -> list[Install]:
    present = [site for site in sites if (site.root / MANIFEST).exists() or (site.root / "hooks/rebut").exists()]
    return [*(Install(site.layout, site.root, site) for site in present), *_plugins(folder)]


def check_installs(installs: list[Install]) -> Iterator[Note]:
    enabled = [install for install in installs if install.enabled]
    if not installs:
        yield problem("rebut is not installed here", "rebut install, or for all your projects: rebut install --user")
    elif not enabled:
        yield problem("the plugin is disabled", installs[0].command("enable"))
    elif len(enabled) > 1:
        yield warning(
            f"rebut is installed more than once ({', '.join(install.layout.value for install in enabled)}): "
            "each event counts once, but every request lists its agents again",
            f"keep one, for example with: {enabled[-1].command('uninstall')}",
        )


def _plugins(folder: Path) -> list[Install]:
    """Claude Code lists a plugin once for each scope, other projects' too, and loads it once."""
    try:
        listed = json.loads(output_of("claude", "plugin", "list", "--json", cwd=folder))
    except ValueError:
        return []
    found = {
        entry["id"]: Install(
            Layout.PLUGIN,
            Path(entry.get("readFromFolder") or entry["installPath"]),
            None,
            entry["id"],
            entry["enabled"],
        )
        for entry in listed
        if entry["id"].startswith("rebut@") and Path(entry.get("projectPath", folder)) == folder
    }
    return list(found.values())
