"""What the shell brings to a target: the user's programs, and the specs of the base."""

import functools
import os
import subprocess
from pathlib import Path

from rebut.compiler.library import Library, load_library
from rebut.layout import Layout
from rebut.render.bundle import digests_of, render_bundle
from rebut.sources.diagnostics import SourceError
from rebut_referee.errors import RefusalError
from rebut_referee.project import rulebook
from rebut_referee.project.where import Where
from rebut_referee.text import one_line


def shell_where(project: str, stdin: str | None) -> Where:
    return Where(project, os.getcwd(), stdin=stdin, call=functools.cache(functools.partial(_call, project)))


def governing_library(project: str, commit: str | None, name: str) -> tuple[Library, list[str]]:
    """The base's specs, unless only the checkout has this protocol; and what the result must say."""
    if commit is None:
        return load_library(Path(project)), []
    with rulebook.rules_folder(project, commit) as folder:
        try:
            library = load_library(Path(folder))
        except SourceError as error:
            fault = error.diagnostics[0].message
            raise RefusalError(f"the base's .rebut/ does not compile: {fault}", "use --rules checkout") from None
    try:
        library.protocol_named(name)
    except RefusalError:
        return load_library(Path(project)), [rulebook.only_in_the_change(name)]
    return library, []


def installed_digests(library: Library) -> dict[str, str]:
    return digests_of(render_bundle(library, Layout.PROJECT))


def _call(project: str, command: tuple[str, ...]) -> str:
    try:
        done = subprocess.run(command, cwd=project, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    except FileNotFoundError:
        hint = "install it, or fetch the branch yourself and name that"
        raise RefusalError(f"{command[0]} is not on PATH", hint) from None
    if done.returncode:
        cause = one_line(done.stderr.decode("utf-8", "replace"), 400)
        raise RefusalError(f"{command[0]} {command[1]} failed: {cause}", "try it by hand in the project")
    return done.stdout.decode("utf-8", "replace")
