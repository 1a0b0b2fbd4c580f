"""Read a command's raw arguments. No shell is involved: quotes group words, and nothing expands."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from rebut_referee import limits
from rebut_referee.core.data import Json
from rebut_referee.errors import RefusalError

_QUOTED = r'"(?:[^"\\]|\\.){0,4000}"|\'[^\']{0,4000}\'|“[^”]{0,4000}”'
_WORD = re.compile(rf"(?:@|--[a-z-]{{1,30}}=)?(?:{_QUOTED})(?!\S)|(?:\\ |\S)+", re.DOTALL)
_TARGET_OPTIONS: dict[str, Json] = {
    "diff": {"diff": {"bare": True}, "staged": {"bare": True}},
    "run": {"run": {}},
}


class Word(NamedTuple):
    raw: str
    gap: str
    """The white space before it, kept so that free text arrives intact."""

    @property
    def text(self) -> str:
        return unquoted(self.raw)


class Arguments(NamedTuple):
    words: list[Word]
    options: Json


def unquoted(raw: str) -> str:
    if re.fullmatch(_QUOTED, raw, re.DOTALL):
        return raw[1:-1].replace('\\"', '"') if raw[0] == '"' else raw[1:-1]
    return raw


def joined(words: list[Word]) -> str:
    return words[0].text if len(words) == 1 else "".join(word.gap + word.raw for word in words).strip()


def split_words(raw: str) -> list[Word]:
    if len(raw) > limits.ARGUMENT_CHARACTERS:
        raise RefusalError(
            f"the arguments are longer than {limits.ARGUMENT_CHARACTERS:,} characters", "put the text in a file"
        )
    words, position = [], 0
    for match in _WORD.finditer(raw):
        words.append(Word(match[0], raw[position : match.start()]))
        position = match.end()
    return words


def read_arguments(words: list[Word], rules: Json, is_file: Callable[[str], bool]) -> Arguments:
    """`rules` is a protocol's `arguments`. An unknown --word is left in the text, where a question may need it."""
    known = dict(rules["options"])
    for kind in rules["target"]:
        known.update(_TARGET_OPTIONS.get(kind, {}))
    rest, options = _take_options(words, known)
    for name, rule in rules["options"].items():
        options[name] = _checked(name, options.get(name, rule.get("default")), rule)
    if "after_bar" in rules:
        rest, options[rules["after_bar"]] = _split_at_bar(rest, is_file)
    return Arguments(rest, options)


def _take_options(words: list[Word], known: Json) -> tuple[list[Word], Json]:
    rest: list[Word] = []
    options: Json = {}
    queue = iter(words)
    for word in queue:
        name, equals, value = word.raw[2:].partition("=")
        if not word.raw.startswith("--") or name not in known:
            rest.append(word)
        elif name in options:
            raise RefusalError(f"--{name} is given twice")
        elif equals or known[name].get("bare"):
            options[name] = _value(name, Word(value, ""))
        else:
            options[name] = _value(name, next(queue, None))
    return rest, options


def _value(name: str, word: Word | None) -> str:
    if word is None:
        raise RefusalError(f"--{name} needs a value")
    if word.raw.startswith(('"', "'", "“")) and word.text == word.raw:
        raise RefusalError(f"the quote after --{name} is never closed")
    return word.text


def _checked(name: str, value: str | None, rule: Json) -> str | None:
    if rule.get("required") and not (value or "").strip():
        raise RefusalError(f"--{name} is required")
    if value is not None and value not in rule.get("one_of", [value]):
        raise RefusalError(f"--{name} must be one of {', '.join(rule['one_of'])}, not {value!r}")
    return value


def _split_at_bar(words: list[Word], is_file: Callable[[str], bool]) -> tuple[list[Word], str | None]:
    """A file's name may hold a bar too, so the split falls where what comes before it is a file."""
    text = "".join(word.gap + word.raw for word in words).strip()
    bars = [match.start() for match in re.finditer(r"\|", text)][:20]
    if not bars or is_file(text):
        return words, None
    cut = next((bar for bar in bars if is_file(text[:bar].strip())), bars[0])
    return split_words(text[:cut]), unquoted(text[cut + 1 :].strip()) or None
