"""All the checks, in the order in which their faults are best mended."""

from collections.abc import Iterator
from pathlib import Path

from rebut.compiler.library import Library, load_library
from rebut.doctor.configuration import check_configuration
from rebut.doctor.firing import fire_hooks
from rebut.doctor.installs import Install, check_installs, find_installs
from rebut.doctor.notes import Note, problem
from rebut.doctor.programs import check_claude_code, check_python, check_vendors
from rebut.doctor.shadows import check_shadows
from rebut.doctor.staleness import check_files
from rebut.install.site import Site, user_site
from rebut.layout import Layout
from rebut.render.bundle import render_bundle
from rebut_referee.errors import RefusalError
from rebut_referee.project.config import project_config


def examine(project: Path) -> Iterator[Note]:
    sites = _sites(project)
    yield check_claude_code()
    yield (python := check_python())
    yield from check_vendors()
    yield from check_configuration(sites, project)
    installs = find_installs(sites, project)
    yield from check_installs(installs)
    installs = [install for install in installs if install.enabled]
    shipped, own = load_library(None), None
    try:
        own = load_library(project)
        project_config(str(project))
    except RefusalError as refusal:
        yield problem(str(refusal), f"mend it in {project / '.rebut'}")
    if own and installs and installs[0].layout is not Layout.PROJECT and _differ(own, shipped):
        yield problem("this project's own specs in .rebut/ are not installed", "rebut install")
    for install in installs:
        if library := own if install.layout is Layout.PROJECT else shipped:
            yield from _examine_install(install, library, has_python=python.level == "ok")
    yield from check_shadows(sites, installs, own or shipped) if installs else ()


def _sites(project: Path) -> list[Site]:
    """The project's, then the user's. In the home folder they are the same."""
    own, user = Site(project / ".claude", project), user_site()
    return [user] if own.root == user.root else [own, user]


def _differ(own: Library, shipped: Library) -> bool:
    specs, shipped_specs = ([each.spec for each in library.protocols.values()] for library in (own, shipped))
    return specs != shipped_specs or own.roles != shipped.roles


def _examine_install(install: Install, library: Library, *, has_python: bool) -> Iterator[Note]:
    try:
        files = render_bundle(library, install.layout)
        notes = check_files(install, files)
    except RefusalError as refusal:
        yield problem(
            f"{install} cannot be checked: {refusal.message.splitlines()[0]}", f"`{install.repair}` says more"
        )
        return
    yield from notes
    # A project's hooks come from a clone, so they are run only if they are ours to the byte.
    if has_python and all(note.level == "ok" for note in notes):
        yield fire_hooks(install, files, library)
