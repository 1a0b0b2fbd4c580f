"""The user's own commands, skills and agents that have taken a name of ours."""

import re
from collections.abc import Iterator
from pathlib import Path

from rebut.compiler.library import Library
from rebut.doctor.installs import Install
from rebut.doctor.notes import Note, problem
from rebut.install.site import Site
from rebut.layout import Layout
from rebut.render.templating import MARK

_NAME = re.compile(r"""^name:\s*["']?([^\s"']+)""", re.MULTILINE)


def check_shadows(sites: list[Site], installs: list[Install], library: Library) -> Iterator[Note]:
    yield from _commands(sites, installs, library)
    names = {install.layout.agent_prefix + role for install in installs for role in library.roles}
    for path in (path for site in sites for path in sorted(site.folder.glob("agents/**/*.md"))):
        if not _is_ours(path) and (name := _NAME.search(_text(path))) and name[1] in names:
            yield problem(f"{path} is named {name[1]}, and can run in place of our agent", "give it another name")


def _commands(sites: list[Site], installs: list[Install], library: Library) -> Iterator[Note]:
    """The user's commands win over the project's, and both over a plugin's."""
    in_plugin = any(install.layout is Layout.PLUGIN for install in installs)
    for name in ["rebut", *(name for each in library.protocols.values() for name in each.compiled["commands"])]:
        places = (f"skills/{name}/SKILL.md", f"commands/{name}.md")
        paths = (site.folder / place for site in reversed(sites) for place in places)
        winner = next(filter(Path.is_file, paths), None)
        if winner and not _is_ours(winner):
            yield problem(f"/{name} runs {winner}, not rebut", "rename it" + f", or type /rebut:{name}" * in_plugin)


def _is_ours(path: Path) -> bool:
    return MARK in _text(path)


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
