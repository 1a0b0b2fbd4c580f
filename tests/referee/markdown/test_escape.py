import re

import pytest
from hypothesis import given, settings

from rebut_referee.markdown.escape import block, inline
from tests.support.markdown import COMMONMARK, WITH_TABLES, hostile, token_types

STRUCTURE = {"heading_open", "fence", "html_block", "html_inline", "image"}
BOX = re.compile(r"(?m)^\s*(?:[-*+]|\d+[.)])[^\S\n]*\[[ xX]\](?![(\[])")


@pytest.mark.parametrize(
    "text",
    ["snake_case and `a<b>[0]`", "2 * 3 < 7 <= 8 & so on", "--force takes ~5 ms in C#", "#12 and 1.5", r"C:\tmp"],
)
def test_harmless_text_is_left_as_typed(text):
    assert inline(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\r\n\n## b\u2028c", "a ## b c"),
        ("## a ##", r"\## a \##"),
        ("1. a", r"1\. a"),
        ("- [ ] a", r"\- \[ ] a"),
        ("![a](b) <!-- c", r"!\[a](b) \<!-- c"),
        ("`a|<b>` `c`", r"\`a\|\<b>\` `c`"),
        ("__init__", r"\_\_init\_\_"),
        ("a\x1b[2J\u202e\ud800", r"aU+001B\[2JU+202EU+D800"),
    ],
)
def test_markup_is_escaped(text, expected):
    assert inline(text) == expected


@settings(max_examples=200)
@given(hostile)
def test_inline_text_stays_text_wherever_it_is_put(text):
    line = inline(text) or "empty"
    assert "\n" not in line
    for place in ("{}", "- {}", "above\n{}", "## {}", "a|b\n-|-\n|{}|end|"):
        found, expected = (token_types(place.format(filling), WITH_TABLES) for filling in (line, "word"))
        for types in (found, expected):
            del types["text"], types["code_inline"]
        assert found == expected


@given(hostile.map(lambda text: re.sub(r"[^!-_a-~ ]", "", text)))
def test_inline_text_renders_as_what_was_given(text):
    assert "".join(child.content for child in COMMONMARK.parseInline(inline(text))[0].children) == text.strip()


def test_a_block_keeps_ordinary_markdown():
    text = "- **a** [b](c) <https://example.com>\n  1. `List<T>`\n\n> quote\n\n| a | b |\n|---|---|\n| 1 | 2 |\n"
    assert block(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\n## New\nb", "a\n\n**New**\n\nb"),
        ("New\r\n===", "**New**"),
        ("a\n```py\n# b\n\n<c>\n```\nd", "a\n\n    # b\n\n    <c>\n\nd"),
        ("- a\n\n```\n# b\n```", "- a\n\n      # b"),
        ("- ```\n  # b\n  ```", "-     # b"),
        ("```\n- [ ] a\n```", "    - \\[ ] a"),
        ("```\n# a", "\\`\\`\\`\n\\# a"),
        ("<!-- a\n# b", "\\<!-- a\n\\# b"),
        ("> - [x] a", "> - \\[x] a"),
        ("![a](b) <img src=c>", "!\\[a](b) \\<img src=c>"),
        ("[a](`)<b>`", "[a]\\(`)<b>`"),
        ("[a]: https://example.com", "\\[a]: https://example.com"),
        ("a|b\n-|-\n`c|<d>`|e", "a|b\n-|-\n`c\\|<d>`|e"),
    ],
)
def test_new_structure_is_neutralised(text, expected):
    assert block(text) == expected


def test_structure_that_already_stands_is_kept():
    text = "### A\n\n```\n# b\n```\n\n<!-- c\n-->\n\n- [x] d <!-- e -->\n"
    assert block(text, old=text.replace("\n", "\r\n")) == text


def test_old_structure_is_kept_only_once_and_only_closed():
    assert block("### A\n\n### A", old="### A") == "### A\n\n**A**"
    assert block("```\na", old="```\na") == "\\`\\`\\`\na"


def test_a_seat_cannot_tick_a_kept_box():
    assert block("- [x] a", old="- [ ] a") == "- [ ] a"


def test_new_boxes_can_be_allowed():
    assert block("- [ ] a\n# b", tasks=True) == "- [ ] a\n\n**b**"


@settings(max_examples=200)
@given(hostile)
def test_a_block_opens_nothing(text):
    written = block(text)
    assert not BOX.search(written)
    for parser in (COMMONMARK, WITH_TABLES):
        found = token_types(f"## Before\n\n{written}\n\n## After", parser)
        assert {kind: found[kind] for kind in STRUCTURE if found[kind]} == {"heading_open": 2}
