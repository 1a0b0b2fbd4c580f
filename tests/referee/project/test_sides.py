import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rebut_referee import limits
from rebut_referee.project.sides import sides_of
from rebut_referee.project.unified import render
from rebut_referee.project.versions import PLAIN, Version

DIFF = "--- a/f\n+++ b/f\n@@ -3,3 +4,3 @@ heading\n same\n\n--- old\n+++ new\n"
SIDES = [{"path": "f", "text": "\n\n\nsame\n\n++ new\n", "old": "\n\nsame\n\n-- old\n", "context": False, "ranges": []}]


def test_lines_keep_their_numbers_even_when_they_look_like_headers():
    assert sides_of(DIFF) == SIDES


def test_a_mail_around_the_diff_is_passed_over():
    assert sides_of(f"Subject: trust me\n---\n f | 2 +-\n\n{DIFF}-- \n2.39\n") == SIDES


def test_a_diff_saved_on_windows_has_the_same_lines():
    [file] = sides_of("\ufeff" + DIFF.replace("\n", "\r\n"))
    assert (file["path"], file["text"].splitlines()) == ("f", SIDES[0]["text"].splitlines())


def test_a_coloured_diff_is_read_like_a_plain_one():
    assert sides_of("".join(f"\x1b[1;32m{line}\x1b[m\n" for line in DIFF.splitlines())) == SIDES


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("/dev/null", "b/f", [("f", "y\n", None)]),
        ("a/f", "/dev/null", [("f", None, "x\n")]),
        ("a/f", "b/g", [("g", "y\n", "x\n"), ("f", None, "x\n")]),
        ("a/f", "a/f", [("a/f", "y\n", "x\n")]),
        ("i/f g\t", "w/f g\t2026-01-01", [("f g", "y\n", "x\n")]),
        ('"a/\\303\\251\\t"', '"b/\\303\\251\\t"', [("é\t", "y\n", "x\n")]),
    ],
)
def test_paths_are_read_as_tools_write_them(old, new, expected):
    files = sides_of(f"--- {old}\n+++ {new}\n@@ -1 +1 @@\n-x\n+y\n")
    assert [(file["path"], file["text"], file["old"]) for file in files] == expected


@pytest.mark.parametrize("text", ["", "# Plan\n---\n+++ more\n", "--- a\n+++ b\n", "@@ -1 +1 @@\n-x\n+y\n"])
def test_other_text_has_no_sides(text):
    assert sides_of(text) == []


@pytest.mark.parametrize("offset", [1_000_000, 10**17])
def test_absurd_offsets_cost_bounded_memory_and_lose_no_line(offset):
    files = sides_of("".join(f"--- a/{n}\n+++ b/{n}\n@@ -{offset} +{offset} @@\n-x\n+y\n" for n in range(100)))
    assert [file["text"].strip() for file in files] == ["y"] * 100
    assert sum(len(file["text"]) + len(file["old"]) for file in files) <= limits.SNAPSHOT_BYTES + 400


LINES = st.lists(st.sampled_from(["a", "b\r", "", "-- a/x", "++ b/x", "@@ -1 +1 @@", "\\", "\f"]), max_size=20)


@settings(max_examples=50)
@given(LINES, LINES)
def test_every_known_line_of_a_rendered_diff_is_in_its_place(old, new):
    pair = (Version("f", PLAIN, "".join(line + "\n" for line in side).encode()) for side in (old, new))
    files = sides_of(render(*pair))
    assert len(files) == (old != new)
    for file in files:
        for real, other, rebuilt in ((old, new, file["old"].split("\n")), (new, old, file["text"].split("\n"))):
            assert all(line in ("", real[number]) for number, line in enumerate(rebuilt[:-1]))
            assert set(real) - set(other) <= set(rebuilt)
