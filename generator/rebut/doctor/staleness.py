"""Files that differ from what this release would install."""

from collections.abc import Iterator

from rebut.doctor.installs import Install
from rebut.doctor.notes import Note, ok, problem
from rebut.install.ignored import ignored_part
from rebut.install.manifest import digest
from rebut.install.plan import Write
from rebut.install.planner import plan_install
from rebut.install.site import Site
from rebut.layout import Files
from rebut.render.hooks import hook_settings
from rebut_referee.text import counted

_MOST_NAMED = 3


def check_files(install: Install, files: Files) -> list[Note]:
    faults = _in_site(install, install.site, files) if install.site else _in_plugin(install, files)
    return list(faults) or [ok(f"{install} in {install.root} is up to date")]


def _in_site(install: Install, site: Site, files: Files) -> Iterator[Note]:
    plan = plan_install(site, files, hook_settings(site.layout))
    if plan.stale:
        paths = [change.path for change in plan.changes if isinstance(change, Write)]
        yield problem(f"{install} is stale: {_some(paths) or 'its manifest'}", install.repair)
    if fault := ignored_part(site, files):
        yield problem(fault, "commit it with git add --force")
    for kept in plan.kept:
        if kept.incomplete:
            fix = (
                f"{install.repair} --force, which backs it up" if kept.forceable else f"move it, then {install.repair}"
            )
            yield problem(f"{site.folder / kept.path} {kept.reason}", fix)


def _in_plugin(install: Install, files: Files) -> Iterator[Note]:
    stale = [
        name
        for name, content in files.items()
        if not (install.root / name).is_file() or digest((install.root / name).read_bytes()) != digest(content)
    ]
    if stale:
        yield problem(
            f"{install} in {install.root} differs from this rebut: {_some(stale)}",
            f"bring the clone and the rebut command to one release, then: {install.repair}",
        )


def _some(paths: list[str]) -> str:
    more = f", and {counted(len(paths) - _MOST_NAMED, 'more file')}" if len(paths) > _MOST_NAMED else ""
    return ", ".join(paths[:_MOST_NAMED]) + more
