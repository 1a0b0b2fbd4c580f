import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut_referee.markdown.wrapping import wrap_width, wrapped
from tests.support.markdown import PIECES, WITH_TABLES

BROKEN = "The cache keeps every entry in memory for as long as the process\nlives.\n\n"
UNBROKEN = "This author lets a paragraph run on. " * 4 + "\n\n"


@pytest.mark.parametrize(
    ("text", "width"),
    [
        (BROKEN, 64),
        (BROKEN.replace("\n", " \n"), 64),
        (BROKEN.replace("\n", "\r\n") * 2 + UNBROKEN, 64),
        (BROKEN + UNBROKEN * 2, None),
        (BROKEN.replace("process", "process."), None),
        (f"```\n{BROKEN}```", None),
        ("", None),
    ],
)
def test_the_width_is_where_the_author_breaks_sentences(text, width):
    assert wrap_width(text) == width


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("> - one two three four", "> - one two\n>   three four"),
        ("one two three four\nfive six", "one two three\nfour five six"),
        ("one two three four  \nfive", "one two three\nfour  \nfive"),
        ("one two three - four", "one two\nthree - four"),
        ("one two `a b c d`", "one two\n`a b c d`"),
    ],
)
def test_prose_is_broken_between_words(text, expected):
    assert wrapped(text, 14) == expected


@pytest.mark.parametrize("form", ["# {}", "- [ ] {}", "```\n{}\n```", "{} | a\n-|-", "    {}"])
def test_what_is_not_prose_keeps_its_lines(form):
    text = form.format("one two three four five")
    assert wrapped(text, 14) == text


@given(st.lists(st.sampled_from(PIECES + ["word ", " word", " "] * 20), max_size=40).map("".join))
def test_wrapping_does_not_change_what_is_rendered(text):
    before, after = (re.sub(r"\s", "", WITH_TABLES.render(each)) for each in (text, wrapped(text, 10)))
    assert after == before


def test_a_line_keeps_an_indent_that_its_block_does_not_need():
    assert wrapped("!!! note\n    One two three four.\n", 18) == "!!! note\n    One two three\n    four.\n"
