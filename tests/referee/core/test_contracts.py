"""The referee checks reports by hand, and must take whatever the jsonschema library finds to fit the same shape."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from rebut_referee.core.contracts import json_schema
from rebut_referee.core.evidence import Sources
from rebut_referee.core.shapes import Inspection
from rebut_referee.core.target import new_target
from rebut_referee.errors import RefusalError
from tests.properties.inputs import spoilt

SCOPE = {"options": ["a", "b"], "strict": True}
OPTIONS = ["name", "options"]
QUOTE = {"path": "target", "line": 1, "quote": "The only line."}
LEAVES = [
    ({"type": "text"}, "Words."),
    ({"type": "name"}, "a-name"),
    ({"type": "path"}, "src/a.py"),
    ({"type": "flag"}, False),
    ({"type": "range", "min": 1, "max": 5}, 5),
    ({"type": "one_of", "choices": OPTIONS}, "b"),
    ({"type": "evidence"}, QUOTE),
    ({"type": "evidence"}, [QUOTE, {"source": "a sum", "quote": "2"}]),
    ({"type": "patch"}, {"old": "only", "new": ""}),
]
EDGES = [None, True, False, 0, 1, 5, 6, 1.0, 1.5, "", " ", "a", "c", "a b", [], {}, ["a"], QUOTE, [QUOTE] * 6]
EDGES += ["x" * length for limit in (40, 1000, 4000, 50_000) for length in (limit, limit + 1)]


def record(fields):
    shapes = {f"f{n}": {**shape, "optional": optional} for n, ((shape, _), optional) in enumerate(fields)}
    return {"type": "record", "fields": shapes}, {f"f{n}": value for n, ((_, value), _) in enumerate(fields)}


def list_of(pair, count):
    return {"type": "list", "of": pair[0], "min": 1, "max": 2}, [pair[1]] * count


def one_per(pair, keys):
    return {"type": "one_per", "key": "id", "choices": OPTIONS, "of": pair[0]}, [{"id": k, **pair[1]} for k in keys]


def records(inner):
    return st.lists(st.tuples(inner, st.booleans()), min_size=1, max_size=2).map(record)


SHAPED = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: (
        records(inner)
        | st.builds(list_of, inner, st.integers(0, 3))
        | st.builds(one_per, records(inner), st.sampled_from(["ab", "ba", "aa", "a", "abc"]))
    ),
    max_leaves=3,
)


def new_inspection():
    def no_file(path):
        raise RefusalError(f"{path} is missing")

    return Inspection(SCOPE, Sources(new_target("text", "a line", text=QUOTE["quote"]), "/project", no_file))


def faults(shape, report):
    inspection = new_inspection()
    inspection.check(shape, report, "it")
    return inspection.faults


def agree(shape, report):
    """What the referee keeps fits the schema too, however loosely it was written."""
    validator = Draft202012Validator(json_schema(shape, SCOPE))
    inspection = new_inspection()
    kept = inspection.check(shape, report, "it")
    return not validator.is_valid(report) if inspection.faults else validator.is_valid(kept)


@pytest.mark.search
@settings(max_examples=500)
@given(records(SHAPED), st.data())
def test_the_library_agrees_on_generated_shapes_and_reports(pair, data):
    assert agree(pair[0], data.draw(spoilt(pair[1], junk=st.sampled_from(EDGES))))


@pytest.mark.parametrize(("shape", "sound"), LEAVES)
def test_the_library_agrees_at_every_edge_of_every_type(shape, sound):
    Draft202012Validator.check_schema(json_schema(shape, SCOPE))
    parts = sound[-1] if isinstance(sound, list) else sound if isinstance(sound, dict) else {}
    values = [*EDGES, *({**parts, name: edge} for name in parts for edge in EDGES)]
    assert faults(shape, sound) == []
    assert [str(value)[:80] for value in values if not agree(shape, value)] == []


@pytest.mark.parametrize("path", ["/etc/passwd", "../up", "a/../../up", "~/home"])
def test_a_path_must_stay_inside_the_project(path):
    assert faults({"type": "path"}, path) == ["it must be a path inside the project, relative to its root"]


def test_a_report_cannot_excuse_itself_from_a_needed_field():
    shape = {"type": "record", "fields": {"proof": {"type": "text", "needed_if": ["name", "strict"]}}}
    assert faults(shape, {"strict": False}) == ["it.proof is missing"]
