"""Hostile input for the parsers, and a guard against hanging."""

import contextlib
import copy
import signal

from hypothesis import strategies as st

_PIECES = [
    *"{}[]\"':,\\|@-=#*`~/.<>&;$ \t\r\n\0\x1b\u2028\ufeff\ud800“”é",
    *("```json\n", "```", "null", "1e999", "-1", "../", "--", "--diff", "--mode", "--check", "--run", "--staged"),
    *("REBUT", "rebut-answer <<'REBUT'\n", "rebut-check ", "rebut-read ", "ticket ", "[rebut] brief ", "target"),
    *("docs/research/x.md", "add-cache", "1.1", "HEAD", "x" * 300),
]
TEXT = st.lists(st.sampled_from(_PIECES) | st.text(max_size=3), max_size=12).map("".join)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=5,
)
REPETITIVE = [
    " ",
    "\n",
    "\n ",
    "{",
    "[",
    '{"a":',
    "`",
    "```\n",
    '" ',
    "' ",
    "“ ",
    "\\ ",
    "|",
    "-",
    "1",
    "(a",
    "; ",
    "a/",
]


def _places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    return [place for key in keys for place in [(value, key), *_places(value[key])]]


@st.composite
def spoilt(draw, value, junk=JSON, spare=()):
    """The value with up to two parts, at any depth, removed or replaced. Junk alone would never get far."""
    value = copy.deepcopy(value)
    for _ in range(draw(st.integers(0, 2))):
        if places := [(holder, key) for holder, key in _places(value) if key not in spare]:
            holder, key = places[draw(st.integers(0, len(places) - 1))]
            if draw(st.integers(0, 3)):
                holder[key] = copy.deepcopy(draw(junk))
            else:
                del holder[key]
    return value


class Hung(BaseException):
    """Not an Exception, so the referee cannot catch it."""


@contextlib.contextmanager
def no_hanging(seconds=10):
    """Counts this process's own processor time, so that a crowded machine cannot trip it."""

    def give_up(*_):
        raise Hung

    before = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
