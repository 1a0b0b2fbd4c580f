"""The paths that a writing seat may edit, on either host."""

from __future__ import annotations

import os
from typing import NamedTuple

from rebut_referee.core.data import Json
from rebut_referee.core.operations import covers
from rebut_referee.core.target import Target
from rebut_referee.project.files import inside, is_protected

WRITING_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")


class Bounds(NamedTuple):
    project: str
    allowed: list[str]
    frozen: list[str]

    def objection(self, cwd: str, tool_input: Json) -> str:
        """Why the seat may not make this edit, or ""."""
        given = str(tool_input.get("file_path") or tool_input.get("notebook_path"))
        path = inside(self.project, os.path.join(cwd, os.path.expanduser(given)))
        if path is None or not covers(self.allowed, path):
            return f"{path or given} is outside this seat's paths ({', '.join(self.allowed)})."
        return f"{path} is not a seat's to change." if is_protected(path) or path in self.frozen else ""


def bounds_of(project: str, target: Target, allowed: list[str]) -> Bounds:
    return Bounds(project, allowed, [file["path"] for file in target["files"]])
