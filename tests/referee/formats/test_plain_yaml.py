import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from rebut_referee.formats.plain_yaml import YamlError, documents, mapping
from tests.support.shared import ROOT

SCALARS = st.text(st.sampled_from("ab  -:#'\"[]{},*&é/.\xa0"), min_size=1, max_size=30)
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(SCALARS, inner, max_size=3))


def folded(value):
    if isinstance(value, dict):
        return {key: folded(inner) for key, inner in value.items()}
    return (
        [folded(inner) for inner in value] if isinstance(value, list) else ("null" if value is None else value).split()
    )


@given(st.dictionaries(SCALARS, VALUES, max_size=4), st.sampled_from([True, False, None]), st.sampled_from([20, 200]))
def test_it_reads_what_pyyaml_writes(value, flow, width):
    assert mapping(yaml.safe_dump(value, default_flow_style=flow, width=width, allow_unicode=True)) == value


@pytest.mark.parametrize("path", sorted(ROOT.glob("plugin/specs/**/*.yaml")), ids=lambda path: path.name)
def test_it_reads_the_shipped_specs_as_pyyaml_does(path):
    text = path.read_text()
    assert folded(mapping(text)) == folded(yaml.load(text, yaml.BaseLoader))


def test_a_file_as_windows_saves_it_reads_the_same():
    text = "\ufeff---\r\n# note\r\nschema: 'mine'  # why\r\nlist:\r\n- a\r\n-\r\n  b: ~\r\n---\r\nnext"
    assert documents(text) == [{"schema": "mine", "list": ["a", {"b": None}]}, "next"]


@pytest.mark.parametrize(
    "fault",
    ["b: c: d", "\tb: c", " b: c", "b: 'c", "b: [c", "b: {c: d e: f}", "- b", "b", "b: *c", 'b: "c" d', "b: @c"],
)
def test_a_fault_names_its_line(fault):
    with pytest.raises(yaml.YAMLError):
        yaml.safe_load(f"a: 1\n{fault}")
    with pytest.raises(YamlError, match="line 2"):
        documents(f"a: 1\n{fault}")


@pytest.mark.parametrize("opener", ["[", "- "])
def test_deep_nesting_is_refused(opener):
    with pytest.raises(YamlError, match="nested more than 100 deep"):
        documents(opener * 5000)
