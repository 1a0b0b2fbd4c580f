"""The commands that the README and the manual show, and what they are said to print."""

import re
from typing import NamedTuple

from markdown_it import MarkdownIt

from tests.support.shared import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]
_COMMAND = re.compile(r"(rebut|claude) \S|(scripts|\.ci)/\w+( |$)|/[a-z][a-z:-]*( |$)")
_NOT_COMMANDS = ("/major", "/minor", "/clear", "/usr", "/etc")


class Command(NamedTuple):
    line: str
    """One that starts with a slash is typed in Claude Code."""
    printed: list[str]


class Example(NamedTuple):
    page: str
    commands: list[Command]


def examples(pages=PAGES):
    """Each block of commands, then each command in a sentence that is more than the start of another."""
    blocks, mentions = {}, {}
    for page in pages:
        for token in MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8")):
            if token.type == "fence" and (commands := _in_block(token.info, token.content)):
                blocks.setdefault(str(commands), Example(page.stem, commands))
            for span in (each.content for each in token.children or [] if each.type == "code_inline"):
                if _COMMAND.match(span) and span not in _NOT_COMMANDS:
                    line = span.replace("/rebut:", "/")
                    mentions.setdefault(line, Example(page.stem, [Command(line, [])]))
    lines = [command.line for example in blocks.values() for command in example.commands]
    unrun = [each for line, each in mentions.items() if line == "/rebut" or not _starts_any(line, lines)]
    return [*blocks.values(), *unrun]


def is_among(shown, printed):
    """Whether these lines were printed, in this order. A `…` stands for any text."""
    rest = iter(line.strip() for line in printed.splitlines())
    patterns = (".*".join(map(re.escape, line.strip().split("…"))) for line in shown)
    return all(any(re.fullmatch(pattern, line) for line in rest) for pattern in patterns)


def _starts_any(words, lines):
    return any(f"{line} ".startswith(f"{words} ") for line in lines)


def _in_block(language, text):
    lines = text.splitlines()
    if language in ("sh", "bash", "shell"):
        return [Command(re.sub(r"\s+# .*", "", line), []) for line in lines if line]
    if language != "console":
        return [Command(line, []) for line in lines if _COMMAND.match(line)]
    commands = []
    for line in lines:
        if line.startswith(("$ ", "> ")):
            commands.append(Command(line[2:], []))
        else:
            commands[-1].printed.append(line)
    return commands
