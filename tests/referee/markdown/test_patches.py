import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rebut_referee.markdown.patches import Patch, apply_patches, locate
from rebut_referee.markdown.tasks import tasks
from tests.support.markdown import documents, hostile, token_types


def patched(text, old, new, path="plan.md"):
    return apply_patches(path, text, [Patch("C1", old, new)], ["Review"])


@pytest.mark.parametrize(
    ("text", "old", "expected"),
    [
        ("aaaa", "aa", [(0, 2), (1, 3)]),
        ("\ufeffa\r\nb\nc\r\n", "\ufeffa\nb\r\nc", [(1, 7)]),
        ("a\r\nb", "\n", [(1, 3)]),
        ("a", "", []),
        ("a", "b", []),
    ],
)
def test_text_is_located_whatever_its_line_endings(text, old, expected):
    assert locate(text, old) == expected


def test_a_patch_lands_only_on_unique_untouched_text():
    patches = [
        ("first", "two", "2\n2"),
        ("same", "two", "2\n2"),
        ("overlaps", "one\ntw", ""),
        ("ambiguous", "e", ""),
        ("only in a patch", "2", ""),
        ("unencodable", "three", "\ud800"),
        ("before", "one", "# 1"),
        ("after", "three", ""),
    ]
    assert apply_patches("a.c", "one\r\ntwo\r\nthree!", [Patch(*each) for each in patches]) == (
        "# 1\r\n2\r\n2\r\n!",
        {"first": 2, "same": 2, "before": 1, "after": 4},
        {
            "overlaps": "it overlaps another patch",
            "ambiguous": "its old text stands more than once in a.c",
            "only in a patch": "its old text stands nowhere in a.c",
            "unencodable": "its new text is not valid Unicode",
        },
    )


@pytest.mark.parametrize(
    ("text", "old", "new", "expected"),
    [
        ("## Old\n", "Old", "New", "## New\n"),
        ("## Old\n", "## Old", "## New\n\n## More", "## New\n\n## More\n"),
        ("- [x] Keep old\n", "old", "new\n- [ ] more", "- [x] Keep new\n- [ ] more\n"),
        ("- [x] old\n", "old", "old\n- [x] more", "- [x] old\n- [ ] more\n"),
        ("a\r\n\r\n# B", "a", "a\n\n```py\n# c <d>\n```", "a\r\n\r\n```py\r\n# c <d>\r\n```\r\n\r\n# B"),
        ("old\n", "old", "### A <b>\n\n- [ ] c ![d](e)", "### A \\<b>\n\n- [ ] c !\\[d](e)\n"),
        ("- [ ] a\n", "[ ] a", "[x] b", "- [ ] b\n"),
        ("- [x] a\n- [ ] b", "x] a\n- [ ", " ] a\n- [x", "- [ ] a\n- [ ] b"),
        ("- old\n", "old", "[ ] new", "- [ ] new\n"),
        ("old\n## B\n-->", "old", "<!--", "\\<!--\n## B\n-->"),
        ("use `old`\n", "old", "List<T>", "use `List<T>`\n"),
        ("use old\n", "old", "List<T>", "use List\\<T>\n"),
        ("```\nold\n```\n", "old", "# a\n<!-- b", "```\n# a\n<!-- b\n```\n"),
        ("```\nold\n```\n", "```\nold\n```", "```py\nnew\n```", "```py\nnew\n```\n"),
        ("<!-- old -->\n", "old", "new", "<!-- new -->\n"),
        ("---\nkey: old\n---\n", "old", "new", "---\nkey: new\n---\n"),
    ],
)
def test_new_text_lands_as_written_but_for_html_and_ticks(text, old, new, expected):
    line = text[: text.index(old)].count("\n") + 1
    assert patched(text, old, new) == (expected, {"C1": line}, {})


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("a\nold\n", "old", "---"),
        ("```\nold\n```\n", "old", "```\n# a"),
        ("old\n\n## B\n", "old", "```\na"),
        ("old\n", "old", "## Review — 2026-01-01"),
        ("---\nkey: a\n---\n", "a", "a: b"),
        ("a\r\nb\r\n", "a\nb", "a\nb"),
        ("- [ ] a\n", "[ ]", "[x]"),
        ("```\na\n```\n## B\n", "a\n```", "a"),
        ("<!-- a -->\n## B\n", " -->", ""),
        ("a <!-- b -->\n", "a ", ""),
        ("a\n\n---\n", "a\n", "a"),
        ("a\n\nB\n---\n", "a\n", "a"),
        ("---\nkey: a\n---\n", "a\n---", "a"),
    ],
)
def test_a_patch_that_is_unsafe_or_changes_nothing_does_not_land(text, old, new):
    result = patched(text, old, new)
    assert (result.text, result.landed, list(result.refused)) == (text, {}, ["C1"])


