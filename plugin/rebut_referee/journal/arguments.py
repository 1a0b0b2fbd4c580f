"""The command line, read by hand: flags may stand anywhere, and argparse is slow to import."""

from __future__ import annotations

from rebut_referee.errors import RefusalError
from rebut_referee.journal.text import quoted

TEXT_FILE_CHARACTERS = 1_000_000
SEE_HELP = "--help shows the usage"
# --verbose does nothing, but existing skills may pass it.
_SWITCHES = ("--json", "--allow-truncate", "--schema", "--version", "--help", "-h", "--verbose", "-v")
_TEXT_FILES = {"--input-file": "input", "--output-file": "output"}

Flags = dict[str, str]


def split_arguments(arguments: list[str]) -> tuple[list[str], Flags]:
    words: list[str] = []
    flags: Flags = {}
    rest = iter(arguments)
    for argument in rest:
        name, equals, attached = argument.partition("=")
        if argument in _SWITCHES:
            flags[argument] = ""
        elif name == "--limit" or name in _TEXT_FILES:
            flags[name] = attached if equals else next(rest, "")
            if not flags[name]:
                raise RefusalError(f"{name} needs a value", SEE_HELP)
        elif argument.startswith("-"):
            raise RefusalError(f"unknown flag {quoted(argument)}", SEE_HELP)
        else:
            words.append(argument)
    return words, flags


def given_fields(pairs: list[str], flags: Flags) -> dict[str, str]:
    fields = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not (key and equals):
            raise RefusalError(f"{quoted(pair)} is not key=value", 'quote a value with spaces: input="two words"')
        fields[key] = value
    for flag, key in _TEXT_FILES.items():
        if flag in flags and key not in fields:
            fields[key] = _read_text_file(flags[flag])
    return fields


def given_limit(flags: Flags) -> int:
    limit = flags.get("--limit", "5")
    if not (limit.isdecimal() and len(limit) <= 18):
        raise RefusalError(f"--limit is {quoted(limit)}, not a whole number")
    return int(limit)


def _read_text_file(path: str) -> str:
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read(TEXT_FILE_CHARACTERS + 1)
    except OSError as error:
        raise RefusalError(f"cannot read {quoted(path)}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise RefusalError(f"{quoted(path)} is not UTF-8", "save it as UTF-8") from error
    if len(text) > TEXT_FILE_CHARACTERS:
        raise RefusalError(f"{quoted(path)} has more than {TEXT_FILE_CHARACTERS:,} characters")
    return text
