import json

import pytest

from rebut.sources import schema_check
from rebut.sources.documents import parse_yaml

CLOSED = {"type": "object", "additionalProperties": False}
SCHEMA = {
    **CLOSED,
    "properties": {
        "name": {"$ref": "#/$defs/word"},
        "alias": {"$ref": "#/$defs/word", "description": "another name"},
        "mode": {"enum": ["propose", "change"]},
        "version": {"const": 1},
        "max": {"type": "integer", "minimum": 1},
        "sees": {"type": "array", "minItems": 1, "uniqueItems": True, "items": {"type": "string"}},
        "shape": {"$ref": "#/$defs/shape"},
        "fields": {"propertyNames": {"$ref": "#/$defs/word"}, "additionalProperties": {"$ref": "#/$defs/shape"}},
        "step": {"oneOf": [{"required": ["seat"]}, {"required": ["write"]}], "description": "one action"},
        "role": {**CLOSED, "required": ["tools"], "properties": {"tools": {"description": "what it may use"}}},
        "hooks": False,
    },
    "$defs": {
        "word": {"type": "string", "pattern": "^[a-z]+$", "description": "lower-case letters"},
        "shape": {
            "anyOf": [
                {"enum": ["text", "flag"]},
                {**CLOSED, "required": ["list"], "properties": {"list": {"$ref": "#/$defs/shape"}}},
                {**CLOSED, "required": ["of"], "properties": {"of": {"$ref": "#/$defs/word"}}},
            ]
        },
    },
}


@pytest.fixture
def faults(tmp_path, monkeypatch):
    (tmp_path / "sample.schema.json").write_text(json.dumps(SCHEMA))
    monkeypatch.setattr(schema_check, "SCHEMAS", tmp_path)
    return lambda text: [
        (d.place.column, d.message, d.hint) for d in schema_check.check(parse_yaml(text, "f"), "sample")
    ]


@pytest.mark.parametrize(
    ("text", "column", "message", "hint"),
    [
        ("nmae: a", 1, 'unknown key "nmae"', 'did you mean "name"?'),
        ("name: A", 7, '"name" cannot be "A"', "lower-case letters"),
        ('name: "a\\n"', 7, '"name" cannot be "a\n"', "lower-case letters"),
        ("alias: A", 8, '"alias" cannot be "A"', "another name"),
        ("name:", 1, '"name" must be text, not empty', "lower-case letters"),
        ("mode: chnage", 7, '"mode" cannot be "chnage"', 'did you mean "change"?'),
        ("mode: 3", 7, '"mode" must be "propose" or "change", not 3', ""),
        ("version: 2", 10, '"version" must be 1, not 2', ""),
        ("max: 0", 6, '"max" must be at least 1', ""),
        ("max: true", 6, '"max" must be a whole number, not a boolean', ""),
        ("sees: []", 7, '"sees" needs at least 1 item', ""),
        ("sees: [a, a]", 7, '"sees" holds the same item twice', ""),
        ("sees: [a, 1]", 11, 'item 2 of "sees" must be text, not a number', ""),
        ("shape: txt", 8, '"shape" cannot be "txt"', 'did you mean "text"?'),
        ("shape: [a]", 8, '"shape" must be "text", "flag" or a mapping, not a list', ""),
        ("shape: {list: {list: {of: A}}}", 27, '"of" cannot be "A"', "lower-case letters"),
        ("shape: {list: {lsit: text}}", 16, 'unknown key "lsit"', 'did you mean "list"?'),
        ("fields: {Bad: text}", 10, '"Bad" is not a valid key', "lower-case letters"),
        ("fields: {a: {of: A}}", 18, '"of" cannot be "A"', "lower-case letters"),
        ("step: {}", 1, '"step" needs "seat" or "write"', "one action"),
        ("step: {seat: a, write: b}", 7, '"step" mixes forms that exclude each other', "one action"),
        ("role: {}", 1, '"role" needs "tools"', "what it may use"),
        ("role: {tool: a}", 8, 'unknown key "tool"', 'did you mean "tools"?'),
        ("hooks: 1", 1, '"hooks" is not allowed here', ""),
        ("", 1, "the file must be a mapping, not empty", ""),
    ],
)
def test_one_slip_gives_one_message_at_its_place(faults, text, column, message, hint):
    assert faults(text) == [(column, message, hint)]


def test_a_valid_document_has_no_faults(faults):
    assert faults("name: no\nshape: {list: {of: a}}") == []


def test_all_faults_come_at_once_in_reading_order(faults):
    assert [column for column, *_ in faults("{version: 2, max: 0, name: A}")] == [11, 19, 28]
