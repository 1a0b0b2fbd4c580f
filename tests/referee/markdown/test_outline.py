import pytest
from hypothesis import given, settings

from rebut_referee.markdown.front_matter import front_matter_end
from rebut_referee.markdown.outline import Heading, Section, headings, sections, title_key
from tests.support.markdown import documents, reference_headings
from tests.support.shared import shared_files


def assert_agrees_with_markdown_it(text):
    end = front_matter_end(text)
    expected = reference_headings("\n" * text.count("\n", 0, end) + text[end:])
    assert [(heading.level, heading.title.split(), heading.line) for heading in headings(text)] == expected


@settings(max_examples=200)
@given(documents())
def test_headings_are_those_that_markdown_it_finds(text):
    assert_agrees_with_markdown_it(text)


@pytest.mark.parametrize("path", shared_files("samples/**/*.md"))
def test_real_documents_are_read_as_markdown_it_reads_them(path):
    assert_agrees_with_markdown_it(path.read_bytes().decode("utf-8"))


def test_offsets_leave_out_the_bom_and_take_in_the_line_ending():
    assert headings("\ufeff# A #\r\n\r\nB\r\n--") == [Heading(1, "A", 1, 1, 8), Heading(2, "B", 3, 10, 15)]


def test_front_matter_is_not_a_setext_heading():
    assert headings("---\n# note\nstatus: planning\n---\n") == []


def test_a_section_holds_deeper_headings_and_stops_at_a_title():
    assert sections("## A\n### B\n# C\n") == [Section("A", "### B\n", 0, 5, 11, 2, 1)]


def test_only_trailing_comments_are_left_out_of_a_title():
    assert title_key("Open  Risks <!-- a --> <!-- b -->") == "open risks"
    assert title_key("Open <!-- a --> risks <!-- b -->") == "open <!-- a --> risks"
