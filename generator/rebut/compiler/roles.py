"""A role: an agent's prompt, tools and model."""

import re
from dataclasses import dataclass
from pathlib import Path

from rebut.sources.diagnostics import Diagnostic, Place, SourceError
from rebut.sources.documents import load_front_matter
from rebut.sources.schema_check import check
from rebut_referee.core.data import Json

NAME = r"[a-z](-?[a-z0-9]){0,39}"
SHELL_EXPANSION = r"!`|```!"
SHELL_HINT = 'Claude Code runs what follows "!`"; put a space between the two signs'
_WRITING = ("Write", "Edit", "NotebookEdit", "Bash")


@dataclass(frozen=True)
class Role:
    name: str
    settings: Json
    prompt: str

    @property
    def tools(self) -> list[str]:
        return list(self.settings["tools"])

    @property
    def writing_tools(self) -> list[str]:
        return [tool for tool in self.tools if tool in _WRITING]


def load_role(path: Path, label: str, replaced: Role | None = None) -> Role:
    document, prompt = load_front_matter(path, label)
    faults = check(document, "role")
    if replaced and not replaced.writing_tools and not faults:
        faults += [
            Diagnostic(
                document.place(("tools", index)),
                f'"{replaced.name}" reviews in the shipped protocols, so it cannot have {tool}',
                "take the tool out, or give this role a name of its own",
            )
            for index, tool in enumerate(document.data["tools"])
            if tool in _WRITING
        ]
    if not re.fullmatch(NAME, path.stem):
        faults.append(
            Diagnostic(
                Place(label), "the file's name is not a role's name", "use lower-case letters, digits and hyphens"
            )
        )
    if not prompt.strip():
        faults.append(Diagnostic(Place(label), "the role has no prompt", "write it below the front matter"))
    lines = [*document.source.text.split("\n")[:-1], "---", *prompt.split("\n")]
    for number, line in enumerate(lines, start=1):
        if found := re.search(SHELL_EXPANSION, line):
            place = Place(label, number, found.start() + 1, len(found[0]), line)
            faults.append(Diagnostic(place, "this shell expansion would run a program", SHELL_HINT))
    if faults:
        raise SourceError(faults)
    return Role(path.stem, {key: value for key, value in document.data.items() if key != "version"}, prompt.strip())
