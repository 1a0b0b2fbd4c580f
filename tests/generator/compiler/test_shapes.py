import pytest

from tests.support.own_specs import spec

REFUSED = {
    "an unknown type": (
        spec("{id: b, seat: judge, goal: G, returns: {a: txet}}"),
        "txet",
        '"txet" is not a type or a shape',
        'did you mean "text"?',
    ),
    "a bare type as a report": (
        spec("{id: b, seat: judge, goal: G, returns: text}"),
        "text",
        'this needs named fields, not a bare "text"',
        "write {NAME: text}",
    ),
    "a shape inside itself": (
        spec("{id: b, seat: judge, goal: G, returns: note}", shapes="{fault: {title: text}, note: {more: note}}"),
        "note",
        'the shape "note" contains itself',
        "a report has a fixed depth",
    ),
    "a field of no kind": (
        spec("{id: b, seat: judge, goal: G, returns: {a: {about: A}}}"),
        "{about: A}",
        "this field does not say what it is",
        "give exactly one of type, one_of, verdicts, range, list, one_per",
    ),
    "a field of the referee's": (
        spec("{id: b, seat: judge, goal: G, returns: {verified: flag}}"),
        "verified",
        'the referee sets "verified" itself',
        "choose another name",
    ),
    "a shown field inside another": (
        spec("{id: b, seat: judge, goal: G, returns: {a: {list: {b: {type: text, shown: Label}}}}}"),
        "Label",
        "only a report's own fields are shown",
        'use a block under "show"',
    ),
    "a shown field of several reports": (
        spec("{id: b, seats: [critic, judge], goal: G, returns: {a: {type: text, shown: Label}}}"),
        "returns",
        '"shown" is for a step with one report',
        'list them under "show"',
    ),
    "an empty range": (
        spec("{id: b, seat: judge, goal: G, returns: {a: {range: [5, 1]}}}"),
        "[5, 1]",
        "no number lies in this range",
        "did you mean [1, 5]?",
    ),
    "min above max": (
        spec("{id: b, seat: judge, goal: G, returns: {a: {list: text, min: 3, max: 2}}}"),
        "3",
        '"min" is above "max"',
        "no list could fit both",
    ),
    "ids twice": (
        spec("{id: b, seat: judge, goal: G, returns: {a: {list: fault, ids: F}}}"),
        "returns",
        'the ids "F" are already in use',
        "give each list its own prefix",
    ),
    "ids in an entry": (
        spec("{id: b, seat: judge, goal: G, returns: {a: {list: {b: {list: fault, ids: G}}}}}"),
        "G",
        "only a report's own lists are numbered",
        'move the list to the top of "returns"',
    ),
    "ids in a list of lists": (
        spec("{id: b, seat: judge, goal: G, returns: {a: {list: {list: fault, ids: G}}}}"),
        "G",
        "only a report's own lists are numbered",
        'move the list to the top of "returns"',
    ),
    "ids on text": (
        spec("{id: b, seat: judge, goal: G, returns: {a: {list: text, ids: G}}}"),
        "G",
        'numbered entries must be objects with no "id" of their own',
        "the referee gives the ids",
    ),
    "a free severity": (
        spec("{id: b, seat: judge, goal: G, returns: {a: {list: {title: text, severity: text}, ids: G}}}"),
        "G",
        'the "severity" of a finding must be one_of',
        "change its type, or its name",
    ),
    "one_per with no of": (
        spec("{id: b, seat: judge, goal: G, returns: {a: {one_per: attack.faults}}}"),
        "{one_per: attack.faults}",
        'this field has no "of"',
        'add "of"',
    ),
    "one_per over items with no key": (
        spec("{id: b, seat: judge, goal: G, returns: {a: {one_per: lenses, of: note}}}"),
        "lenses",
        'this must be a list of items that have "id"',
        "",
    ),
    "one_per that asks for its key": (
        spec("{id: b, seat: judge, goal: G, returns: {a: {one_per: attack.faults, of: {id: text}}}}"),
        "id",
        'each object already has "id", as its key',
        "leave it out",
    ),
}


@pytest.mark.parametrize("slip", REFUSED)
def test_a_slip_is_refused_with_its_place_and_a_hint(faults, slip):
    text, *expected = REFUSED[slip]
    assert faults(text) == [tuple(expected)]


def test_shapes_that_multiply_are_refused(faults):
    levels = [f"s{level}: {{{', '.join(f'f{n}: s{level + 1}' for n in range(20))}}}" for level in range(7)]
    shapes = f"{{{', '.join(levels)}, s7: {{a: text}}, fault: {{title: text}}}}"
    assert faults(spec("{id: b, seat: judge, goal: G, returns: s0}", shapes=shapes)) == [
        ("f0", "this report has over 500 fields, or shapes over 8 deep", "ask for less in one step")
    ]


def test_a_report_deeper_than_the_referee_reads_is_refused(faults):
    nested = "{list: " * 20 + "text" + "}" * 20
    assert faults(spec(f"{{id: b, seat: judge, goal: G, returns: {{a: {nested}}}}}")) == [
        ("returns", "a report may be nested 20 deep at most", "flatten it")
    ]
