"""Reading only an edit's surroundings must give what reading the whole document would."""

from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rebut_referee.markdown import patches, sections
from rebut_referee.markdown.blocks import blocks, fresh_starts
from tests.support.markdown import documents, hostile


@st.composite
def long_documents(draw):
    parts = draw(st.lists(documents(), min_size=3, max_size=8))
    joints = [draw(st.sampled_from([f"\n## Part {index}\n", f"\n\nPart {index}\n"])) for index in range(len(parts))]
    return "".join(part.lstrip("\ufeff") + joint for part, joint in zip(parts, joints, strict=True))


def test_a_heading_in_a_fence_or_comment_is_no_fresh_start():
    text = "a\n\nb\n```\n# c\n\nd\n```\n<!--\n## e\n-->\n## f\n"
    assert [text[start:].split("\n")[0] for start in fresh_starts(text)] == ["b", "## f"]


@given(long_documents())
def test_the_rest_reads_as_it_would_alone(text):
    whole = [(block.kind, block.start, block.end, block.margin) for block in blocks(text)]
    for start in fresh_starts(text):
        alone = [(block.kind, block.start + start, block.end + start, block.margin) for block in blocks(text[start:])]
        assert alone == [block for block in whole if block[1] >= start]


@pytest.mark.search
@settings(max_examples=150)
@given(long_documents(), st.lists(st.tuples(st.integers(0, 900), st.integers(5, 30), hostile), max_size=4))
def test_edits_come_out_the_same(text, wanted):
    edits = [
        patches.Patch(str(index), text[at % len(text) :][:size], new) for index, (at, size, new) in enumerate(wanted)
    ]

    def edited():
        return patches.apply_patches("a.md", text, edits), sections.append_section(text, "Review", "Body.")

    with patch.object(patches, "fresh_starts", lambda _: []), patch.object(sections, "fresh_starts", lambda _: []):
        reading_everything = edited()
    assert edited() == reading_everything
