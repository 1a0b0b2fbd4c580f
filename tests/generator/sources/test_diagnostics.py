import pytest

from rebut.sources.diagnostics import Diagnostic, Place, SourceError, suggest


def test_a_diagnostic_shows_place_line_marks_and_hint():
    place = Place("threats.yaml", 14, 12, 5, "    sees: [atack]")
    assert str(Diagnostic(place, '"atack" is not a step', 'did you mean "attack"?')) == (
        'threats.yaml:14:12: error: "atack" is not a step\n'
        "   14 |     sees: [atack]\n"
        "      |            ^^^^^\n"
        '   hint: did you mean "attack"?'
    )


def test_a_fault_of_the_whole_file_has_no_line():
    assert str(Diagnostic(Place("a.md"), "is missing")) == "a.md: error: is missing"


def test_nothing_reaches_the_terminal_as_a_control_sequence():
    shown = str(Diagnostic(Place("\x1b", 1, 3, 1, "\x1b\u202ex"), "a\nb", "\x07"))
    assert shown == "\\x1b:1:3: error: a\\nb\n    1 | \\x1b\\u202ex\n      |           ^\n   hint: \\x07"


def test_marks_line_up_after_tabs_and_wide_characters():
    assert str(Diagnostic(Place("f", 1, 4, 1, "\t日本語"), "m")).splitlines()[2] == "      |         ^^"


def test_a_long_line_is_cut_around_the_fault():
    _, line, marks = str(Diagnostic(Place("f", 1, 501, 1, "a" * 500 + "X" + "b" * 500), "m")).splitlines()
    assert line == f"    1 | ...{'a' * 60}X{'b' * 59}..."
    assert marks.index("^") == line.index("X")


def test_an_error_lists_its_faults_once_each_in_order():
    late, early = Diagnostic(Place("f", 10, 1), "late"), Diagnostic(Place("f", 9, 1), "early")
    assert str(SourceError([late, early, late])) == "f:9:1: error: early\nf:10:1: error: late"


def test_a_flood_of_faults_is_cut_and_counted():
    error = SourceError(Diagnostic(Place("f", line, 1), "m") for line in range(1, 61))
    assert str(error).splitlines()[49:] == ["f:50:1: error: m", "... and 10 more"]


@pytest.mark.parametrize(
    ("word", "hint"),
    [("Raed", 'did you mean "Read"?'), ("GREP", 'did you mean "Grep"?'), ("x", 'expected "Read" or "Grep"')],
)
def test_a_suggestion_is_the_near_choice_or_all_of_them(word, hint):
    assert suggest(word, ["Read", "Grep"]) == hint
