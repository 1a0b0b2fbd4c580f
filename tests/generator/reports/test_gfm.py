import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut.reports import gfm
from tests.support.results import on_github

PIECES = [*'`\\|*_~[]()<>!#&;:-+=.,"@$ \n1a', "``", "```", "www.a.io", "http://a.io", "a@b.io", "&#64;", "<b>", "1. "]
words = st.lists(st.sampled_from(PIECES), min_size=1, max_size=14).map("".join).filter(str.strip)


def ink(text):
    return re.sub(r"[\s`]", "", text)


@pytest.mark.parametrize(
    ("given_text", "written"),
    [
        ("Plain words, 50% of them.", "Plain words, 50% of them."),
        ("Call `retry(a, b)`: it is `a`/`b`.", "Call `retry(a, b)`: it is `a`/`b`."),
        ("Ask @org/team (see https://a.example/x).", "Ask `@org/team` (see `https://a.example/x`)."),
        ("Fixes #12, GH-3 :shipit:", "Fixes `#12`, `GH-3` `:shipit:`"),
        ("[a](b) <i>", r"\[a\](b) \<i\>"),
        ("1. One\n- two", r"1\. One - two"),
    ],
)
def test_what_github_would_act_on_becomes_code(given_text, written):
    assert gfm.text(given_text) == written


@given(words)
def test_any_text_is_one_paragraph_of_the_same_words(value):
    page = on_github(gfm.text(value))
    assert page.tags <= {"p", "code"}
    assert ink(page.text()) == ink(value)
    assert "@" not in page.text(outside=["code"])


@given(words)
def test_any_text_stays_in_its_cell(value):
    page = on_github(f"| A | B |\n|---|---|\n| {gfm.cell(value)} | end |")
    assert page.tags <= {"table", "thead", "tbody", "tr", "th", "td", "code"}
    assert ink(page.text()) == f"AB{ink(value)}end"


@given(words)
def test_any_text_stays_in_its_block(value):
    page = on_github(f"{gfm.block(value)}\n\nend")
    assert (page.text(within="code"), page.text(within="p")) == (value.removesuffix("\n") + "\n", "end")
