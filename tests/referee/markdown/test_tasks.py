import pytest
from hypothesis import given

from rebut_referee.markdown.tasks import carry_over, tasks, tick
from tests.support.markdown import hostile


def carried(old, new):
    return carry_over(old, new, [(range(len(old)), range(len(new)))])[0]


def test_tasks_take_any_bullet_or_indent_even_in_a_fence():
    text = "\ufeff- [ ] 1.1 a\r\n\t* [X] **1.2** b\n```\n3. [~] 2 servers\n```\n- [x](link)\n"
    assert [task[:4] for task in tasks(text)] == [
        ("1.1", "a", False, 1),
        ("1.2", "b", True, 2),
        ("", "2 servers", False, 4),
    ]


def test_ticking_matches_whole_ids():
    text = "- [ ] 1.1 a\r\n- [ ] 1.10 b\r\n- [X] 1.2 c\r\n- [ ] d"
    assert tick(text, ["1.1", "1.2", ""]) == text.replace("[ ] 1.1 ", "[x] 1.1 ")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("- [X] 1.1 Add  it #a [b] @c <!-- d -->", "* [ ] 2.3 add it #a", "* [X] 2.3 add it #a [b] @c <!-- d -->"),
        ("- [x] 1.1 Add the cache layer", "- [ ] 1.1 Add the new cache layer", "- [x] 1.1 Add the new cache layer"),
        ("- [x] 1.1 Add the cache layer", "- [x] 1.2 Add the new cache layer", "- [ ] 1.2 Add the new cache layer"),
        ("- [x] 1.1 Enable the cache layer", "- [x] 1.1 Disable the cache layer", "- [ ] 1.1 Disable the cache layer"),
        ("- [x] Back up prod", "- [x] Back up **prod**", "- [x] Back up **prod**"),
        ("- [x] Back up prod", "- [ ] Back up [`prod`](db.md).", "- [x] Back up [`prod`](db.md)."),
        ("- [x] Add the cache layer", "- [x] Add the new cache layer", "- [x] Add the new cache layer"),
        ("- [x] Back up the live data", "- [ ] Back up the test data", "- [ ] Back up the test data"),
        ("- [x] 2.1 Run it on the test data", "- [x] 2.1 Run it on the live data", "- [ ] 2.1 Run it on the live data"),
        (
            "- [x] 2.1 Do run it on the data",
            "- [x] 2.1 Do not run it on the data",
            "- [ ] 2.1 Do not run it on the data",
        ),
        ("- [x] 1.1 Add tests for the parser of files", *["- [ ] 1.1 Add tests for the parser of files and trees"] * 2),
        ("- [ ] a", "- [x] a\n> - [x] b", "- [ ] a\n> - [ ] b"),
        ("- [x] 1.2 test", "- [x] 1.1 test\n- [ ] 1.2 test", "- [ ] 1.1 test\n- [x] 1.2 test"),
        ("- [x] fix #12", "- [x] fix #13", "- [ ] fix #13"),
        ("- [x] use `a #b`", "- [x] use `a #c`", "- [ ] use `a #c`"),
    ],
)
def test_only_a_surviving_task_keeps_its_tick_and_tags(old, new, expected):
    assert carried(old, new) == expected


@given(hostile, hostile)
def test_a_rewrite_never_gains_ticks(old, new):
    assert carried(old, old) == old
    assert not any(task.done for task in tasks(carried(old.replace("x", " "), new)))