def test_a_patch_does_not_match_in_an_earlier_review():
    review = "\r\n## Review — 2026-01-01 (2)\r\n\r\n> one lock\r\n\r\n### Quoted\r\n"
    assert patched(f"one lock\r\n{review}", "one lock", "stripes").text == f"stripes\r\n{review}"
    assert patched(f"stripes\r\n{review}", "Quoted", "x").refused == {"C1": "its old text stands nowhere in plan.md"}


def test_only_the_patch_that_breaks_a_files_format_is_refused():
    patches = [Patch("opens", '"a": 1', '"a": [1'), Patch("fits", '"c"', '"d"'), Patch("closes", ', "b"', '], "b"')]
    assert apply_patches("a.json", '{"a": 1, "b": "c"}', patches).text == '{"a": [1], "b": "d"}'
    result = apply_patches("a.json", '{"a": 1, "b": "c"}', patches[:2])
    assert result.text == '{"a": 1, "b": "d"}'
    assert result.refused["opens"].startswith("it would no longer be valid JSON")


def test_new_text_is_wrapped_like_the_text_around_it():
    head = "The cache keeps every entry in memory for as long as the process\nlives.\n\n"
    long = "Each of sixteen locks guards one stripe of the map, so that writers seldom wait"
    patches = [Patch("C1", "One lock guards it", long), Patch("C2", "Later", "Soon")]
    assert apply_patches("plan.md", f"{head}- One lock guards it.\n- Later.\n", patches) == (
        f"{head}- Each of sixteen locks guards one stripe of the map, so that\n  writers seldom wait.\n- Soon.\n",
        {"C1": 4, "C2": 6},
        {},
    )


@settings(max_examples=200)
@given(documents(), st.integers(0, 200), st.integers(1, 30), hostile)
def test_a_patch_keeps_other_bytes_and_adds_no_html_or_tick(text, start, length, new):
    text = text.replace("---", "----")  # markdown-it knows no front matter
    old = text[start % (len(text) + 1) :][:length]
    result, landed, _ = patched(text, old, new)
    start, end = locate(text, old)[0] if landed else (len(text), 0)
    assert result.startswith(text[:start])
    assert result.endswith(text[end:])
    assert not {"image", "html_block"} & set(token_types(result) - token_types(text))
    assert sum(task.done for task in tasks(result)) <= sum(task.done for task in tasks(text))


def test_a_tick_never_passes_to_other_work():
    text = "- [x] Back up staging\n"
    assert patched(text, text, "- [x] Drop the table\n").text == "- [ ] Drop the table\n"
    why = "it would leave a tick on other work than was done, or change the text around it"
    assert patched(text, "Back up staging", "Drop the table") == (text, {}, {"C1": why})


@pytest.mark.skipif(sys.version_info < (3, 11), reason="older Pythons cannot read TOML")
def test_front_matter_in_toml_stays_valid():
    text = '+++\ntitle = "Old"\n+++\n\nText.\n'
    assert patched(text, '"Old"', '"New"').text == text.replace("Old", "New")
    assert patched(text, '"Old"', '"New').refused["C1"].startswith("it would no longer be valid TOML")
