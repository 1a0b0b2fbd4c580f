"""A project's own specs, and the `rebut` command run inside it."""

import re
import shutil

import yaml
from click.testing import CliRunner

from rebut.cli import main
from rebut.compiler.library import load_library
from rebut.shipped import SPECS
from rebut.sources.diagnostics import SourceError
from tests.support.conversation import Conversation
from tests.support.shared import ROOT

BASE = {
    "version": "1",
    "name": "mine",
    "command": "mine",
    "description": "A review.",
    "authority": "read-only",
    "seats": "{critic: {role: devils-advocate}, judge: {role: arbiter}}",
    "shapes": "{note: {say: text}, fault: {title: text, level: {one_of: [high, low]}}}",
    "outcomes": "[{name: done, means: Done.}]",
}
ATTACK = "{id: attack, seat: critic, goal: G, sees: [target], returns: {faults: {list: fault, ids: F}, say: text}}"


def spec(*steps, first=ATTACK, **keys):
    """A valid spec with more steps, and other top-level keys; None takes a key out."""
    lines = [f"{key}: {text}" for key, text in (BASE | keys).items() if text is not None]
    return "\n".join([*lines, "steps:", *(f"  - {step}" for step in (first, *steps) if step), ""])


def asks(name, seat, more=""):
    return f"{{id: {name}, seat: {seat}, goal: G, returns: note, {more}}}"


def write(project, name, content):
    path = project / ".rebut" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    text = yaml.safe_dump(content, sort_keys=False) if isinstance(content, dict) else content
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def shipping_only(folder, *protocols):
    """The shipped specs with fewer protocols, which load sooner."""
    shutil.copytree(SPECS, folder, ignore=shutil.ignore_patterns("follow-ups"))
    for path in folder.glob("protocols/*.yaml"):
        if path.stem not in protocols:
            path.unlink()
    return folder


def faults_in(project, specs=SPECS):
    """Each as the text that its place marks, its message and its hint."""
    try:
        load_library(project, specs)
    except SourceError as error:
        return [(_marked(each.place), each.message, each.hint) for each in error.diagnostics]
    return []


def _marked(place):
    return place.source_line[place.column - 1 :][: place.length]


def rebut(*arguments, **options):
    return CliRunner().invoke(main, arguments, prog_name="rebut", **options)


def installed(project, script):
    """A conversation with what `rebut install` has just put into the project."""
    done = rebut("install", "--project", str(project))
    assert done.exit_code == 0, done.output
    return Conversation(project, script, hooks=project / ".claude/hooks/rebut", layout="project")


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", text)
