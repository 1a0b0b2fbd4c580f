import re

import pytest
from hypothesis import given, settings

from rebut_referee.markdown.escape import block, for_mdx, inline
from tests.support.markdown import COMMONMARK, WITH_TABLES, hostile, reference_headings, token_types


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
    text += "\n### New\n\n- [ ] a\n\n```py\n<b>\n```\n"
    assert block(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("```\n# a", "```\n# a\n```"),
        ("<!-- a\n# b", "\\<!-- a\n\\# b"),
        ("![a](b) <img src=c>", "!\\[a](b) \\<img src=c>"),
        ("[a](`)<b>`", "[a]\\(`)<b>`"),
        ("a|b\n-|-\n`c|<d>`|e", "a|b\n-|-\n`c\\|<d>`|e"),
    ],
)
def test_html_and_images_are_escaped_and_a_fence_is_closed(text, expected):
    assert block(text) == expected


def test_structure_that_already_stands_is_kept():
    text = "### A\n\n```\n# b\n```\n\n<!-- c\n-->\n\n- [x] d <!-- e -->\n"
    assert block(text, old=text.replace("\n", "\r\n")) == text


def test_old_html_is_kept_only_once_and_only_closed():
    assert block("a<br>b<br>", old="c<br>") == "a<br>b\\<br>"
    assert block("<!-- a", old="<!-- a") == "\\<!-- a"


def test_braces_and_angles_stay_text_in_mdx():
    assert for_mdx("{a} <= \\<b `{c}`\n\n```\n{d}\n```") == "\\{a} \\<= \\<b `{c}`\n\n```\n{d}\n```"


@settings(max_examples=200)
@given(hostile)
def test_a_block_opens_nothing(text):
    document = f"## Before\n\n{block(text)}\n\n## After"
    assert reference_headings(document)[-1][:2] == (2, ["After"])
    for parser in (COMMONMARK, WITH_TABLES):
        assert not {"html_block", "html_inline", "image"} & set(token_types(document, parser))
