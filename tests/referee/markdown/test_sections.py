import pytest
from hypothesis import given, settings

from rebut_referee.markdown.escape import block, inline
from rebut_referee.markdown.names import is_called
from rebut_referee.markdown.outline import flat, headings
from rebut_referee.markdown.sections import append_section, extend_section, replace_section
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


def test_replacing_takes_only_the_last_section_of_that_title():
    text = "## Tasks\nfirst\n## A\nkept\n\nTASKS <!-- c -->\n---\nsecond\n## B\n"
    assert replace_section(text, "Tasks", "new") == text.replace("second\n", "\nnew\n\n")


def test_replacing_keeps_what_the_user_put_under_a_heading_of_their_own():
    text = "## Log\n\nold\n\n### Ours\n\nold\n\n### Mine\n\nkept\n"
    assert replace_section(text, "Log", "new", ["Ours"]) == "## Log\n\nnew\n\n### Mine\n\nkept\n"


def test_extending_continues_a_list_with_what_it_lacks_however_it_is_headed_or_wrapped():
    text = "### 4. Key risks:\r\n- one and\r\n  two\r\n\r\n#### Mine\r\n"
    assert extend_section(text, "Risks", "- one and two\n- three") == text.replace("two", "two\r\n- three")


def test_extending_by_nothing_adds_no_section():
    assert extend_section("# T\n", "A", "") == "# T\n"


def test_extending_adds_before_the_blank_lines_at_the_end():
    assert extend_section("## A\none\n\n\n## B\n", "A", "two") == "## A\none\n\ntwo\n\n\n## B\n"


def test_indented_code_does_not_fall_into_the_list_above():
    assert extend_section("## A\n- one\n", "A", "    # b") == "## A\n- one\n\n<!-- -->\n\n    # b\n"


@pytest.mark.parametrize("edit", [replace_section, extend_section])
def test_an_absent_section_is_appended(edit):
    assert edit("# T\n", "A", "one") == "# T\n\n## A\n\none\n"


def titles(text):
    return [heading.title for heading in headings(text)]


@settings(max_examples=200)
@given(documents(), hostile)
def test_appending_keeps_the_document_and_adds_its_section(text, body):
    result = append_section(text, "New", block(body))
    assert result.startswith(text)
    assert titles(result) == [*titles(text), "New", *titles("\n" + block(body))]


@pytest.mark.parametrize("edit", [replace_section, extend_section])
@settings(max_examples=200)
@given(text=documents(), body=hostile)
def test_other_sections_keep_their_bytes(edit, text, body):
    result = edit(text, "Tasks", inline(body))
    assert titles(result) in (titles(text), [*titles(text), "Tasks"])
    for before, after in zip(flat(text, headings(text)), flat(result, headings(result)), strict=False):
        assert is_called(before.title, "Tasks") or after.body.startswith(before.body)
