import sys

import pytest

from rebut_referee.formats.syntax import breakage

NEEDS_TOMLLIB = pytest.mark.skipif(sys.version_info < (3, 11), reason="tomllib came with Python 3.11")


@pytest.mark.parametrize(
    ("path", "valid", "broken"),
    [
        ("a.ipynb", '\ufeff{"source": ["a\\n"]}', '{"source": ["a\nb"]}'),
        ("a.jsonl", "{}\r\n\r\n{}\r\n", "{}{}\n"),
        ("a.yml", "a:\n  b: c\n", "a:\n  b: Note: c\n"),
        ("a.py", "if a is '\\d':\r\n    pass", "if a:\npass\n"),
        ("a.xml", '<?xml version="1.0" encoding="utf-8"?><a>é</a>', "<a>b & c</a>"),
        pytest.param("a.toml", "a = 1\n", "a = b\n", marks=NEEDS_TOMLLIB),
    ],
)
def test_only_an_edit_that_breaks_a_valid_file_is_named(path, valid, broken):
    assert breakage(path, valid, broken).startswith("it would no longer be valid")
    assert breakage(path, valid, valid + "\n") == breakage(path, broken, broken + "\n") == ""
