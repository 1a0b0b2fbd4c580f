"""A spec's expressions look like Python, so they must mean what Python means, wherever Python has a meaning."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rebut.compiler.expressions import Translator, parse
from rebut.compiler.kinds import UNKNOWN
from rebut_referee.core.expressions import evaluate


class Record(dict):
    __getattr__ = dict.__getitem__


SCOPE = {"n": 2, "word": "ab", "ns": [0, 1, 3], "rows": [Record(n=1, word="a"), Record(n=0, word="")], "skipped": None}
ATOMS = {
    "N": ["0", "1", "3", "n"],
    "S": ["''", "'a'", "'b'", "word"],
    "L": ["[]", "ns", "[r.n for r in rows]", "[r.n for r in rows if r.word]"],
    "B": ["True", "False"],
}
FORMS = {
    "N": ["N + N", "len(L)", "len(S)", "N or N", "N and N", "N if B else N"],
    "S": ["S + S", "S or S", "S and S", "S if L else S"],
    "L": ["[N, N]", "L + L", "L or L", "L and L", "[n + N for n in L if B]"],
    "B": [
        *(f"{kind} {sign} {kind}" for kind in "NS" for sign in ("<", "<=", ">", ">=", "==", "!=")),
        *("N in L", "N not in L", "S in S", "S not in S", "L == L", "N == S", "not N", "not S", "not L"),
        *("any(B for n in L)", "all(n > N for n in L)", "B and B or B", "not B == B", "B + B == N", "B + N > N"),
    ],
}


@st.composite
def sources(draw, kind, depth=3):
    form = draw(st.sampled_from(ATOMS[kind] + FORMS[kind] * depth))
    return "".join(f"({draw(sources(each, depth - 1))})" if each in FORMS else each for each in form)


def value_of(source):
    return evaluate(Translator(dict.fromkeys(SCOPE, UNKNOWN)).translate(parse(source))[0], SCOPE)


@pytest.mark.search
@settings(max_examples=500)
@given(st.sampled_from("NSLBB").flatmap(sources))
def test_an_expression_means_what_it_means_in_python(source):
    assert repr(value_of(source)) == repr(eval(source, dict(SCOPE)))


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("skipped.field.inner", None),
        ("[x for x in skipped]", []),
        ("len(skipped)", 0),
        ("skipped + ns", [0, 1, 3]),
        ("ns + skipped", [0, 1, 3]),
        ("1 in skipped", False),
        ("skipped < 1 or skipped >= 1", False),
        ("all(skipped) and not any(skipped)", True),
    ],
)
def test_where_python_would_fail_a_skipped_step_is_empty(source, value):
    assert value_of(source) == value
