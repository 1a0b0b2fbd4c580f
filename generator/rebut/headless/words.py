"""Turn what the shell passed into a protocol's arguments."""

import re
import sys
from collections.abc import Sequence

from rebut.sources.diagnostics import suggest
from rebut_referee import limits
from rebut_referee.core.protocol import ArgumentRules
from rebut_referee.errors import RefusalError
from rebut_referee.project.arguments import Exact, Word, target_options

STDIN = "-"


def words_of(arguments: Sequence[str], rules: ArgumentRules, own_options: list[str]) -> list[Word]:
    """A mistyped option must not be reviewed as part of a question."""
    of_targets = [f"--{name}" for name in target_options(rules)]
    known = [*of_targets, *(f"--{name}" for name in rules["options"])]
    options = [found[1] for word in arguments if (found := re.match(r"(--[\w-]+)(=|\Z)", word))]
    for option in options:
        if option not in known:
            raise RefusalError(f"unknown option {option}", suggest(option, [*known, *own_options]))
        if option in of_targets and STDIN in arguments:
            raise RefusalError(f"{option} and standard input are both targets", "give one or the other")
    return [Exact(word, " ") for word in arguments if word != STDIN]


def piped_text() -> str:
    data = sys.stdin.buffer.read(limits.TARGET_BYTES + 1)
    if len(data) > limits.TARGET_BYTES:
        raise RefusalError(f"standard input is larger than {limits.TARGET_BYTES:,} bytes", "give less at a time")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise RefusalError("standard input is not UTF-8 text", "convert it with iconv") from None
