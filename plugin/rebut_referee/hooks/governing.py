"""A project's install was compiled from the checkout's `.rebut/`, which the change under review may have edited."""

from __future__ import annotations

import hashlib
import json
import os
import re
from typing import cast

import rebut_referee
from rebut_referee.core.events import Opening
from rebut_referee.core.protocol import COMPILED_VERSION, Protocol, is_follow_up, shell_command
from rebut_referee.errors import RefusalError
from rebut_referee.hooks.event import Event
from rebut_referee.project import rulebook, withheld

_INSTALLED = ".claude/hooks/rebut"
_SPECS = [".rebut/protocols", ".rebut/roles"]
_FOLLOW_UPS = ".rebut/follow-ups"


def governing_protocol(project: str, commit: str, installed: Protocol) -> tuple[Protocol, list[str]]:
    """The protocol as the base has it, and what the result must say."""
    name = installed["name"]
    before, now, edited = _specs_then_and_now(project, commit, _SPECS)
    own = [path for path in {*before, *now} if os.path.splitext(path)[0] == f"{_SPECS[0]}/{name}"]
    overrides = any(re.search(rf"extends\W+{name}(?![\w-])", now.get(path, "")) for path in own)
    if own and not overrides and not before.keys() & own:
        return installed, [rulebook.only_in_the_change(name)]
    protocol: Protocol | None = installed
    if own and any(path.startswith(_SPECS[0]) for path in edited):
        protocol = _compiled_in(project, commit, name)
    if protocol is None or any(f"{_SPECS[1]}/{seat['role']}.md" in edited for seat in protocol["seats"].values()):
        hint = f"`rebut run {name}` reviews it by the base's rules; or add --rules checkout"
        raise RefusalError(f"the installed {name} may hold the change's own edits to .rebut/", hint)
    return protocol, []


def check_follow_ups(project: str, opening: Opening) -> None:
    """Nor may a change choose how its earlier findings are ruled on."""
    commit, parent, protocol = opening["target"]["rules_from"], opening["parent"], opening["protocol"]
    if not (commit and parent and (parent["step"] or is_follow_up(protocol))):
        return
    roles = [f"{_SPECS[1]}/{seat['role']}.md" for seat in protocol["seats"].values()]
    edited = _specs_then_and_now(project, commit, [_FOLLOW_UPS, _SPECS[1]])[2]
    if any(path in roles or path.startswith(_FOLLOW_UPS) for path in edited):
        hint = f"`{shell_command(protocol)}` goes by the base's rules; or review it with --rules checkout"
        raise RefusalError(f"the installed {protocol['name']} may hold the change's own edits to .rebut/", hint)


def _specs_then_and_now(
    project: str, commit: str, folders: list[str]
) -> tuple[dict[str, str], dict[str, str], set[str]]:
    """Their texts in the commit and on disk, and the paths where those differ."""
    before = rulebook.stored_texts(project, commit, folders)
    on_disk = [os.path.relpath(path, project) for folder in folders for path in withheld.walk(f"{project}/{folder}")]
    now = {path: rulebook.rule_text(project, None, path) or "" for path in on_disk}
    edited = {path for path in {*before, *now} if before.get(path, "").split() != now.get(path, "").split()}
    return before, now, edited


def installed_digests(event: Event) -> dict[str, str]:
    """An install in the project carries its own list. Any other knows only the referee's files."""
    if event.session.layout == "project":
        return event.installed("contents")
    package = os.path.dirname(rebut_referee.__file__)
    digests = {}
    for path in withheld.walk(package):
        with open(path, "rb") as file:
            name = f"{_INSTALLED}/rebut_referee/{os.path.relpath(path, package)}"
            digests[name] = hashlib.sha256(file.read()).hexdigest()
    return digests


def _compiled_in(project: str, commit: str, name: str) -> Protocol | None:
    try:
        compiled = json.loads(rulebook.rule_text(project, commit, f"{_INSTALLED}/protocols/{name}.json") or "{}")
    except ValueError:
        return None
    return cast(Protocol, compiled) if compiled.get("version") == COMPILED_VERSION else None
