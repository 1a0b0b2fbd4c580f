import pytest

from rebut_referee.core.operations import covers


@pytest.mark.parametrize(
    ("pattern", "inside", "outside"),
    [
        ("src/", "src/a/b.py", "src-old/b.py"),
        ("app/[id]", "app/[id]/page.tsx", "app/other/page.tsx"),
        ("src/**/test.py", "src/test.py", "src/latest.py"),
        ("src/**/test.py", "src/a/b/test.py", "test.py"),
        ("packages/*/tests", "packages/a/tests/b.py", "packages/a/src/b.py"),
    ],
)
def test_a_pattern_covers_files_and_all_below_folders(pattern, inside, outside):
    assert (covers([pattern], inside), covers([pattern], outside)) == (True, False)
