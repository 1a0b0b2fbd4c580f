import inspect

import pytest

from rebut.compiler.kinds import SIGNATURES
from rebut_referee.core.operations import OPERATIONS
from tests.support.own_specs import spec

SUBSET = "expressions have names, fields, literals, and, or, not, if, comparisons, +, comprehensions and operations"
GROWS = "the expression could grow past 1,000,000 values, or 30 levels"
REFUSED = {
    "an unknown name": (
        spec("{id: v, let: {x: 'atack.say'}}"),
        "atack",
        'step "v" reads "atack", which is not a step',
        'did you mean "attack"?',
    ),
    "an unknown field": (
        spec("{id: v, let: {x: 'attack.fault'}}"),
        "fault",
        '"attack" has no field "fault"',
        'did you mean "faults"?',
    ),
    "an unknown field in pick": (
        spec("{id: v, let: {x: 'pick(attack.faults, \"titel\")'}}"),
        "titel",
        '"attack.faults" has no field "titel"',
        'did you mean "title"?',
    ),
    "a field of a list": (
        spec("{id: v, let: {x: 'attack.faults.title'}}"),
        "attack.faults",
        '"attack.faults" is not a record',
        "use first(), find() or a comprehension",
    ),
    "a loop over a record": (
        spec("{id: v, let: {x: '[f for f in attack]'}}"),
        "attack",
        '"attack" is not a list',
        "its fields are confidence, coverage_gaps, faults, say, unverified",
    ),
    "a choice that cannot occur": (
        spec("{id: v, let: {x: 'first(attack.faults).level == \"hihg\"'}}"),
        "hihg",
        '"first(attack.faults).level" is never "hihg"',
        'did you mean "high"?',
    ),
    "an unknown operation": (
        spec("{id: v, let: {x: 'frist(lenses)'}}"),
        "frist",
        '"frist" is not an operation',
        'did you mean "first"?',
    ),
    "too few arguments": (
        spec("{id: v, let: {x: 'find(lenses)'}}"),
        "find",
        "find has the wrong number of arguments",
        "it is find(list, id)",
    ),
    "a field name without quotes": (
        spec("{id: v, let: {x: 'pick(lenses, today)'}}"),
        "today",
        '"today" must be a name in quotes',
        "",
    ),
    "a hyphen": (
        spec("{id: top-ten, let: {n: '1'}}", "{id: v, let: {x: top-ten.n}}"),
        "top-ten",
        '"top-ten" reads as a subtraction',
        'write "top_ten"',
    ),
    "a list plus text": (
        spec("{id: v, let: {x: 'lenses + today'}}"),
        "lenses + today",
        "+ joins two lists, two texts or two numbers",
        "put a single item in brackets",
    ),
    "two fors": (
        spec("{id: v, let: {x: '[a for a in lenses for b in lenses]'}}"),
        "'[a for a in lenses for b in lenses]'",
        "a comprehension may have one for",
        "use flatten()",
    ),
    "nothing": (spec("{id: v, let: {x: ''}}"), "''", "the expression is empty", "write one, or leave it out"),
    "bad syntax": (spec("{id: v, let: {x: 'attack and'}}"), "'attack and'", "this is not an expression", SUBSET),
    "text where a list goes": (
        spec("{id: v, skills: today}"),
        "today",
        "this must be a list",
        "put a single item in brackets",
    ),
    "a lone brace": (spec(show="['a } b']"), "'a } b'", 'this "}" has no partner', 'write "}}" for the sign itself'),
    "a round outside a loop": (
        spec("{id: v, let: {x: 'round'}}"),
        "round",
        'step "v" reads "round", which is not a step',
        "it is known only inside a loop",
    ),
    "examined in a step that examines nothing": (
        spec("{id: v, let: {x: 'examined'}}"),
        "examined",
        'step "v" reads "examined", which is not a step',
        'it is known only in a step that has "examines"',
    ),
    "missing seats in an outcome": (
        spec(outcomes="[{name: a, when: missing, means: M}, {name: b, means: M}]"),
        "missing",
        '"missing" is not a step, or a name known here',
        "it is known only in a step",
    ),
    "a step in a warning": (
        spec(warnings="[{when: attack, say: S}]"),
        "attack",
        '"attack" is not a step, or a name known here',
        'expected "target", "args", "lenses" or "today"',
    ),
    "the outcome at the start": (
        spec(authority="change", journal="[{event: archive, at: start, when: outcome, fields: {}}]"),
        "outcome",
        '"outcome" is not a step, or a name known here',
        "it is known only once the outcome is chosen, which is after the patches",
    ),
}


@pytest.mark.parametrize("slip", REFUSED)
def test_a_slip_is_refused_with_its_place_and_a_hint(faults, slip):
    text, *expected = REFUSED[slip]
    assert faults(text) == [tuple(expected)]


def computing(*expressions):
    values = ", ".join(f"x{number}: '{text}'" for number, text in enumerate(expressions))
    return spec(f"{{id: v, let: {{{values}}}}}")


@pytest.mark.parametrize(
    "text",
    [
        "lenses[0]",
        "2 * 3",
        "-1",
        "1.5",
        "lambda: 1",
        "today.upper()",
        "len(value=1)",
        "1 < 2 < 3",
        "today is None",
        "(1, 2)",
        "{1, 2}",
        "(y := 1)",
        "{a: 1 for a in lenses}",
    ],
)
def test_the_rest_of_python_is_refused(faults, text):
    assert faults(computing(text)) == [(text, f'"{text}" is outside the subset of Python that specs may use', SUBSET)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("today or " * 300 + "today", "the expression is longer than 2,000 characters"),
        ("not " * 40 + "today", "the expression is nested more than 30 deep"),
        ("1-" * 900 + "1", "the expression is nested more than 30 deep"),
        ("any(" * 8 + "1" + " for a in lenses)" * 8, GROWS),
    ],
    ids=["long", "deep", "deep outside the subset", "slow"],
)
def test_an_expression_past_a_limit_is_refused(faults, text, message):
    assert [found for _, found, _ in faults(computing(text))] == [message]


@pytest.mark.parametrize(
    ("start", "growth"),
    [
        ("today", "X + X"),
        ("lenses", "X + X"),
        ("today", '{"a": X, "b": X}'),
        ("today", "[X]"),
        ("lenses", "flatten([X for a in X])"),
        ("lenses", "(X or today) + (X or today)"),
    ],
)
def test_values_that_multiply_from_name_to_name_are_refused(faults, start, growth):
    found = faults(computing(start, *(growth.replace("X", f"v.x{number}") for number in range(40))))
    assert {message for _, message, _ in found} == {GROWS}


@pytest.mark.parametrize(("copies", "messages"), [(1, []), (10, [GROWS])])
def test_a_value_may_add_up_from_round_to_round_but_not_multiply(faults, copies, messages):
    growth = " + ".join(["previous.v.x"] * copies)
    found = faults(spec(f"{{id: b, repeat: 10, steps: [{{id: v, let: {{x: {growth} + attack.faults}}}}]}}"))
    assert [message for _, message, _ in found] == messages


def test_self_is_a_name_like_any_other(faults):
    assert faults(spec("{id: self, let: {self: '[self for self in lenses]'}}")) == []


def test_the_compiler_and_the_referee_know_the_same_operations():
    assert set(SIGNATURES) == set(OPERATIONS)
    for name, (parameters, _) in SIGNATURES.items():
        taken = [each for each in inspect.signature(OPERATIONS[name]).parameters if each != "seed"]
        assert len(taken) == len(parameters), name
