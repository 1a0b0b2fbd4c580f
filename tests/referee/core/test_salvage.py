from random import Random

import pytest

from rebut_referee.core.salvage import with_lost_changes


def text(words):
    return "".join(f"{word}\n" for word in words.split()).encode()


@pytest.mark.parametrize(
    ("kept", "now", "wanted"),
    [
        pytest.param("a mine b c d", "a b c theirs", "a mine b c theirs", id="an addition comes back"),
        pytest.param("a b mine c d", "a theirs c d", "a theirs mine c d", id="even beside a later change"),
        pytest.param("a c d", "a b c d theirs", "a c d theirs", id="a removal comes back"),
        pytest.param("mine b c d more", "a b theirs d", "mine b theirs d more", id="several come back"),
        pytest.param("a mine b c d", "a mine b c theirs", "a mine b c theirs", id="what is there is not doubled"),
        pytest.param("a mine b c d", "a b c d mine", "a b c d mine", id="nor what has moved"),
        pytest.param("a mine c d", "a theirs c d", "a theirs c d", id="a line that was rewritten stays so"),
        pytest.param("a limit=10 b c d", "a limit=20 b c d", "a limit=20 b c d", id="as does a new one"),
    ],
)
def test_only_what_was_gone_back_on_is_put_back(kept, now, wanted):
    assert with_lost_changes(text("a b c d"), text(kept), text(now)) == text(wanted)


def test_the_checkouts_line_ends_are_no_change():
    kept, now, wanted = (text(each).replace(b"\n", b"\r\n") for each in ("a mine b c", "a b theirs", "a mine b theirs"))
    assert with_lost_changes(text("a b c"), kept, now) == wanted


def test_additions_on_top_of_the_users_work_are_never_taken_for_damage():
    for seed in range(500):
        dice = Random(seed)
        base = [dice.choice([b"\n", b"}\n", b"pass\n", b"base %d\n" % line]) for line in range(12)]
        kept = [line for line in base if dice.random() < 0.8]
        for number in range(3):
            kept.insert(dice.randint(0, len(kept)), dice.choice([b"}\n", b"mine %d\n" % number]))
        now = list(kept)
        for number in range(3):
            now.insert(dice.randint(0, len(now)), dice.choice([b"\n", b"theirs %d\n" % number]))
        assert with_lost_changes(b"".join(base), b"".join(kept), b"".join(now)) == b"".join(now), seed
