import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from rebut_referee.markdown.front_matter import get_field, set_field


@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        ("status: a#b  # why", "a#b", "status: new  # why"),
        ("status:   'it''s' # why", "it's", "status:   'new' # why"),
        ('"status" : "a # b"', "a # b", '"status" : "new"'),
        ("status:", "", "status: new"),
        ("status: # why", "", "status: new # why"),
        ("status: >-\r\n  a\r\n  b\r\nnext: 1", "a b", "status: new\r\nnext: 1"),
        ("status:\r\n  a", "a", "status: new"),
        ("meta:\r\n  status: a\r\nstatuses: b", None, "meta:\r\n  status: a\r\nstatuses: b\r\nstatus: new"),
    ],
)
def test_only_the_value_changes(before, value, after):
    document = "\ufeff---\r\n{}\r\n---\r\nstatus: body".format
    assert get_field(document(before), "status") == value
    assert set_field(document(before), "status", "new") == document(after)


@pytest.mark.parametrize("text", ["", "status: a\n", "---\nstatus: a\n", "---\n# Title\n\nProse.\n\n---\n"])
def test_a_document_without_front_matter_gets_none(text):
    assert get_field(text, "status") is None
    assert set_field(text, "status", "new") == text


@given(st.sampled_from(["old", "'old'", '"old"']), st.text(st.characters(max_codepoint=0xD7FF)))
def test_any_value_reads_back_here_and_in_yaml(old, value):
    result = set_field(f"---\nkey: {old} # why\n---\n", "key", value)
    assert get_field(result, "key") == value
    assert yaml.safe_load(result[4:-4]) == {"key": value}
