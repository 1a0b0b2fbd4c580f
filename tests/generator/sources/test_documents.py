import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rebut.sources.diagnostics import SourceError
from rebut.sources.documents import load_front_matter, load_json, load_yaml, parse_front_matter, parse_json, parse_yaml

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)
BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(20))


def faults(read, source):
    with pytest.raises(SourceError) as caught:
        read(source, "f")
    return [f"{d.place.line}:{d.place.column} {d.message}" for d in caught.value.diagnostics]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("[no, on, y, 2026-01-02, 1_000, '1']", ["no", "on", "y", "2026-01-02", "1_000", "1"]),
        ("[010, 0o10, 0x10, 1e3, -.5, true, ~]", [10, 8, 16, 1000.0, -0.5, True, None]),
        ("[https://example.com, rebut:lens]", ["https://example.com", "rebut:lens"]),
        ("{ask: why?}", {"ask": "why?"}),
        ("1: a\ntrue: b", {"1": "a", "true": "b"}),
        ("a: &x {p: 1, q: 2}\nb: {q: 3, <<: *x}", {"a": {"p": 1, "q": 2}, "b": {"p": 1, "q": 3}}),
        ("\ufeffa: |\r\n  x\r\n  y\r\n", {"a": "x\ny\n"}),
        ("# nothing", None),
    ],
)
def test_yaml_has_its_1_2_meaning(text, value):
    assert parse_yaml(text, "f").data == value


def test_an_alias_is_a_copy():
    data = parse_yaml("a: &x [1]\nb: *x", "f").data
    data["a"].append(2)
    assert data["b"] == [1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a:\n\tb: 1", ["2:1 a tab cannot indent YAML"]),
        ("a: 1\na: 2\nb: !!str x", ['2:1 duplicate key "a"', "3:4 YAML tags are not supported"]),
        ("a: 1\n---\nb: 2", ["2:1 a second YAML document starts here"]),
        ("a: use when: asked", ['1:12 a ":" here would start a mapping']),
        ("{about: one of:}", ['1:15 a ":" here would start a mapping']),
        ("a: `x`", ['1:4 a value cannot start with "`"']),
        ('a: "x\nb: 1', ["1:4 this quote is never closed"]),
        ("a: [x\nb: 1", ["1:4 this bracket is not closed, or a comma is missing inside it"]),
        ("a: [x] [y]", ["1:8 this does not fit what comes before it"]),
        ("a: 1\nb\nc: 2", ['2:1 expected "key: value"']),
        ("a: {{ x }}", ["1:5 a key must be text"]),
        ("a: &x [*x]", ['1:8 no complete value before this has the anchor "x"']),
        ("a: \x1b", ["1:4 the invisible character U+001B is not allowed"]),
        ("a: .inf", ["1:4 the number is not finite"]),
        (
            '[a:b, "\\U00110000"]',
            ["1:10 invalid YAML: found invalid Unicode character escape code while parsing a quoted scalar"],
        ),
        pytest.param("9" * 5000, ["1:1 the number is over the limit of 100 characters"], id="long number"),
        pytest.param("[" * 500, ["1:52 nesting is over the limit of 50 levels"], id="deep"),
        pytest.param(
            BOMB, ["1:10 aliases repeat this past the limit of 50,000 values or 2,000,000 characters"], id="bomb"
        ),
    ],
)
def test_bad_yaml_is_refused_with_its_cause_and_place(text, expected):
    assert faults(parse_yaml, text) == expected


