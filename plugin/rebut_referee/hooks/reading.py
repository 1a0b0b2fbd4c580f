"""A seat's reads and searches: keep them from what is withheld, and turn them to the head under review."""

from __future__ import annotations

import os
import re

from rebut_referee.core.data import Json
from rebut_referee.core.events import Opening
from rebut_referee.hooks.event import Event
from rebut_referee.project.withheld import below, why_withheld, withheld_patterns
from rebut_referee.project.worktrees import nearest_checkout
from rebut_referee.runs.heads import copy_root

READING = ("Read", "Grep", "Glob")


def in_the_copy(event: Event, opening: Opening) -> Json:
    """Allows a call whose real path is inside the copy, once a path in the checkout has been turned into one."""
    if not opening["target"]["copy"] or not _path(event).isprintable():
        return {}
    copy, checkout = copy_root(opening), nearest_checkout(opening["project"]) or opening["project"]
    call, path = dict(event.input), os.path.normpath(_path(event))
    if event.tool == "Glob":
        pattern = str(call.get("pattern"))
        if root := next((root for root in (copy, checkout) if _holds(root, pattern)), None):
            path, pattern = root, pattern.removeprefix(root).lstrip("/")
        if re.search(r"\.\.|(?:^|[{,])[/~]", pattern):
            return {}
        call["pattern"] = pattern
    if _holds(checkout, path) and not _holds(copy, path):
        path = os.path.join(copy, os.path.relpath(path, checkout))
    real = os.path.realpath(path)
    return event.allow({**call, _key(event): real}) if _holds(copy, real) else {}


def without_withheld(event: Event, opening: Opening) -> Json:
    project, target, path = opening["project"], opening["target"], _path(event)
    if why := why_withheld(project, target, path):
        return event.deny(f"That is {why}. Go on without it.")
    if event.tool != "Grep" or not os.path.isdir(path):
        return {}
    folder = os.path.realpath(path)
    tails = [tail for pattern in withheld_patterns(project, target) for tail in below(folder, pattern)]
    if not tails:
        return {}
    # Grep splits its globs at spaces and commas.
    exclusions = ["!**/" + re.sub(r"[\s,{}]", "?", tail) for tail in tails]
    # The last glob that matches a file decides, so none of the seat's own can bring one back.
    globs = " ".join([str(event.input.get("glob") or ""), *dict.fromkeys(exclusions)])
    return event.rewrite({**event.input, "path": folder, "glob": globs.strip()})


def _key(event: Event) -> str:
    return "file_path" if event.tool == "Read" else "path"


def _path(event: Event) -> str:
    return os.path.join(event.cwd, os.path.expanduser(str(event.input.get(_key(event)) or "").strip()))


def _holds(folder: str, path: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")
