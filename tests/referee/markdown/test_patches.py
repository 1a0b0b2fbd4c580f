import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rebut_referee.markdown.patches import apply_patches, locate
from rebut_referee.markdown.tasks import tasks
from tests.support.markdown import documents, hostile, token_types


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
    assert apply_patches("one\r\ntwo\r\nthree!", patches, markdown=False) == (
        "# 1\r\n2\r\n2\r\n!",
        {"first": 2, "same": 2, "before": 1, "after": 4},
    )


@pytest.mark.parametrize(
    ("text", "old", "new", "expected"),
    [
        ("## Old\n", "Old", "New", "## New\n"),
        ("## Old\n", "## Old", "## New\n\n## More", "## New\n\n**More**\n"),
        ("- [x] old\n", "old", "new\n- [ ] more", "- [x] new\n- \\[ ] more\n"),
        ("- [ ] a\n", "[ ] a", "[x] b", "- [ ] b\n"),
        ("- [x] a\n- [ ] b", "x] a\n- [ ", " ] a\n- [x", "- [ ] a\n- [ ] b"),
        ("- old\n", "old", "[ ] new", "- \\[ ] new\n"),
        ("a\nold\n", "old", "---", "a\n\\---\n"),
        ("old\n## B\n-->", "old", "<!--", "\\<!--\n## B\n-->"),
        ("use `old`\n", "old", "List<T>", "use `List<T>`\n"),
        ("use old\n", "old", "List<T>", "use List\\<T>\n"),
        ("```\nold\n```\n", "old", "# a\n<!-- b", "```\n# a\n<!-- b\n```\n"),
        ("```\nold\n```\n", "old", "```\n# a", "```\n    ```\n# a\n```\n"),
        ("```\nold\n```\n", "```\nold\n```", "```py\nnew\n```", "```py\nnew\n```\n"),
        ("<!-- old -->\n", "old", "new", "<!-- new -->\n"),
        ("---\nkey: old\n---\n", "old", "new", "---\nkey: new\n---\n"),
    ],
)
def test_new_text_lands_without_new_structure(text, old, new, expected):
    line = text[: text.index(old)].count("\n") + 1
    assert apply_patches(text, [("C1", old, new)], markdown=True) == (expected, {"C1": line})


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("#old title\n", "old", ""),
        ("a\r\nb\r\n", "a\nb", "a\nb"),
        ("- [ ] a\n", "[ ]", "[x]"),
        ("```\na\n```\n## B\n", "a\n```", "a"),
        ("<!-- a -->\n## B\n", " -->", ""),
        ("```\nold\n```\n", "old", "- [ ] a"),
        ("> - [ ] a\n", "> ", ""),
        ("a <!-- b -->\n", "a ", ""),
        ("a\n\n---\n", "a\n", "a"),
        ("a\n\nB\n---\n", "a\n", "a"),
        ("---\nkey: a\n---\n", "a\n---", "a"),
    ],
)
def test_a_patch_that_is_unsafe_or_changes_nothing_does_not_land(text, old, new):
    assert apply_patches(text, [("C1", old, new)], markdown=True) == (text, {})


@settings(max_examples=200)
@given(documents(), st.integers(0, 200), st.integers(1, 30), hostile)
def test_a_patch_keeps_other_bytes_and_adds_no_structure(text, start, length, new):
    text = text.replace("---", "----")  # markdown-it knows no front matter
    old = text[start % (len(text) + 1) :][:length]
    result, landed = apply_patches(text, [("C1", old, new)], markdown=True)
    start, end = locate(text, old)[0] if landed else (len(text), 0)
    assert result.startswith(text[:start])
    assert result.endswith(text[end:])
    assert not {"heading_open", "fence", "html_block"} & set(token_types(result) - token_types(text))
    assert len(tasks(result)) <= len(tasks(text))
    assert sum(task.done for task in tasks(result)) <= sum(task.done for task in tasks(text))