def test_nesting_that_the_parser_itself_gives_up_on_names_our_limit():
    [fault] = faults(parse_yaml, "[" * 100_000)
    assert fault.endswith(" nesting is over the limit of 50 levels")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"a": [1,],}', ["1:9 JSON allows no trailing comma", "1:11 JSON allows no trailing comma"]),
        ('{\n  // why\n  "a": 1}', ["2:3 JSON allows no comments"]),
        ('{"a": 1, "a": 2}', ['1:10 duplicate key "a"']),
        ('{"a": 1 "b": 2}', ['1:9 expected "," or "}"']),
        ("{'a': 1}", ["1:2 expected a key in double quotes"]),
        ('{"a":', ["1:6 expected a value, but the file ends"]),
        ('"C:\\x"', ["1:4 invalid escape"]),
        ('"\\ud83d"', ["1:1 an escape here is half of a character"]),
        ("[NaN]", ["1:2 the number is not finite"]),
        ("{} {}", ["1:4 expected the end of the file"]),
        (" \n", ["1:1 the file is empty"]),
        pytest.param("[" * 100_000, ["1:52 nesting is over the limit of 50 levels"], id="deep"),
    ],
)
def test_bad_json_is_refused_with_its_cause_and_place(text, expected):
    assert faults(parse_json, text) == expected


@given(VALUES, st.sampled_from([None, 2, "\t"]), st.booleans())
def test_json_is_read_as_the_standard_library_reads_it(value, indent, escaped):
    assert parse_json(json.dumps(value, indent=indent, ensure_ascii=escaped), "f").data == value


@given(st.text(" \n\t-:?,[]{}\"'\\&*!|>#%<.1aé😀", max_size=30), st.sampled_from([parse_yaml, parse_json]))
def test_any_text_is_read_or_refused_at_a_place(text, parse):
    try:
        place = parse(text, "f").place()
    except SourceError as error:
        place = error.diagnostics[0].place
    assert place.source_line == text.split("\n")[place.line - 1]


@pytest.mark.parametrize("load", [load_yaml, load_json, load_front_matter])
@pytest.mark.parametrize(
    ("content", "expected"),
    [
        pytest.param("\r\ncafé".encode("cp1252"), "2:4 the file is not UTF-8", id="cp1252"),
        pytest.param("{}".encode("utf-16"), "1:1 the file is not UTF-8", id="utf-16"),
        pytest.param(b" " * 10_000_000, "0:0 the file is over the limit of 1,000,000 bytes", id="10 MB"),
    ],
)
def test_an_unreadable_file_is_refused(tmp_path, load, content, expected):
    (tmp_path / "f").write_bytes(content)
    assert faults(load, tmp_path / "f") == [expected]


@pytest.mark.parametrize(
    ("path", "options", "expected"),
    [
        (("😀", 0, "sees", 1), {}, (2, 15, 3)),
        (("😀", 0, "sees"), {"key": True}, (2, 5, 4)),
        (("😀", 0, "sees", 7, "x"), {}, (2, 11, 8)),
        (("😀", 0, "when"), {"word": "tack"}, (5, 11, 4)),
        (("😀", 0, "when"), {"word": "absent"}, (3, 11, 1)),
    ],
)
def test_a_place_is_as_narrow_as_the_path_allows(path, options, expected):
    text = "😀:\n  - sees: [é, two]\n    when: >\n      attack\n      and tack\n"
    place = parse_yaml(text, "f").place(path, **options)
    assert (place.line, place.column, place.length) == expected


def test_front_matter_keeps_the_files_line_numbers_and_gives_the_body():
    document, body = parse_front_matter("\ufeff---\r\nname: a\r\n--- \r\nText\r\n---\r\n", "f")
    assert (document.data, document.place(("name",)).line, body) == ({"name": "a"}, 2, "Text\n---\n")


def test_absent_or_unclosed_front_matter_is_refused():
    assert faults(parse_front_matter, "\n---\n---\n") == ["1:1 the file does not start with front matter"]
    assert faults(parse_front_matter, "---\na: 1\n") == ["1:1 the front matter is never closed"]


def test_front_matter_has_a_limit_of_its_own():
    text = f"---\na: {'x' * 20_000}\n---\n"
    assert faults(parse_front_matter, text) == ["1:1 the front matter is over the limit of 20,000 characters"]
