"""Agents, commands and skills: each file alone, and then their names together."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from rebut.sources.diagnostics import Diagnostic, quoted
from rebut.sources.documents import Document, parse_front_matter
from rebut.sources.schema_check import check
from rebut.sources.text import Source
from rebut.validation.front_matter import ambiguities
from rebut.validation.names import TAKEN_NAMES
from rebut.validation.tools import misleading_grants, unknown_tools

KINDS = re.compile(r"(?P<agent>agents/.+\.md)|(?P<command>commands/.+\.md)|(?P<skill>skills/[^/]+/SKILL\.md)")
INLINE_SHELL = re.compile(r"(?<!\S)!`|```!")


@dataclass(frozen=True)
class Prompt:
    kind: str
    source: Source
    document: Document
    body: str

    @property
    def name(self) -> str | None:
        name = self.document.data.get("name") if isinstance(self.document.data, dict) else None
        return name if isinstance(name, str) else None

    @property
    def name_on_disk(self) -> str:
        path = PurePosixPath(self.source.label)
        return path.parent.name if self.kind == "skill" else path.stem


def kind_of(path: str) -> str | None:
    return match.lastgroup if (match := KINDS.fullmatch(path)) else None


def parse_prompt(kind: str, text: str, path: str) -> Prompt:
    return Prompt(kind, Source(text, path), *parse_front_matter(text, path))


def check_prompt(prompt: Prompt) -> Iterator[Diagnostic]:
    document = prompt.document
    yield from check(document, prompt.kind)
    if not isinstance(document.data, dict):
        return
    yield from ambiguities(document)
    for key in ("tools", "disallowedTools", "allowed-tools"):
        yield from unknown_tools(document, key)
    if prompt.kind == "agent":
        yield from misleading_grants(document)
    else:
        yield from _inline_shell(prompt)
        yield from _unreachable_name(prompt)


def duplicate_names(prompts: list[Prompt]) -> Iterator[Diagnostic]:
    """Agents have names of their own, while commands and skills share theirs."""
    holders = defaultdict(list)
    for prompt in prompts:
        if prompt.name:
            holders[prompt.kind == "agent", prompt.name].append(prompt)
    for (_, name), (first, *others) in holders.items():
        for other in others:
            for here, there in ((first, other), (other, first)):
                message = f"{there.source.label} is also named {quoted(name)}"
                yield Diagnostic(here.document.place(("name",)), message, "rename one of them")


def _inline_shell(prompt: Prompt) -> Iterator[Diagnostic]:
    text = prompt.source.text
    for found in INLINE_SHELL.finditer(text, len(text) - len(prompt.body)):
        hint = "it would run as the prompt loads, with any arguments unquoted: ask for a Bash call instead"
        yield Diagnostic(prompt.source.place(*found.span()), "inline shell expansion is not allowed", hint)


def _unreachable_name(prompt: Prompt) -> Iterator[Diagnostic]:
    place = prompt.document.place(("name",))
    if prompt.name in TAKEN_NAMES:
        yield Diagnostic(place, f"Claude Code has its own /{prompt.name}, which wins", "choose another name")
    if prompt.name and prompt.name != prompt.name_on_disk:
        message = f"the {prompt.kind} is named {quoted(prompt.name)} here, but {quoted(prompt.name_on_disk)} on disk"
        yield Diagnostic(place, message, "rename one of them")
