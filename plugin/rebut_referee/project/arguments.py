"""Read a command's raw arguments. No shell is involved: quotes group words, and nothing expands."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable
from typing import NamedTuple

from rebut_referee import limits
from rebut_referee.core.data import Json
from rebut_referee.core.dossier import looks_like_an_id
from rebut_referee.core.protocol import ArgumentRules, Option
from rebut_referee.errors import RefusalError
from rebut_referee.text import one_line

QUOTES = ('"', "'", "“")
_QUOTED = r'"(?:[^"\\]|\\.){0,4000}"|\'[^\']{0,4000}\'|“[^”]{0,4000}”'
_WORD = re.compile(rf"(?:@|--[a-z-]{{1,30}}=)?(?:{_QUOTED})(?!\S)|(?:\\ |\S)+", re.DOTALL)
_FLAG = r"--[A-Za-z][\w-]*(?:=.*)?|-[A-Za-z]{1,10}"
_TARGET_OPTIONS: dict[str, Json] = {
    "diff": {"diff": {"bare": True}, "staged": {"bare": True}, "pr": {}, "rules": {}},
    "run": {"run": {}},
    "review": {"run": {}},
}


class Word(NamedTuple):
    raw: str
    gap: str
    """The white space before it, kept so that free text arrives intact."""

    @property
    def text(self) -> str:
        return unquoted(self.raw)


class Exact(Word):
    """Its quotes have been taken off already, so any that are left belong to the word."""

    @property
    def text(self) -> str:
        return self.raw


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


def target_options(rules: ArgumentRules) -> Json:
    return {name: rule for kind in rules["target"] for name, rule in _TARGET_OPTIONS.get(kind, {}).items()}


def read_arguments(
    words: list[Word], rules: ArgumentRules, is_file: Callable[[str], bool], is_target: Callable[[Word], bool]
) -> Arguments:
    """`rules` is a protocol's `arguments`. Flags stand at either end: within a question they are words of it."""
    known = {**target_options(rules), **rules["options"]}
    start, end = _question(words, known, is_target)
    leading, options = _take_options(words[:start], known, {})
    trailing, options = _take_options(words[end:], known, options)
    _refuse_unknown(words[start:end], known, strict=bool({"diff", "files"} & set(rules["target"])))
    rest = [*leading, *words[start:end], *trailing]
    for name in options.keys() ^ known.keys():
        if known[name].get("required") and any(word.raw.partition("=")[0] == f"--{name}" for word in rest):
            raise _loose_value(f"--{name}")
    for name, rule in rules["options"].items():
        options[name] = _checked(name, options.get(name, rule.get("default")), rule)
    if "after_bar" in rules:
        rest, options[rules["after_bar"]] = _split_at_bar(rest, is_file)
    return Arguments(rest, options)


def refuse_loose_values(words: list[Word], flags: set[str]) -> None:
    """For flags whose value is a command. Other flags and findings' ids may follow it."""
    last_places = {word.raw.partition("=")[0]: place for place, word in enumerate(words)}
    for flag in flags & last_places.keys():
        first, *rest = words[last_places[flag] :]
        given = [Word(first.raw.partition("=")[2], ""), *rest] if "=" in first.raw else rest
        is_bare = len(given) > 1 and not given[0].raw.startswith(QUOTES) and " " not in given[0].raw
        if is_bare and not given[1].raw.startswith("--") and not looks_like_an_id(given[1].raw):
            raise _loose_value(flag)


def _loose_value(flag: str) -> RefusalError:
    return RefusalError(f"words follow the value of {flag}", "put the whole value in quotes, at the end")


def _question(words: list[Word], known: Json, is_target: Callable[[Word], bool]) -> tuple[int, int]:
    """Where it starts, after the leading flags and targets, and where the trailing flags do."""
    start = 0
    while start < len(words) and (width := _width(words[start], known) or is_target(words[start])):
        start += width
    end = len(words)
    while end > start:
        if end - 2 >= start and _width(words[end - 2], known) == 2:
            end -= 2
        elif _width(words[end - 1], known):
            end -= 1
        else:
            break
    return min(start, end), end


def _width(word: Word, known: Json) -> int:
    """How many words an option takes with its value, or 0 if this is none."""
    name, equals, _ = word.raw[2:].partition("=")
    if not word.raw.startswith("--") or name not in known:
        return 0
    return 1 if equals or known[name].get("bare") else 2


def _refuse_unknown(question: list[Word], known: Json, *, strict: bool) -> None:
    """A mistyped flag must not be reviewed as a question. A task in words may well end with a flag."""
    flags = [f"--{name}" for name in known]
    ends_as_a_sentence = bool(question) and question[-1].raw.endswith(("?", ".", "!"))
    for position, word in enumerate(question):
        name = word.raw.partition("=")[0]
        trails = position >= len(question) - 2 and not ends_as_a_sentence and word.raw.startswith("--")
        if (position == 0 or trails) and name not in flags and re.fullmatch(_FLAG, word.raw):
            close = difflib.get_close_matches(name[:60], flags, 1, 0.7)
            if close or strict or position == 0:
                hint = f"did you mean {close[0]}?" if close else "if it is part of a question, put that in quotes"
                raise RefusalError(f"unknown option {one_line(name, 60)}", hint)
    for position, word in enumerate(question[:-1]):
        if _width(word, known) == 2 and question[position + 1].raw.startswith(QUOTES):
            _value(word.raw[2:], question[position + 1])


def _take_options(words: list[Word], known: Json, options: Json) -> tuple[list[Word], Json]:
    rest: list[Word] = []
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
    if word.raw.startswith(QUOTES) and word.text == word.raw and not isinstance(word, Exact):
        raise RefusalError(f"the quote after --{name} is never closed")
    return word.text


def _checked(name: str, value: str | None, rule: Option) -> str | None:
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
