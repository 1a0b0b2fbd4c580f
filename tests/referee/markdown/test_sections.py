import pytest
from hypothesis import given, settings

from rebut_referee.markdown.escape import block
from rebut_referee.markdown.outline import same_title, sections
from rebut_referee.markdown.sections import append_section, extend_section, keep_last, replace_section
from tests.support.markdown import documents, hostile


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "## New\n\na\nb\n"),
        ("\ufeff", "\ufeff## New\n\na\nb\n"),
        ("x\r\ny", "x\r\ny\r\n\r\n## New\r\n\r\na\r\nb\r\n"),
        ("~~~~\nx", "~~~~\nx\n~~~~\n\n## New\n\na\nb\n"),
        ("- <!-- x\n", "- <!-- x\n  -->\n\n## New\n\na\nb\n"),
        ("## new\n## New (2)\n\n", "## new\n## New (2)\n\n## New (3)\n\na\nb\n"),
    ],
)
def test_a_section_is_appended_outside_whatever_was_open(text, expected):
    assert append_section(text, "New", "a\nb") == expected


def test_replacing_keeps_the_last_heading_as_written():
    text = "## Tasks\nfirst\n## A\nkept\n\nTASKS <!-- c -->\n---\nsecond\n## B\n"
    assert replace_section(text, "Tasks", "new") == "## A\nkept\n\nTASKS <!-- c -->\n---\n\nnew\n\n## B\n"


def test_extending_adds_before_the_blank_lines_at_the_end():
    assert extend_section("## A\none\n\n\n## B\n", "A", "two") == "## A\none\n\ntwo\n\n\n## B\n"


def test_indented_code_does_not_fall_into_the_list_above():
    assert extend_section("## A\n- one\n", "A", "    # b") == "## A\n- one\n\n<!-- -->\n\n    # b\n"


@pytest.mark.parametrize("edit", [replace_section, extend_section])
def test_an_absent_section_is_appended(edit):
    assert edit("# T\n", "A", "one") == "# T\n\n## A\n\none\n"


def test_dropping_a_duplicate_does_not_merge_its_neighbours():
    assert keep_last("text\n## A\n\nB\n--\n## A\n", "A") == "text\n\nB\n--\n## A\n"


def others(text):
    return [text[each.start : each.end] for each in sections(text) if not same_title(each.title, "Tasks")]


@settings(max_examples=200)
@given(documents(), hostile)
def test_appending_keeps_the_document_and_adds_one_section(text, body):
    result = append_section(text, "New", block(body))
    assert result.startswith(text)
    assert [each.title for each in sections(result)] == [each.title for each in sections(text)] + ["New"]


@pytest.mark.parametrize("edit", [replace_section, extend_section])
@settings(max_examples=200)
@given(text=documents(), body=hostile)
def test_other_sections_keep_their_bytes(edit, text, body):
    result = edit(text, "Tasks", block(body))
    assert all(after.startswith(before) for before, after in zip(others(text), others(result), strict=True))
    duplicates = len(sections(text)) - len(others(text)) if edit is extend_section else 1
    assert len(sections(result)) - len(others(result)) == max(duplicates, 1)
