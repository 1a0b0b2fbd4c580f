import difflib
import random

import pytest

from rebut_referee.core.differences import unified_diff


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.md", "one\ntwo\n", "one\n2\n"),
        ("a.md", "one", "one\ntwo"),
        ("a.md", "\ufeffone\r\ntwo\r\n", "\ufeffone\r\n2\r\n"),
        ("a.md", "one\x0ctwo\u2028three\rfour\n", "one\x0c2\u2028three\rfour\n"),
        ("new/a b é.md", None, "one\n"),
    ],
)
def test_git_applies_the_diff_to_the_byte(repo, path, before, after):
    repo.write({} if before is None else {path: before})
    repo.git("apply", stdin=unified_diff(path, before, after).encode())
    assert (repo.root / path).read_bytes() == after.encode()


def test_scattered_changes_to_a_long_document_give_the_standard_librarys_diff():
    chance = random.Random(0)
    old = [f"Line {number}\n" if number % 5 else "\n" for number in range(2000)]
    new = list(old)
    for place in range(1951, 0, -75):
        new[place : place + chance.randrange(4)] = [f"New {place} {n}\n" for n in range(chance.choice([0, 1, 60]))]
    assert unified_diff("f", "".join(old), "".join(new)) == "".join(difflib.unified_diff(old, new, "a/f", "b/f"))
