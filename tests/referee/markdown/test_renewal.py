import pytest

from rebut_referee.markdown.renewal import renewed

FIRST, SECOND = "# Report\n\nFirst verdict.\n", "# Report\n\nSecond\nverdict.\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_the_report_is_replaced_and_the_notes_around_it_stay(ending):
    def with_notes(report):
        return f"\ufeffAbove.\n\n{renewed(None, report)}\nBelow.".replace("\n", ending)

    assert renewed(with_notes(FIRST), SECOND) == with_notes(SECOND)


@pytest.mark.parametrize(
    "old", [renewed(None, FIRST).replace("verdict.", "verdict. I disagree."), FIRST + "I disagree.\n"]
)
def test_a_report_that_was_written_in_stays_below_the_new_one_and_is_kept_only_once(old):
    second = renewed(old, SECOND)
    assert second.startswith(renewed(None, SECOND))
    assert old.partition("<!--")[0] in second
    assert renewed(second, SECOND) == second
